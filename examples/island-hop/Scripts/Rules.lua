-- Each gem lights a window of the lighthouse. Bring them all to its door to win.
local sparks = require("scripts.Sparks")
local touch = require("scripts.Touch")

local GLOW = { 1, 0.7, 0.2 }

local function part(world, name)
  return world:find_path("/World/Lighthouse/" .. name)
end

local function light_windows(world)
  for index, window in ipairs(world:children(part(world, "Windows"))) do
    if index <= world:state_get("gems") then
      world:set(window, "MaterialBinding", "emissive", GLOW)
    end
  end
end

local function knock(world)
  local missing = world:query_count({ groups = { "gems" } })
  if missing > 0 then
    print(("The door is shut. Gems still to find: %d."):format(missing))
    return
  end
  world:state_set("won", true)
  world:set(part(world, "Lamp"), "MaterialBinding", "emissive", GLOW)
  world:set(part(world, "Lamp"), "Light", "intensity", 25)
  print(("You won in %.1f seconds. Press R to play again."):format(world:time() - world:state_get("started")))
end

return weft.system("scripts.Rules", {
  writes = { "RuntimeTransform", "RuntimePhysicsControl", "MaterialBinding", "Light" },

  -- The game's state outlasts a scene, so each round resets it.
  start = function(world)
    world:state_set("gems", 0)
    world:state_set("won", false)
    world:state_set("started", world:time())
    print("Bring every gem to the lighthouse. WASD runs, Space jumps and R starts again.")
  end,
}, function(world)
  light_windows(world)

  if not world:state_get("won") then
    if touch.hero(world, part(world, "Doorstep")) then
      knock(world)
    end
  elseif world:every("fireworks", 0.4) then
    sparks.burst(world, "Prefabs/Spark.usda", world:get_world_transform(part(world, "Lamp")).position, 16, 6)
  end

  local _, pressed = world:action("restart")
  if pressed then
    world:load_scene("Scenes/Main.usda")
  end
end)

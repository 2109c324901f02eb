-- The rules of a level: gather every ember, and light the beacon.
local HEARTS = 5

local function show(world, name, text)
  world:ui_set_text(world:find_name(name, nil, true), text)
end

local function clock(seconds)
  return string.format("%d:%02d", seconds // 60, seconds % 60 // 1)
end

local function win(world)
  local seconds = world:state_get("seconds")
  local best = math.min(world:save_get("best", seconds), seconds)
  world:save_set("best", best)
  world:state_set("won", true)
  show(world, "Times", "Your time was " .. clock(seconds) .. ". Your best is " .. clock(best) .. ".")
  world:ui_set_visible(world:find_name("Ending", nil, true), true)
end

return weft.behavior("scripts.Level", {
  writes = { "UiText", "UiLayout", "Interactable", "ParticleEmitter", "Light" },
  properties = {
    scene = { type = "string" },
    next = { type = "string" },
  },
  start = function(world)
    world:state_set("hearts", HEARTS)
    world:state_set("embers", 0)
    world:state_set("lit", nil)
  end,
}, function(world, _, dt, script)
  local beacon, left = world:find_name("Beacon"), world:query_count({ groups = { "embers" } })
  local embers, hearts, is_lit = world:state_get("embers"), world:state_get("hearts"), world:state_get("lit")
  show(world, "Embers", "◆ " .. embers .. " / " .. embers + left)
  show(world, "Hearts", ("♥"):rep(hearts) .. ("♡"):rep(HEARTS - hearts))
  show(world, "Clock", clock(world:state_add("seconds", is_lit and 0 or dt)))
  show(world, "Goal", is_lit and "" or left == 0 and "Light the beacon!" or embers == 0 and "Gather the embers" or "")
  world:set(beacon, "Interactable", "enabled", embers > 0 and left == 0 and not is_lit)

  for _ in world:events("interact", beacon) do
    world:state_set("lit", true)
    world:set(beacon, "ParticleEmitter", "emitting", true)
    world:set(beacon, "Light", "intensity", 60)
    world:play_sound("Chime", 1, { pitch = 0.4 })
  end
  if hearts <= 0 then
    world:load_scene(script.scene)
  elseif is_lit and world:after("leaving", 2.5) then
    if script.next == "" then
      win(world)
    else
      world:load_scene(script.next)
    end
  end
end)

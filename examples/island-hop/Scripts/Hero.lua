-- Runs and jumps. After a fall it comes back on the last island that it stood on.
local sparks = require("scripts.Sparks")

local SEA_LEVEL = -1.2

local function remember_island(world, hero)
  local ground = world:raycast(world:get_transform(hero).position, { 0, -1, 0 }, 0.8, hero)
  if ground and ground.entity.parent.name == "Islands" then
    world:state_set("island", ground.entity.path)
  end
end

return weft.behavior("scripts.Hero", {
  reads = { "RigidBody" },
  writes = { "RuntimeTransform", "RuntimePhysicsControl" },

  start = function(world, hero)
    world:add_to_group(hero, "heroes")
    world:state_set("island", "/World/Islands/Home")
    world:state_set("falls", 0)
  end,
}, function(world, hero, dt)
  world:move_by_input_3d(hero, world:tunable("run_speed"), dt, world:tunable("jump_velocity"))
  remember_island(world, hero)

  local position = world:get_transform(hero).position
  if position.y < SEA_LEVEL then
    sparks.burst(world, "Prefabs/Drop.usda", position, 14, 4)
    world:state_add("falls", 1)
    local island = assert(world:find_path(world:state_get("island")))
    world:set_transform(hero, { position = world:transform_point(island, { 0, 1.5, 0 }) })
    world:set_linear_velocity(hero, 0, 0, 0)
  end
end)

-- Runs, jumps and gets hurt. After a fall it is back on the last island that it stood on.
local effect = require("scripts.Effects")

local function hurt(world, hero, position)
  if world:time() > world:entity_state_get(hero, "safe_until", 0) then
    world:entity_state_set(hero, "safe_until", world:time() + 1.5)
    world:state_add("hearts", -1)
    effect(world, position, { 1, 0.05, 0.05 }, "Ouch")
  end
end

return weft.behavior("scripts.Hero", {
  reads = { "RigidBody" },
  writes = { "RuntimeTransform", "RuntimePhysicsControl", "AnimationPlayback", "ParticleEmitter" },
}, function(world, hero, dt)
  local position, robot = world:get_transform(hero).position, world:find_name("Robot", hero, true)
  local is_grounded, right, forward = world:is_on_ground(hero), world:input_axis()
  world:move_by_input_3d(hero, world:tunable("run_speed"), dt, world:tunable("jump_velocity"))
  if is_grounded and world:jump_pressed() then
    world:play_sound("Hop", 0.4)
  end

  if right ~= 0 or forward ~= 0 then
    world:play_animation(robot, "Walk", 0.1, true, is_grounded and 2 or 0.5)
  else
    world:play_animation(robot, world:state_get("lit") and "Wave" or "Idle")
  end

  local ground = world:raycast(position, { 0, -1, 0 }, 1, hero)
  if ground and ground.entity.parent.name == "Islands" then
    world:entity_state_set(hero, "island", ground.entity.id)
  end
  for _ in world:events("hurt", hero) do
    hurt(world, hero, position)
  end
  if position.y < -8 then
    hurt(world, hero, position)
    local island = world:get_transform(world:find_path(world:entity_state_get(hero, "island"))).position
    world:set_transform(hero, { position = { island.x, island.y + 2, island.z } })
    world:set_linear_velocity(hero, 0, 0, 0)
  end

  local safe_for = world:entity_state_get(hero, "safe_until", 0) - world:time()
  world:set_enabled(robot, safe_for <= 0 or safe_for % 0.2 < 0.13)
end)

return weft.behavior("scripts.Spring", {
  reads = { "RuntimeTransform", "RigidBody" },
  writes = { "RuntimePhysicsControl" },
}, function(world, spring)
  local hero = world:find_name("Hero")
  if world:distance(spring, hero) < 1.15 and world:get_linear_velocity(hero).y <= 0 then
    world:set_linear_velocity(hero, 0, 14, 0)
    world:play_sound("Hop", 0.7, { pitch = 0.6 })
  end
end)

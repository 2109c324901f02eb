-- Runs, and shuts the door behind itself once it is in the keep.
return weft.behavior("scripts.Hero", {
  writes = { "RuntimeTransform", "RuntimePhysicsControl" },
}, function(world, hero, dt)
  world:move_by_input_3d(hero, 5, dt, 5)

  local position = world:get_transform(hero).position
  local is_safe = position.x < 2 and position.y > 2
  world:tween_transform(assert(world:find_name("Door")), { position = { 3, is_safe and 2.5 or 0.4, -7 }, duration = 0.3 })
end)

-- Press Play. Run with WASD, the arrows or the left stick, and jump with Space.
-- You can edit this file while the game plays.
return weft.behavior("scripts.Hero", {
  -- These show in the inspector.
  properties = {
    speed = { type = "number", default = 4 },
    jump_velocity = { type = "number", default = 5.5 },
  },
}, function(world, hero, dt, script)
  world:move_by_input_3d(hero, script.speed, dt, script.jump_velocity)

  -- Whoever steps off the edge drops back in from above.
  if world:get_transform(hero).position.y < -8 then
    world:set_transform(hero, { position = { 0.2, 3, 2.4 } })
  end
end)

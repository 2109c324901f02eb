-- It reads the input of the player who owns it.
return weft.behavior("scripts.Hero", {
  writes = { "RuntimeTransform", "RuntimePhysicsControl" },
}, function(world, hero, dt)
  world:move_by_input_3d(hero, 5, dt, 4.5)
  world:add_to_group(hero, "heroes")
  if world:get_transform(hero).position.y < -10 then
    world:send_player(world:owner(hero), "", "Entrance")
  end
end)

-- Waves when Space is pressed, blinks now and then, and carries the lantern.
return weft.behavior("scripts.Greeter", {
  writes = { "AnimationPlayback", "RuntimeTransform" },

  start = function(world, robot)
    world:attach_to_bone(assert(world:find_name("Lantern")), robot, "RightHand", { position = { 0, -0.17, 0 } })
  end,
}, function(world, robot)
  if world:jump_pressed() then
    world:play_animation(robot, "Wave", 0.25, false)
  end
  for _ in world:events("animation.finished", robot) do
    world:state_add("waves", 1)
    world:play_animation(robot, "Idle", 0.4)
  end
  world:set_morph_weight(robot, "Blink", world:time() % 3 > 2.85 and 1 or 0)
  world:state_set("lantern is up", world:get_world_transform(assert(world:find_name("Lantern"))).position.y > 1.2)
end)

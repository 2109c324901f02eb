return weft.behavior("scripts.Firework", {}, function(world, firework)
  if world:jump_pressed() then
    world:emit_particles(firework, 300)
  end
  world:state_set("sparks", world:particle_count(firework))
end)

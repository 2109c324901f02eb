-- A burst of particles with a sound, at a place.
return function(world, position, color, sound, pitch)
  local burst = world:spawn("Prefabs/Burst.usda", { position = position, lifetime = 1.2 })
  world:set(burst, "ParticleEmitter", "color", color)
  world:play_sound(sound, 0.7, { pitch = pitch })
end

return weft.behavior("scripts.Sweeper", {}, function(world, bar, dt)
  world:rotate(bar, 0, 80 * dt, 0)
end)

return weft.behavior("scripts.Eye", {}, function(world, eye)
  world:follow(eye, world:character(world:owner(eye)), { offset = { 0, 8, 10 }, response = 8 })
end)

return weft.behavior("scripts.Camera", {}, function(world, camera)
  world:follow(camera, world:find_name("Hero"), { offset = { 0, 4.6, 8.5 }, response = 5 })
end)

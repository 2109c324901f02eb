-- Trails its target, and keeps its own angle.
return weft.behavior("scripts.Camera", {
  properties = {
    target = { type = "entity" },
    offset = { type = "vector", default = { 0, 4.5, 9.5 } },
  },
}, function(world, camera, dt, script)
  world:follow(camera, script.target, { offset = script.offset, response = 4 })
end)

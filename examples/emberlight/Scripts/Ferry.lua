-- Goes from its parent's place by `travel` and back, and waits at each end.
return weft.behavior("scripts.Ferry", {
  properties = {
    travel = { type = "vector", default = { 0, 0, -8 } },
    seconds = { type = "number", default = 8 },
  },
}, function(world, ferry, dt, script)
  local part = math.min(math.max(0.5 - 0.65 * math.cos(2 * math.pi * world:time() / script.seconds), 0), 1)
  local travel = script.travel
  world:set_transform(ferry, { position = { travel.x * part, travel.y * part, travel.z * part } })
end)

-- Sails to and fro, and waits at each end. Its body is kinematic, so it carries whoever stands on it.
return weft.behavior("scripts.Ferry", {
  properties = {
    from = { type = "vector", default = { 0, 0, 0 } },
    to = { type = "vector", default = { 0, 0, -8 } },
    round_trip_seconds = { type = "number", default = 8 },
  },
}, function(world, ferry, dt, script)
  -- The wave overshoots both ends, and cutting it off there makes the waits.
  local wave = 0.5 - 0.7 * math.cos(2 * math.pi * world:time() / script.round_trip_seconds)
  local part = math.min(math.max(wave, 0), 1)
  local position = {}
  for axis = 1, 3 do
    position[axis] = script.from[axis] + part * (script.to[axis] - script.from[axis])
  end
  world:set_transform(ferry, { position = position })
end)

-- Turns the entity about an axis.
return weft.behavior("scripts.Spin", {
  properties = {
    axis = { type = "vector", default = { 0, 1, 0 } },
    degrees_per_second = { type = "number", default = 90 },
  },
}, function(world, entity, dt, script)
  -- The engine does the turning. Asking again for the same motion lets it carry on.
  world:spin(entity, { axis = script.axis, degrees_per_second = script.degrees_per_second })
end)

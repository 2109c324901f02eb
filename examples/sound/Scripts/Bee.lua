-- Circles the lawn, so that its buzz passes from ear to ear.
return weft.behavior("scripts.Bee", { writes = { "RuntimeTransform" } }, function(world, bee)
  local angle = world:time() * 0.9
  local ahead = { 3 * math.cos(angle + 0.1), 1.4, 1 + 3 * math.sin(angle + 0.1) }
  world:set_transform(bee, { position = { 3 * math.cos(angle), 1.4, 1 + 3 * math.sin(angle) } })
  world:look_at(bee, ahead)
end)

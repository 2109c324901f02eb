-- Shared code, which no entity runs. Its users declare RuntimePhysicsControl.
local sparks = {}

--- Throws copies of a prefab up and out from a point, at about this speed.
function sparks.burst(world, prefab, position, count, speed)
  for index = 1, count do
    local angle = 2 * math.pi * (index + weft.random()) / count
    local spark = world:spawn(prefab, { position = position, lifetime = 0.15 * speed * (1 + weft.random()) })
    local outward = 0.6 * speed
    world:set_linear_velocity(spark, outward * math.cos(angle), speed * (0.6 + weft.random()), outward * math.sin(angle))
  end
end

return sparks

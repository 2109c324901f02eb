-- Floats its entity's body on water at a level. Each corner is pushed up by how deep it is, so a load tilts it.
local GRAVITY = 9.81

return weft.behavior("scripts.toys_Float", {
  reads = { "RigidBody", "RuntimeTransform" },
  writes = { "RuntimePhysicsControl" },
  properties = {
    water_level = { type = "number", default = 0 },
    size = { type = "vector", default = { 3, 0.4, 4 } },
    -- How many times its own weight it can bear.
    buoyancy = { type = "number", default = 2 },
  },
}, function(world, float, dt, script)
  local body, size = float.parent, script.size
  local middle = world:get_world_transform(body).position
  local most = world:get(body, "RigidBody", "mass") * GRAVITY * script.buoyancy * dt / 4
  for x = -0.5, 0.5 do
    for z = -0.5, 0.5 do
      local corner = world:transform_point(body, { x * size.x, 0, z * size.z })
      local lift = most * math.min(math.max((script.water_level - corner.y) / size.y + 0.5, 0), 1)
      world:apply_impulse(body, 0, lift, 0)
      world:apply_angular_impulse(body, (middle.z - corner.z) * lift, 0, (corner.x - middle.x) * lift)
    end
  end
end)

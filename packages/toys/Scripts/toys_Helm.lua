-- For an entity that has a Seat too. Whoever sits there drives the body that the entity is a child of, along its -Z.
return weft.behavior("scripts.toys_Helm", {
  reads = { "RigidBody", "RuntimeTransform" },
  writes = { "RuntimePhysicsControl" },
  properties = {
    acceleration = { type = "number", default = 5 },
    turning = { type = "number", default = 4 },
  },
}, function(world, helm, dt, script)
  local id = world:entity_state_get(helm.parent, "toys.sitter")
  local pilot, vessel = id and world:find_path(id), helm.parent.parent
  if not pilot then
    return
  end

  world:act_for(world:owner(pilot) or world:players()[1])
  local right, forward = world:input_axis()
  local push = world:get(vessel, "RigidBody", "mass") * dt
  local ahead = world:transform_direction(vessel, { 0, 0, -forward * script.acceleration * push })
  world:apply_impulse(vessel, ahead.x, 0, ahead.z)
  world:apply_angular_impulse(vessel, 0, -right * script.turning * push, 0)
end)

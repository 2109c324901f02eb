-- The block powers it, and either lever sends it up or down. The levers are too far off for its rider.
return weft.behavior("scripts.Lift", { writes = { "RuntimeTransform", "Interactable", "MaterialBinding" } }, function(world, lift, dt)
  local plate = world:find_name("Plate")
  if world:distance(world:find_name("Block"), plate) < 1 then
    world:state_set("powered", true)
    world:set(plate, "MaterialBinding", "emissive", { 0.1, 1, 0.2 })
  end
  for _, lever in ipairs(world:children(world:find_name("Levers"))) do
    world:set(lever, "Interactable", "enabled", world:state_get("powered", false))
    world:set_transform(lever, { rotation = { 0, 0, world:state_get("lift_up") and -25 or 25 } })
    for _ in world:events("interact", lever) do
      world:state_toggle("lift_up")
    end
  end

  local left = (world:state_get("lift_up") and 2.85 or -0.12) - world:get_transform(lift).position.y
  world:translate(lift, 0, math.min(math.max(left, -2 * dt), 2 * dt), 0)
end)

-- Shakes once it is stood on, drops, and comes back to its parent's place.
return weft.behavior("scripts.Crumble", { reads = { "RigidBody" } }, function(world, slab)
  local hero, since = world:find_name("Hero"), world:entity_state_get(slab, "since")
  if not since and world:distance(slab, hero) < 1.7 and world:is_on_ground(hero) then
    world:entity_state_set(slab, "since", world:time())
  elseif since then
    local age = world:time() - since
    local fall = age < 4 and math.max(age - 0.9, 0) or 0
    world:set_transform(slab, { position = { age < 0.9 and 0.04 * math.sin(age * 60) or 0, -9 * fall * fall, 0 } })
    world:entity_state_set(slab, "since", age < 4 and since or nil)
  end
end)

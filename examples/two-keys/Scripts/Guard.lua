-- Sends back whoever it sees, and leaves its post for a while when the bell rings.
return weft.behavior("scripts.Guard", { writes = { "RuntimeTransform", "NavAgent", "Interactable" } }, function(world, guard)
  for seen in world:events("perception.seen", guard) do
    local player = world:owner(seen.source)
    world:player_state_set(player, "caught", world:player_state_get(player, "caught", 0) + 1)
    world:send_player(player, "", "Entrance")
  end

  local post, gem = world:find_name("Post"), world:find_name("Gem")
  for _ in world:events("interact", world:find_name("Bell")) do
    world:entity_state_set(guard, "back_at", world:time() + 15)
    world:set_destination(guard, world:find_name("Corner"))
  end
  if world:time() > world:entity_state_get(guard, "back_at", math.huge) then
    world:entity_state_set(guard, "back_at", nil)
    world:set_destination(guard, post)
  end
  if world:distance(guard, post) < 0.5 and not world:entity_state_get(guard, "back_at") then
    world:set_transform(guard, { rotation = { 0, 180, 0 } })
  end

  world:state_set("unguarded", world:distance(guard, post) > 4)
  world:set(gem, "Interactable", "enabled", world:state_get("unguarded"))
  world:spin(gem, { degrees_per_second = 90 })
  for _ in world:events("interact", gem) do
    world:state_set("won", true)
    world:set_enabled(guard, false)
    world:set_enabled(gem, false)
  end
end)

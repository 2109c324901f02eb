-- Chases whoever it sees, and goes back to its post when no way leads to them.
local function turn_to(world, guard, duty, destination)
  world:state_set("duty", duty)
  if destination then
    world:set_destination(guard, destination)
  end
end

return weft.behavior("scripts.Guard", {
  writes = { "NavAgent", "AnimationPlayback" },

  start = function(world, guard)
    turn_to(world, guard, "watching")
  end,
}, function(world, guard)
  for seen in world:events("perception.seen", guard) do
    if world:nav_path(guard, seen.source) then
      turn_to(world, guard, "chasing", seen.source)
    end
  end
  for _ in world:events("nav.unreachable", guard) do
    turn_to(world, guard, "going home", world:find_name("Post"))
  end
  for _ in world:events("nav.arrived", guard) do
    if world:state_get("duty") == "going home" then
      turn_to(world, guard, "watching")
    end
  end
  world:play_animation(guard, world:agent_status(guard).speed > 0.3 and "Walk" or "Idle")
end)

-- Space runs the timeline the other way.
return weft.behavior("scripts.Replay", { writes = { "Timeline" } }, function(world, timeline)
  local seconds = world:timeline_time(timeline)
  for _ in world:events("timeline.finished", timeline) do
    world:state_set("open", seconds > 0)
  end
  if world:jump_pressed() then
    world:play_timeline(timeline, world:state_get("open") and -2 or 1)
  end
end)

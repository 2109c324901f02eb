-- Shared code, which no entity runs.
local touch = {}

--- The hero that entered this sensor in the last tick, or nil.
function touch.hero(world, sensor)
  for event in world:events("trigger.enter", sensor) do
    if world:is_alive(event.source) and world:is_in_group(event.source, "heroes") then
      return event.source
    end
  end
end

return touch

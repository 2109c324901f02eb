-- Adds to the score and disappears when a player touches it.
-- Give the entity a Collider, and turn on its "sensor".
return weft.behavior("scripts.Pickup", {
  properties = {
    points = { type = "number", default = 1 },
  },
}, function(world, entity, dt, script)
  -- These are the events of the last tick that were sent to this entity.
  for event in world:events("trigger.enter", entity) do
    -- The Player example joins this group.
    if world:is_alive(event.source) and world:is_in_group(event.source, "players") then
      -- Unlike a Lua variable, the game's state survives editing this script.
      world:state_add("score", script.points, 0)
      print("Score: " .. world:state_get("score", 0))
      world:destroy(entity)
      return
    end
  end
end)

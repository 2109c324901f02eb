-- Runs with WASD, the arrows or the left stick, and jumps with Space.
-- Give the entity a Character component, and the floor a Collider.
return weft.behavior("scripts.Player", {
  properties = {
    speed = { type = "number", default = 5 },
    jump_velocity = { type = "number", default = 6 },
  },

  start = function(world, entity)
    -- A group lets other scripts tell the player from everything else.
    world:add_to_group(entity, "players")
  end,
}, function(world, entity, dt, script)
  world:move_by_input_3d(entity, script.speed, dt, script.jump_velocity)
end)

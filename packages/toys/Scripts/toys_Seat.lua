-- Holds the character of whoever uses its entity, which needs an Interactable, until they use it again or jump.
-- A seated character has toys.seated in its state, and its own script should not move it.
local function leave(world, seat, sitter)
  world:entity_state_set(seat.parent, "toys.sitter", nil)
  if sitter then
    world:entity_state_set(sitter, "toys.seated", nil)
  end
end

return weft.behavior("scripts.toys_Seat", {
  writes = { "RuntimeTransform", "RuntimePhysicsControl" },
  properties = {
    height = { type = "number", default = 1.2 },
  },
}, function(world, seat, dt, script)
  local id = world:entity_state_get(seat.parent, "toys.sitter")
  local sitter = id and world:find_path(id)
  for use in world:events("interact", seat.parent) do
    if sitter == use.source then
      return leave(world, seat, sitter)
    elseif not sitter and not world:entity_state_get(use.source, "toys.seated") then
      sitter = use.source
      world:entity_state_set(seat.parent, "toys.sitter", sitter.id)
      world:entity_state_set(sitter, "toys.seated", true)
    end
  end
  if not sitter then
    return
  end

  world:act_for(world:owner(sitter) or world:players()[1])
  if world:jump_pressed() then
    return leave(world, seat, sitter)
  end
  world:set_world_transform(sitter, { position = world:transform_point(seat.parent, { 0, script.height, 0 }) })
  world:set_linear_velocity(sitter, 0, 0, 0)
end)

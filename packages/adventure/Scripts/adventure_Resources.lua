-- What an entity has of mana, stamina or the like. A Resource component fills it.
local resources = {}

function resources.amount(world, entity, name)
  return world:entity_state_get(entity, "adventure.resource." .. name, 0)
end

function resources.set(world, entity, name, amount)
  world:entity_state_set(entity, "adventure.resource." .. name, amount)
end

-- Takes nothing unless there is enough, and says whether there was.
function resources.spend(world, entity, name, cost)
  local left = resources.amount(world, entity, name) - cost
  if left >= 0 then
    resources.set(world, entity, name, left)
  end
  return left >= 0
end

return resources

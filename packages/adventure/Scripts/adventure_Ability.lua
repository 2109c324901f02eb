-- At an action its entity pays the cost, winds up, and hits the nearest Target in reach. It must then cool down.
-- Events: adventure.cast to the caster, with the ability's name; adventure.hit to the target, with the damage.
local resources = require("scripts.adventure_Resources")

local function nearest_target(world, caster, reach)
  local nearest
  for target in world:query({ groups = { "adventure.targets" } }) do
    local distance = world:distance(caster, target)
    if target ~= caster and distance <= reach then
      nearest, reach = target, distance
    end
  end
  return nearest
end

return weft.behavior("scripts.adventure_Ability", {
  properties = {
    action = { type = "string", default = "primary" },
    resource = { type = "string", default = "mana" },
    cost = { type = "number", default = 0 },
    wind_up = { type = "number", default = 0.25 },
    cooldown = { type = "number", default = 1 },
    reach = { type = "number", default = 2.5 },
    damage = { type = "number", default = 25 },
  },
}, function(world, ability, dt, script)
  -- Times count down, because each scene of a room has a clock of its own.
  local caster, winding = ability.parent, world:entity_state_get(ability, "adventure.winding")
  local cooling = math.max(world:entity_state_get(ability, "adventure.cooling", 0) - dt, 0)
  local _, is_pressed = world:action(script.action)

  if winding and winding <= dt then
    local target = nearest_target(world, caster, script.reach)
    if target then
      world:emit("adventure.hit", { source = caster, target = target, value = script.damage, player = world:owner(caster) })
    end
    winding, cooling = nil, script.cooldown
  elseif winding then
    winding = winding - dt
  elseif is_pressed and cooling == 0 and resources.spend(world, caster, script.resource, script.cost) then
    winding = script.wind_up
    world:emit("adventure.cast", { target = caster, value = ability.name, player = world:owner(caster) })
  end
  world:entity_state_set(ability, "adventure.winding", winding)
  world:entity_state_set(ability, "adventure.cooling", cooling)
end)

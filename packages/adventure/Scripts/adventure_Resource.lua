-- Gives its entity an amount that starts full, and refills.
local resources = require("scripts.adventure_Resources")

return weft.behavior("scripts.adventure_Resource", {
  properties = {
    name = { type = "string", default = "mana" },
    most = { type = "number", default = 100 },
    regained_each_second = { type = "number", default = 5 },
  },
}, function(world, resource, dt, script)
  local amount = script.most
  if world:entity_state_get(resource, "adventure.filled") then
    amount = resources.amount(world, resource.parent, script.name) + script.regained_each_second * dt
  end
  world:entity_state_set(resource, "adventure.filled", true)
  resources.set(world, resource.parent, script.name, math.min(amount, script.most))
end)

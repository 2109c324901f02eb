-- The first player to use its entity, which needs an Interactable, gets the item.
-- Event: adventure.picked_up, with the item's name.
local inventory = require("scripts.adventure_Inventory")

return weft.behavior("scripts.adventure_Pickup", {
  properties = {
    item = { type = "string", default = "coin" },
    count = { type = "number", default = 1 },
  },
}, function(world, pickup, dt, script)
  local use = world:events("interact", pickup.parent)()
  if use then
    inventory.give(world, use.player, script.item, script.count)
    world:emit("adventure.picked_up", { source = use.source, value = script.item, player = use.player })
    world:destroy(pickup.parent)
  end
end)

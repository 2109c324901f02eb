-- What each player carries. It is in their own state, so it lasts as long as their room does and no other player gets it.
local inventory = {}

local ITEMS = "adventure.items"

function inventory.count(world, player, item)
  return world:player_state_get(player, "adventure.item." .. item, 0)
end

-- The names of the items that they have, in the order that they got them.
function inventory.items(world, player)
  local items = {}
  for item in world:player_state_get(player, ITEMS, ""):gmatch("[^\n]+") do
    items[#items + 1] = item
  end
  return items
end

local function set(world, player, item, count)
  local others, had = {}, inventory.count(world, player, item) > 0
  for _, other in ipairs(inventory.items(world, player)) do
    others[#others + 1] = (other ~= item or count > 0) and other or nil
  end
  others[#others + 1] = (count > 0 and not had) and item or nil
  world:player_state_set(player, ITEMS, table.concat(others, "\n"))
  world:player_state_set(player, "adventure.item." .. item, count > 0 and count or nil)
end

function inventory.give(world, player, item, count)
  set(world, player, item, inventory.count(world, player, item) + (count or 1))
end

-- Takes nothing unless they have enough, and says whether they had.
function inventory.take(world, player, item, count)
  local left = inventory.count(world, player, item) - (count or 1)
  if left >= 0 then
    set(world, player, item, left)
  end
  return left >= 0
end

return inventory

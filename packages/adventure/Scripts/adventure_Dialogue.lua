-- Each use of its entity, which needs an Interactable, shows that player the next line. Lines have a | between them.
-- After the last, a player gets the gift, once. Event, to the entity: adventure.talked.
local inventory = require("scripts.adventure_Inventory")

local function close(world, dialogue, player)
  local shown = world:entity_state_get(dialogue, "adventure.speech." .. player)
  local speech = shown and world:find_path(shown)
  if speech then
    world:destroy(speech)
  end
  world:entity_state_set(dialogue, "adventure.speech." .. player, nil)
  world:entity_state_set(dialogue, "adventure.line." .. player, nil)
end

local function show(world, dialogue, player, number, line)
  local speech = world:spawn("Prefabs/AdventureSpeech.usda")
  world:set_owner(speech, player)
  world:ui_set_text(world:children(speech)[1], dialogue.parent.name .. ": " .. line)
  world:entity_state_set(dialogue, "adventure.speech." .. player, speech.id)
  world:entity_state_set(dialogue, "adventure.line." .. player, number)
end

local function finish(world, dialogue, player, gift)
  local given = "adventure.gift." .. dialogue.id
  if gift ~= "" and not world:player_state_get(player, given) then
    world:player_state_set(player, given, true)
    inventory.give(world, player, gift)
  end
  world:emit("adventure.talked", { target = dialogue.parent, player = player })
end

return weft.behavior("scripts.adventure_Dialogue", {
  writes = { "UiText" },
  reads = { "RuntimeTransform" },
  properties = {
    lines = { type = "string", default = "Hello. | Safe travels." },
    gift = { type = "string", default = "" },
    earshot = { type = "number", default = 5 },
  },
}, function(world, dialogue, dt, script)
  for use in world:events("interact", dialogue.parent) do
    local lines, number = {}, world:entity_state_get(dialogue, "adventure.line." .. use.player, 0) + 1
    for line in script.lines:gmatch("[^|]+") do
      lines[#lines + 1] = line:match("^%s*(.-)%s*$")
    end
    close(world, dialogue, use.player)
    if lines[number] then
      show(world, dialogue, use.player, number, lines[number])
      world:entity_state_set(dialogue, "adventure.listener." .. use.player, use.source.id)
    else
      finish(world, dialogue, use.player, script.gift)
    end
  end

  for _, player in ipairs(world:players()) do
    if world:entity_state_get(dialogue, "adventure.line." .. player) then
      local listener = world:find_path(world:entity_state_get(dialogue, "adventure.listener." .. player))
      if not listener or world:distance(listener, dialogue.parent) > script.earshot then
        close(world, dialogue, player)
      end
    end
  end
end)

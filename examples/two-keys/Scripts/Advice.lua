-- Only its owner sees it, so each player has advice of their own.
local function advice(world, player)
  if world:state_get("won") then
    return "The gem is yours!"
  elseif world:find_name("Guard") then
    return world:player_state_get(player, "caught") and "Caught! One of you must ring the bell." or "Take the gem, unseen."
  elseif world:state_get("powered") then
    return "One rides the lift, and one pulls a lever."
  end
  return #world:players() < 2 and "This takes two. Choose Play together." or "Push the block onto the plate."
end

return weft.behavior("scripts.Advice", { writes = { "UiText" } }, function(world, label)
  world:ui_set_text(label, advice(world, world:owner(label)))
end)

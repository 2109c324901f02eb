-- Gives each player who has none a hero, a camera and a line of advice.
local COLORS = { { 0.9, 0.25, 0.1 }, { 0.1, 0.45, 0.9 }, { 0.9, 0.7, 0.1 }, { 0.2, 0.7, 0.3 } }

return weft.system("scripts.Party", { writes = { "RenderShape" } }, function(world)
  for join in world:events("player.join") do
    local player = join.player
    if not world:character(player) then
      local hero = world:spawn("Prefabs/Hero.usda", { position = { player % 8 * 2 - 3, 1, 8 }, include_scripts = true })
      world:set(hero, "RenderShape", "color", COLORS[(player - 1) % #COLORS + 1])
      world:set_character(player, hero)
      local eye = world:spawn("Prefabs/Eye.usda", { position = { 0, 9, 18 }, rotation = { -36, 0, 0 }, include_scripts = true })
      world:set_owner(eye, player)
      world:set_player_camera(player, eye)
      world:set_owner(world:spawn("Prefabs/Advice.usda", { include_scripts = true }), player)
    end
  end
end)

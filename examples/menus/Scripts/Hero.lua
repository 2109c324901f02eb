-- Walks by the keys, a gamepad or the touch stick, and counts the prizes that it reaches.
return weft.behavior("scripts.Hero", {
  writes = { "RuntimeTransform", "RuntimePhysicsControl", "UiText" },

  start = function(world)
    world:state_set("stars", 0)
  end,
}, function(world, hero, dt)
  world:move_by_input_3d(hero, 4, dt, 5)

  local prize = assert(world:find_name("Prize"))
  if world:distance(hero, prize) < 0.9 then
    world:state_add("stars", 1)
    local stars = world:state_get("stars")
    world:ui_set_text(assert(world:find_path("/World/Hud/Score/Count")), stars)
    world:set_transform(prize, { position = { 4 * math.cos(stars * 2.4), 0.6, 4 * math.sin(stars * 2.4) } })
    world:play_sound("Click", 1, { pitch = 1.5 })
  end
end)

-- Bobs up and down, and throws copies of a marble.
local COLORS = { { 0.9, 0.2, 0.1 }, { 0.95, 0.6, 0.05 }, { 0.1, 0.6, 0.65 }, { 0.2, 0.25, 0.85 }, { 0.9, 0.85, 0.8 } }

return weft.behavior("scripts.Fountain", {
  -- A script says what it changes.
  writes = { "RuntimeTransform", "RuntimePhysicsControl", "RenderShape" },
  properties = {
    marble = { type = "entity" },
    seconds_between = { type = "number", default = 0.25 },
  },

  -- The original sits the game out. Its copies do not.
  start = function(world, orb, script)
    if script.marble then
      world:set_enabled(script.marble, false)
    end
  end,
}, function(world, orb, dt, script)
  world:translate(orb, 0, 0.2 * math.sin(2 * world:time()) * dt, 0)

  if script.marble and world:every(orb.id, script.seconds_between) then
    local marble = world:spawn(script.marble, { position = world:transform_point(orb, { 0, 0.3, 0.7 }), lifetime = 6 })
    -- The numbers are random, yet the same each time the game is played.
    world:set(marble, "RenderShape", "color", COLORS[math.random(#COLORS)])
    world:set_linear_velocity(marble, 3 * weft.random() - 1, 3.5, 1 + weft.random())
  end
end)

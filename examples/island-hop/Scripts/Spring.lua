-- Throws the hero upward.
local touch = require("scripts.Touch")

return weft.behavior("scripts.Spring", {
  writes = { "RuntimeTransform", "RuntimePhysicsControl" },
  properties = {
    velocity = { type = "number", default = 11 },
  },
}, function(world, spring, dt, script)
  local hero = touch.hero(world, spring)
  if hero then
    world:set_linear_velocity(hero, 0, script.velocity, 0)
    world:set_transform(spring, { scale = { 1, 2.2, 1 } })
    world:tween_transform(spring, { scale = { 1, 1, 1 }, duration = 0.4, easing = "ease_out" })
  end
end)

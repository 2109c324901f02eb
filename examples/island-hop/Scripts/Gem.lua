-- Turns until the hero takes it.
local sparks = require("scripts.Sparks")
local touch = require("scripts.Touch")

return weft.behavior("scripts.Gem", {
  writes = { "RuntimeTransform", "RuntimePhysicsControl" },

  start = function(world, gem)
    world:add_to_group(gem, "gems")
    world:spin(gem, { axis = { 0, 1, 0 }, degrees_per_second = 120 })
  end,
}, function(world, gem)
  if touch.hero(world, gem) then
    sparks.burst(world, "Prefabs/Spark.usda", world:get_world_transform(gem).position, 12, 3)
    world:state_add("gems", 1)
    world:destroy(gem)
  end
end)

local effect = require("scripts.Effects")

return weft.behavior("scripts.Ember", {
  writes = { "RuntimeTransform", "ParticleEmitter" },
  start = function(world, ember)
    world:add_to_group(ember, "embers")
    world:spin(ember, { degrees_per_second = 140 })
  end,
}, function(world, ember)
  if world:distance(ember, world:find_name("Hero")) < 1.2 then
    local pitch = 0.7 + 0.08 * world:state_add("embers")
    effect(world, world:get_world_transform(ember).position, { 1, 0.55, 0.1 }, "Chime", pitch)
    world:destroy(ember)
  end
end)

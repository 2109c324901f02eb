-- Put this on a camera, and pick its target in the inspector.
return weft.behavior("scripts.FollowCamera", {
  properties = {
    target = { type = "entity" },
    offset = { type = "vector", default = { 0, 4, 8 } },
    -- A higher number follows more tightly.
    response = { type = "number", default = 6 },
  },

  start = function(world, entity)
    if world:has_component(entity, "Camera") then
      world:set_camera(entity)
    end
  end,
}, function(world, entity, dt, script)
  -- An entity property is nil until it is picked, and its entity may be destroyed later.
  if script.target and world:is_alive(script.target) then
    world:follow(entity, script.target, { offset = script.offset, response = script.response, look_at = true })
  end
end)

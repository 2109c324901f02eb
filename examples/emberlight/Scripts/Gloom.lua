-- Circles its home, and goes for a hero who comes near that. Landing on it ends it.
local effect = require("scripts.Effects")

return weft.behavior("scripts.Gloom", {
  reads = { "RigidBody" },
  writes = { "RuntimeTransform", "RuntimePhysicsControl", "ParticleEmitter" },
  properties = {
    range = { type = "number", default = 3 },
    speed = { type = "number", default = 2.4 },
  },
}, function(world, gloom, dt, script)
  local hero, home = world:find_name("Hero"), gloom.parent
  local at, prey = world:get_world_transform(gloom).position, world:get_transform(hero).position
  local goal = world:transform_point(home, { 2 * math.cos(world:time()), 0, 2 * math.sin(world:time()) })
  if world:distance(home, hero) < script.range then
    goal = prey
  end
  local x, z = goal.x - at.x, goal.z - at.z
  local distance = math.sqrt(x * x + z * z)
  if distance > 0.1 then
    local step = math.min(script.speed * dt / distance, 1)
    world:look_at(gloom, { goal.x, at.y, goal.z })
    world:set_world_transform(gloom, { position = { at.x + x * step, at.y, at.z + z * step } })
  end

  if prey.y > at.y + 0.6 and world:get_linear_velocity(hero).y < 0 and world:distance(gloom, hero) < 1.5 then
    effect(world, at, { 0.5, 0.1, 1 }, "Ouch", 2.2)
    world:set_linear_velocity(hero, 0, 7, 0)
    world:destroy(home)
  elseif world:distance(gloom, hero) < 0.85 then
    world:emit("hurt", { target = hero })
  end
end)

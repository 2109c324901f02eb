-- Gives its entity health, in its state as adventure.health. With none left the entity is disabled, and comes back later.
-- Events, to the entity: adventure.defeated and adventure.respawned.
local function defeat(world, target, body, hit, seconds)
  world:emit("adventure.defeated", { source = hit.source, target = body, player = hit.player })
  world:set_enabled(body, false)
  if seconds > 0 then
    -- A disabled entity runs no script, so the component waits beside it.
    world:entity_state_set(target, "adventure.body", body.id)
    world:entity_state_set(target, "adventure.left", seconds)
    world:reparent(target, body.parent)
  end
end

local function wait(world, target, body, dt)
  local left = world:entity_state_get(target, "adventure.left") - dt
  world:entity_state_set(target, "adventure.left", left)
  if left <= 0 then
    world:entity_state_set(target, "adventure.body", nil)
    world:entity_state_set(body, "adventure.health", nil)
    world:set_enabled(body, true)
    world:reparent(target, body)
    world:emit("adventure.respawned", { target = body })
  end
end

return weft.behavior("scripts.adventure_Target", {
  properties = {
    health = { type = "number", default = 100 },
    respawn_seconds = { type = "number", default = 5 },
  },
}, function(world, target, dt, script)
  local fallen = world:entity_state_get(target, "adventure.body")
  if fallen then
    local body = world:find_path(fallen)
    if not body then
      return world:destroy(target)
    end
    return wait(world, target, body, dt)
  end

  local body = target.parent
  local health = world:entity_state_get(body, "adventure.health")
  if not health then
    health = script.health
    world:add_to_group(body, "adventure.targets")
  end
  for hit in world:events("adventure.hit", body) do
    if health > 0 and health <= hit.value then
      defeat(world, target, body, hit, script.respawn_seconds)
    end
    health = math.max(health - hit.value, 0)
  end
  world:entity_state_set(body, "adventure.health", health)
end)

-- A behavior runs every tick, for each entity whose Script component names this file.
return weft.behavior("scripts.Behavior", {
  -- These show in the inspector, where each entity can have its own values.
  properties = {
    greeting = { type = "string", default = "Hello" },
  },

  start = function(world, entity, script)
    print(script.greeting .. " from " .. entity.name)
  end,
}, function(world, entity, dt, script)
  -- `dt` is the length of the tick in seconds. Try this while the game plays:
  -- world:translate(entity, 0, dt, 0)
end)

-- A system runs once a tick, however many entities name it. Put this on any one of them.
-- It drops copies of the entity named "Template", which should have a RigidBody.
return weft.system("scripts.Spawner", {
  -- Seconds between runs.
  interval = 1,
}, function(world, dt)
  -- `nil` searches the whole scene, and `true` finds a disabled entity too.
  local template = world:find_name("Template", nil, true)
  if not template then
    print('Name an entity "Template" to see copies of it fall.')
    return
  end

  -- The numbers are random, yet the same each time the game is played.
  local x, z = weft.random() * 4 - 2, weft.random() * 4 - 2
  world:spawn(template, { position = { x, 6, z }, lifetime = 10 })
end)

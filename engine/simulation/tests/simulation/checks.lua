-- Turns a test's body into a system. The body is a coroutine, so it can `wait` for later ticks. In its globals are
-- `world`, the checks below, and each entity by its name.

local function show(value)
  if type(value) ~= "table" then
    return tostring(value)
  end
  local parts = {}
  for index, part in ipairs(value) do
    parts[index] = tostring(part)
  end
  return "{" .. table.concat(parts, ", ") .. "}"
end

local function is_near(found, wanted, margin)
  if type(wanted) ~= "table" then
    return math.abs(found - wanted) <= margin
  end
  for key, part in pairs(wanted) do
    if not is_near(found[key], part, margin) then
      return false
    end
  end
  return true
end

return function(globals, number, options, body)
  function globals.wait(ticks)
    for _ = 1, ticks or 1 do
      coroutine.yield()
    end
  end

  -- Lists are equal if they show alike.
  function globals.equal(found, wanted)
    if found ~= wanted and not (type(wanted) == "table" and type(found) == "table" and show(found) == show(wanted)) then
      error("found " .. show(found) .. " and not " .. show(wanted), 2)
    end
  end

  -- For numbers and vectors.
  function globals.near(found, wanted, margin)
    if not is_near(found, wanted, margin or 1e-6) then
      error("found " .. show(found) .. " and not about " .. show(wanted), 2)
    end
  end

  function globals.refuses(method, ...)
    local succeeded, why = pcall(assert(globals.world[method]), globals.world, ...)
    if succeeded then
      error(method .. " did not refuse", 2)
    end
    return why
  end

  -- The names of the entities that a loop yields, sorted.
  function globals.names(...)
    local names = {}
    for entity in ... do
      names[#names + 1] = entity.name
    end
    table.sort(names)
    return table.concat(names, " ")
  end

  -- Waits for an event, and gives it with the ticks that it took.
  function globals.await(name, target)
    for ticks = 1, 900 do
      globals.wait()
      for event in globals.world:events(name, target) do
        return event, ticks
      end
    end
    error("no " .. name .. " came", 2)
  end

  function globals.position(entity)
    return globals.world:get_world_transform(entity).position
  end

  function globals.facing(entity)
    return globals.world:transform_direction(entity, { 0, 0, -1 })
  end

  setmetatable(globals, {
    __index = function(_, name)
      return globals.world:find_name(name, nil, true) or error("there is no entity " .. name, 2)
    end,
  })

  local thread = coroutine.create(body)
  return weft.system("scripts.Test", options, function(world)
    globals.world = world
    if coroutine.status(thread) ~= "dead" then
      local succeeded, why = coroutine.resume(thread)
      if not succeeded then
        error(why, 0)
      elseif coroutine.status(thread) == "dead" then
        world:state_set("finished", number)
      end
    end
  end)
end

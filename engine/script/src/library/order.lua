-- `pairs` and `next`, in an order that owes nothing to hashing: positive integers, other numbers, strings, booleans,
-- and then tables by their `id` and handles by their names.
--
-- The number of instructions must not depend on Lua's own order either, or a budget would end at another place on each
-- run. So each key is looked at once and alone, and the sorting is left to C.

local host = ...
local spend = host.spend
local error, native_next, native_pairs, rawget, tostring, type = error, next, pairs, rawget, tostring, type
local number_type, move, sort = math.type, table.move, table.sort

local UNORDERED = "keys that are tables or functions have no order that is the same on every run; "
  .. "keep them in a list, or give each table a different `id`"
-- About what sorting costs for each key, in instructions.
local SORT_COST = 8

local function name_of(object)
  local kind = type(object)
  if kind == "userdata" then
    return "handle " .. tostring(object)
  end
  local id = kind == "table" and rawget(object, "id")
  return (type(id) == "number" or type(id) == "string") and id or kind
end

local function append(list, more)
  if more[2] then
    sort(more)
  end
  move(more, 1, #more, #list + 1, list)
end

local sorted_keys

local function append_objects(keys, objects)
  local named = {}
  for index = 1, #objects do
    named[name_of(objects[index])] = objects[index]
  end
  local names = sorted_keys(named)
  if #names < #objects then
    error(UNORDERED)
  end
  for index = 1, #names do
    keys[#keys + 1] = named[names[index]]
  end
end

function sorted_keys(map)
  local keys, numbers, strings, objects = {}, {}, {}, {}
  for key in native_next, map do
    local kind = type(key)
    if kind == "string" then
      strings[#strings + 1] = key
    elseif kind == "number" then
      local list = key > 0 and number_type(key) == "integer" and keys or numbers
      list[#list + 1] = key
    elseif kind ~= "boolean" then
      objects[#objects + 1] = key
    end
  end
  spend(SORT_COST * (#keys + #numbers + #strings))
  sort(keys)
  append(keys, numbers)
  append(keys, strings)
  if rawget(map, false) ~= nil then
    keys[#keys + 1] = false
  end
  if rawget(map, true) ~= nil then
    keys[#keys + 1] = true
  end
  if objects[1] then
    append_objects(keys, objects)
  end
  return keys
end

local function check_table(value, caller)
  if type(value) ~= "table" then
    error("bad argument #1 to '" .. caller .. "' (table expected, got " .. type(value) .. ")")
  end
end

-- The first key after `position` that still has a value.
local function advance(map, keys, position)
  for index = position + 1, #keys do
    local value = rawget(map, keys[index])
    if value ~= nil then
      return index, keys[index], value
    end
  end
  return #keys
end

function pairs(map)
  local iterator, state, first = native_pairs(map)
  if iterator ~= native_next then
    return iterator, state, first
  end
  check_table(map, "pairs")
  local keys, position = sorted_keys(map), 0
  local function step()
    local key, value
    position, key, value = advance(map, keys, position)
    return key, value
  end
  return step, map, nil
end

-- The keys of each table that `next` is going through, and the position of each key.
local walks = setmetatable({}, { __mode = "k" })

local function begin_walk(map, key)
  local present = { [key] = true }
  for other in native_next, map do
    present[other] = true
  end
  local keys = sorted_keys(present)
  for index = 1, #keys do
    present[keys[index]] = index
  end
  walks[map] = { keys = keys, positions = present }
  return walks[map]
end

function next(map, key)
  check_table(map, "next")
  if key == nil then
    walks[map] = nil
    local first = rawget(map, 1) ~= nil and 1 or native_next(map) ~= nil and sorted_keys(map)[1]
    if rawget(map, first) == nil then
      return nil
    end
    return first, rawget(map, first)
  end
  local walk = walks[map]
  if not (walk and walk.positions[key]) then
    walk = begin_walk(map, key)
  end
  local _, following, value = advance(map, walk.keys, walk.positions[key])
  if following == nil then
    walks[map] = nil
    return nil
  end
  return following, value
end

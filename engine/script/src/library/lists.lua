-- The `table` library. Its loops in C are paid for before they start, and the length is read once, since a `__len`
-- may give any number and another the next time.

local host = ...
local spend = host.spend
local error, select, tonumber, type = error, select, tonumber, type
local concat, move, unpack = table.concat, table.move, table.unpack
local min, to_integer = math.min, math.tointeger

-- A loop this short costs less than asking to pay for it.
local FREE_STEPS = 16

-- What is wrong with the bounds is left for Lua's own function to say.
local function pay(first, last)
  local steps = (tonumber(last) or 0) + 1.0 - (tonumber(first) or 0)
  if steps > FREE_STEPS then
    spend(steps)
  end
end

local function length_of(list, caller)
  if type(list) ~= "table" then
    error("bad argument #1 to '" .. caller .. "' (table expected, got " .. type(list) .. ")")
  end
  return to_integer(#list) or error("object length is not an integer")
end

local function position_in(position, last, caller)
  position = to_integer(position) or error("bad argument #2 to '" .. caller .. "' (integer expected)")
  if position < 1 or position > last then
    error("bad argument #2 to '" .. caller .. "' (position out of bounds)")
  end
  return position
end

function table.move(source, first, last, target, destination)
  pay(first or 0, last or 0)
  return move(source, first, last, target, destination)
end

function table.concat(list, separator, first, last)
  first, last = first or 1, last or length_of(list, "concat")
  pay(first, last)
  return concat(list, separator, first, last)
end

function table.unpack(list, first, last)
  first, last = first or 1, last or length_of(list, "unpack")
  pay(first, last)
  return unpack(list, first, last)
end

function table.insert(list, ...)
  local length, count = length_of(list, "insert"), select("#", ...)
  if count == 1 then
    list[length + 1] = ...
  elseif count == 2 then
    local position, value = ...
    position = position_in(position, length + 1, "insert")
    pay(position, length)
    move(list, position, length, position + 1)
    list[position] = value
  else
    error("wrong number of arguments to 'insert'")
  end
end

function table.remove(list, position)
  local length = length_of(list, "remove")
  position = (position == nil or position == length) and length or position_in(position, length + 1, "remove")
  local value = list[position]
  if position < length then
    pay(position, length)
    move(list, position + 1, length, position)
    position = length
  end
  list[position] = nil
  return value
end

local function is_less(left, right)
  return left < right
end

-- Merges the sorted runs `first..middle` and `middle + 1..last` of `source` into `target`.
local function merge(source, target, first, middle, last, comes_before)
  local left, right = first, middle + 1
  for index = first, last do
    if left > middle or (right <= last and comes_before(source[right], source[left])) then
      target[index], right = source[right], right + 1
    else
      target[index], left = source[left], left + 1
    end
  end
end

-- A stable merge sort. Lua's own picks its pivots by the clock, which shows in the order of equal items.
function table.sort(list, comes_before)
  local length = length_of(list, "sort")
  if comes_before ~= nil and type(comes_before) ~= "function" then
    error("bad argument #2 to 'sort' (function expected, got " .. type(comes_before) .. ")")
  end
  pay(1, length)
  local source, target, width = move(list, 1, length, 1, {}), {}, 1
  while width < length do
    for first = 1, length, 2 * width do
      local middle, last = min(first + width - 1, length), min(first + 2 * width - 1, length)
      merge(source, target, first, middle, last, comes_before or is_less)
    end
    source, target, width = target, source, 2 * width
  end
  move(source, 1, length, 1, list)
end

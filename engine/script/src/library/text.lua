-- Strings that hold no addresses, and whose making is paid for.

local host = ...
local afford, write = host.afford, host.write
local error, select, setmetatable, tonumber, native_tostring, type =
  error, select, setmetatable, tonumber, tostring, type
local find, format, gsub, rep, sub = string.find, string.format, string.gsub, string.rep, string.sub
local concat, unpack = table.concat, table.unpack

local has_address = { table = true, ["function"] = true, thread = true, userdata = true }
local numbers, count = setmetatable({}, { __mode = "k" }), 0

-- Gives `table: #1` for the first table that is shown, and so on.
local function show(value)
  local text = native_tostring(value)
  if not has_address[type(value)] then
    return text
  end
  local address = format("%p", value)
  if sub(text, -#address) ~= address then
    return text
  end
  if not numbers[value] then
    count = count + 1
    numbers[value] = count
  end
  return sub(text, 1, -#address - 1) .. "#" .. numbers[value]
end

tostring = show

function print(...)
  local parts = { ... }
  for index = 1, select("#", ...) do
    parts[index] = show(parts[index])
  end
  write(concat(parts, "\t"))
end

function string.format(template, ...)
  if type(template) == "string" and find(template, "p", 1, true) and find(gsub(template, "%%%%", ""), "%%[-%d]*p") then
    error("'%p' would differ from run to run; use '%s'")
  end
  local values, length = { ... }, select("#", ...)
  for index = 1, length do
    if has_address[type(values[index])] then
      values[index] = show(values[index])
    end
  end
  return format(template, unpack(values, 1, length))
end

local function length_of(text)
  return (type(text) == "string" or type(text) == "number") and #native_tostring(text) or 0
end

function string.rep(text, times, separator)
  local each = length_of(text) + length_of(separator)
  if each == 0 and tonumber(times) then
    -- Lua would copy nothing, as often as it is told to.
    times = 0
  end
  afford(each * 1.0 * (tonumber(times) or 0))
  return rep(text, times, separator)
end

string.dump = nil
getmetatable("").__metatable = "string"

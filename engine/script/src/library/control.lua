-- Every way to catch an error or to have code run later, kept within the budget.

local host = ...
local caught, metatables, spend, stride = host.caught, host.metatables, host.spend, host.stride
local error, native_pcall, rawset, setmetatable, type = error, pcall, rawset, setmetatable, type
local close, create, resume, wrap = coroutine.close, coroutine.create, coroutine.resume, coroutine.wrap

local function settle(succeeded, ...)
  if succeeded then
    return true, ...
  end
  return false, caught((...))
end

function pcall(...)
  return settle(native_pcall(...))
end

local function check_function(value, position, caller)
  if type(value) ~= "function" then
    error("bad argument #" .. position .. " to '" .. caller .. "' (function expected, got " .. type(value) .. ")")
  end
end

local function handle(handler, succeeded, ...)
  if succeeded then
    return true, ...
  end
  local _, result = settle(native_pcall(handler, caught((...))))
  return false, result
end

-- The handler runs once the stack has unwound. Lua would run it inside the budget's hook, where nothing counts.
function xpcall(body, handler, ...)
  check_function(handler, 2, "xpcall")
  return handle(handler, native_pcall(body, ...))
end

local function pass_on(succeeded, ...)
  if succeeded then
    return ...
  end
  error((...), 0)
end

local function as_coroutine(body, caller)
  check_function(body, 1, caller)
  -- A coroutine counts its own instructions, and may end before it has reported any.
  spend(stride)
  -- One that died inside the hook would keep hooks off, and `coroutine.close` could then run its `__close` unbounded.
  return function(...)
    return pass_on(native_pcall(body, ...))
  end
end

function coroutine.create(body)
  return create(as_coroutine(body, "create"))
end

function coroutine.wrap(body)
  return wrap(as_coroutine(body, "wrap"))
end

function coroutine.resume(...)
  return settle(resume(...))
end

function coroutine.close(thread)
  return settle(close(thread))
end

-- When the collector runs is an accident, so no script may notice: nothing is finalized, and no table is weak.
function _G.setmetatable(object, metatable)
  if type(metatable) == "table" then
    rawset(metatable, "__gc", nil)
    rawset(metatable, "__mode", nil)
    metatables[metatable] = metatables[metatable] or false
  end
  return setmetatable(object, metatable)
end

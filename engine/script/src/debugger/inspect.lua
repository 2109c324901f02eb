-- Reads the variables of stopped functions. No script is ever given the `debug` library that it uses.

local debug, setmetatable, rawget, max_frames = ...

-- A list of variables has names and values in turn. `n` is its length, since a value may be nil.
local function upvalues(func)
  local list, globals = { n = 0 }, nil
  for index = 1, 255 do
    local name, value = debug.getupvalue(func, index)
    if not name then
      break
    elseif name == "_ENV" then
      globals = value
    else
      list[list.n + 1], list[list.n + 2], list.n = name, value, list.n + 2
    end
  end
  return list, globals
end

local function stack()
  local frames = {}
  for level = 2, max_frames do
    local info = debug.getinfo(level, "Slnf")
    if not info then
      break
    end
    local locals = { n = 0 }
    for index = 1, 255 do
      local name, value = debug.getlocal(level, index)
      if not name then
        break
      end
      locals[locals.n + 1], locals[locals.n + 2], locals.n = name, value, locals.n + 2
    end
    info.locals, info.upvalues, info.globals = locals, upvalues(info.func)
    frames[#frames + 1] = info
  end
  return frames
end

-- The globals of an expression that is to see what a frame sees.
local function scope(frame, globals)
  return setmetatable({}, {
    __index = function(_, name)
      for part = 1, 2 do
        local list = part == 1 and frame.locals or frame.upvalues
        for index = list.n - 1, 1, -2 do
          if list[index] == name then
            return list[index + 1]
          end
        end
      end
      return rawget(frame.globals or globals, name)
    end,
  })
end

return { stack = stack, scope = scope, upvalues = upvalues }

-- Each script has its own globals and its own copies of the libraries, so that none can break another.

local host = ...
local next = host.next

local VALUES = {
  "_VERSION", "assert", "error", "getmetatable", "ipairs", "next", "pairs", "pcall", "print", "rawequal", "rawget",
  "rawlen", "rawset", "select", "setmetatable", "tonumber", "tostring", "type", "xpcall",
}
local LIBRARIES = { "coroutine", "math", "string", "table", "utf8", "weft" }

return function(require)
  local globals = { require = require }
  for _, name in ipairs(VALUES) do
    globals[name] = _G[name]
  end
  for _, name in ipairs(LIBRARIES) do
    globals[name] = {}
    for key, value in next, _G[name] do
      globals[name][key] = value
    end
  end
  globals._G, globals.furry = globals, globals.weft
  return globals
end

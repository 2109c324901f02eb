-- The metatable of the vectors that scripts are given, which are lists of three numbers.

local format, rawget, rawset = string.format, rawget, rawset

local positions = { x = 1, y = 2, z = 3, r = 1, g = 2, b = 3 }

return {
  __metatable = "vector",
  __index = function(vector, key)
    return rawget(vector, positions[key])
  end,
  __newindex = function(vector, key, value)
    rawset(vector, positions[key] or key, value)
  end,
  __tostring = function(vector)
    return format("(%s, %s, %s)", vector[1], vector[2], vector[3])
  end,
}

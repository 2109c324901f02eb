-- Iterators over what the game has found. The lists are Lua's, so that the sandbox's memory cap counts them.

local unpack = table.unpack

-- Gives `width` values at each step, and starts again after the last.
return function(list, width)
  local last, count = 0, #list
  return function()
    if last >= count then
      last = 0
      return nil
    end
    last = last + width
    if width == 1 then
      return list[last]
    elseif width == 2 then
      return list[last - 1], list[last]
    end
    return unpack(list, last - width + 1, last)
  end
end

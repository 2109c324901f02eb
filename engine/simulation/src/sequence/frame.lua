local function pause(world, sequence, at, seconds)
  world:entity_state_set(sequence, "at", at)
  world:entity_state_set(sequence, "until", world:time() + seconds)
end

-- Counts a round of a repeat, and says whether there is another.
local function again(world, sequence, key, count)
  local round = world:entity_state_get(sequence, key, 0) + 1
  world:entity_state_set(sequence, key, round < count and round or nil)
  return round < count
end

local function move(world, target, x, y, z, seconds)
  local from = world:get_transform(target).position
  local goal = { position = { from.x + x, from.y + y, from.z + z }, duration = seconds }
  if seconds > 0 then world:tween_transform(target, goal) else world:translate(target, x, y, z) end
end

local function beside(world, target, x, y, z)
  local from = world:get_world_transform(target).position
  return { position = { from.x + x, from.y + y, from.z + z }, include_scripts = true }
end

local function start(world, sequence)
  if EVENT then world:entity_state_set(sequence, "at", nil) else pause(world, sequence, 0, 0) end
end

local function run(world, sequence, entity, other, at)
  local target
--steps
end

local options = { writes = { "RuntimeTransform", "AnimationPlayback" }, start = start }
return weft.behavior("", options, function(world, sequence)
  local entity, at = world:parent(sequence), world:entity_state_get(sequence, "at")
  if at and world:time() + 1e-7 >= world:entity_state_get(sequence, "until") then
    local other = world:entity_state_get(sequence, "other")
    world:entity_state_set(sequence, "at", nil)
    run(world, sequence, entity, other and world:find_path(other), at)
  end
  if not EVENT then return end
  for event in world:events(EVENT, IS_AIMED and entity or nil) do
    if world:entity_state_get(sequence, "at") then return end
    if event.target == nil or event.target == entity then
      local other = world:is_alive(event.source) and event.source or nil
      world:entity_state_set(sequence, "other", other and other.id)
      run(world, sequence, entity, other, 0)
    end
  end
end)

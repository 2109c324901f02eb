-- An editor command: gives each selected entity a Target, with health that goes by its size.
return {
  propose = function(context)
    local ops = {}
    for _, entity in ipairs(context.selection) do
      local scale = entity.components.Transform.scale
      local script = { module = "scripts.adventure_Target", properties = { health = 100 * math.abs(scale[2]) } }
      ops[#ops + 1] = { op = "add", path = entity.path .. "/Target", components = { Script = script } }
    end
    return ops
  end,
}

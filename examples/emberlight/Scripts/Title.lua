return weft.system("scripts.Title", {
  start = function(world)
    world:state_set("seconds", 0)
    world:state_set("won", nil)
    world:set_loop_sound("music", "Tune", true, 0.3, { bus = "music" })
  end,
}, function() end)

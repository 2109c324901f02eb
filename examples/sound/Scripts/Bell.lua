-- Space rings the bell, and the music ducks until it has died away. M mutes.
return weft.behavior("scripts.Bell", {}, function(world, bell)
  if world:jump_pressed() then
    world:play_audio(bell)
  end
  world:set_bus_volume("music", world:is_audio_playing(bell) and 0.3 or 1)

  local _, pressed = world:action("mute")
  if pressed then
    world:set_muted(not world:is_muted())
  end
  world:state_set("music", world:is_muted() and 0 or world:bus_volume("music"))
end)

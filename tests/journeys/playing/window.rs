//! `weft play`, worked by a real keyboard and mouse.

use serde_json::json;

use super::{HERO, behavior, yard};
use crate::harness::{Process, Screen, eventually, has_graphics, has_tools, ops::add_with, same};

const BODY: &str = "local _, forward = world:input_axis()
    if forward == 1 and world:after('walked', 0) then print('forward') end
    if select(2, world:action('wave')) then print('waved') end
    if world:primary_pressed() then
        print(('clicked at %.1f %.1f'):format(world:pointer()))
        world:set_transform(entity, { position = { 0, 2, 0 } })
    end
    if world:key_down('q') then world:quit() end";

#[test]
fn keys_and_clicks_reach_scripts_through_the_bindings_and_what_they_move_is_drawn() {
    if !(has_tools(&["Xvfb", "xwd", "xdotool"]) && has_graphics()) {
        return;
    }
    let project = yard();
    let sign = json!({ "RenderShape": { "color": [0, 0, 0] }, "MaterialBinding": { "emissive": [1, 0, 0] } });
    project.apply(&[
        add_with("/World/Camera", json!({ "Camera": {}, "Transform": { "translation": [0, 2, 5] } })),
        add_with("/World/Hero/Sign", sign),
        json!({ "op": "binding", "action": "wave", "controls": ["e"] }),
        behavior("Feel", HERO, BODY),
    ]);
    let screen = Screen::start();
    let mut playing = Process::start_group(project.command(&["play"]).env("DISPLAY", &screen.display));
    // With no window manager, the window is at the screen's corner, and nothing gives it the keyboard.
    eventually("the window has the keyboard", || same(screen.xdotool("search --name ^game$ windowfocus --sync"), true));
    let is_red_in_the_middle = || matches!(screen.capture().at([480, 270]), [150..=255, 0..100, 0..100]);
    assert!(!is_red_in_the_middle());

    for (words, said) in [("key w", "forward"), ("key e", "waved"), ("mousemove 720 135 click 1", "clicked at 0.5 0.5")]
    {
        assert!(screen.xdotool(words));
        eventually(said, || Some(playing.stderr()).filter(|all| !all.contains(said)).map_or(Ok(()), Err));
    }
    eventually("the sign is drawn in its new place", || same(is_red_in_the_middle(), true));
    assert!(screen.xdotool("key q"));
    assert!(playing.wait().success());
}

#[test]
fn a_sound_reaches_the_device_and_with_none_the_game_goes_on_and_says_so_once() {
    if !(has_tools(&["Xvfb"]) && has_graphics()) {
        return;
    }
    let (project, screen) = (yard(), Screen::start());
    project
        .json(&["import", &project.file_beside("Buzz.wav", include_bytes!("../../../examples/sound/Assets/Buzz.wav"))]);
    let body = "if world:every('buzz', 0.2) then world:play_sound('Buzz') end if world:after('late', 2) then print('still here') end";
    project.apply(&[behavior("Buzz", HERO, body)]);
    let play_through = |device: &str| {
        let settings = project.file_beside("alsa.conf", device.as_bytes());
        let playing = Process::start_group(
            project.command(&["play"]).env("DISPLAY", &screen.display).env("ALSA_CONFIG_PATH", settings),
        );
        playing.wait_for_log("still here");
        playing
    };
    assert_eq!(play_through("").stderr().matches("no audio device").count(), 1);

    // This device takes samples as fast as they come, so a pipe keeps only those that are not silence.
    let heard = project.person.path("heard");
    let pipe = format!("|tr -d '\\\\000' > {}", heard.display());
    let playing =
        play_through(&format!("pcm.default {{ type file slave.pcm {{ type null }} format raw file \"{pipe}\" }}"));
    eventually("the device has samples", || same(heard.metadata().is_ok_and(|file| file.len() > 10_000), true));
    assert!(!playing.stderr().contains("no audio device"));
}

//! An exported executable, with no project and no Weft.

use std::{fs, path::Path, process::Command};

use serde_json::{Value, json};

use super::{manifest, rules};
use crate::harness::{
    Api, Person, Process, Project, Screen, checkout, eventually, has_graphics, has_tools, ops::set, same, succeeds,
    textured_model,
};

fn run(person: &Person, game: &Path) -> Command {
    let mut command = person.command(game);
    command.env("XDG_DATA_HOME", person.path("data")).env("PATH", "");
    command
}

#[test]
fn every_example_plays_its_scenario_to_the_state_that_the_editor_gives() {
    let examples =
        [("island-hop", "Win"), ("animation", "Wave"), ("sound", "Ring"), ("menus", "Start"), ("guard", "Chase")];
    for (name, scenario) in examples {
        let project = checkout(name);
        let (expected, game, person) = (project.json(&["test", scenario]), project.export("game"), &project.person);
        fs::rename(project.root.join(format!("Tests/{scenario}.json")), person.path("play.json")).unwrap();
        fs::remove_dir_all(&project.root).unwrap();
        assert!(succeeds(run(person, &game).args(["--scenario", "play.json", "--report", "report.json"])), "{name}");
        let report: Value = serde_json::from_slice(&fs::read(person.path("report.json")).unwrap()).unwrap();
        assert_eq!(report["stateHash"], expected["stateHash"], "{name}");
    }
}

#[test]
fn it_draws_in_its_own_shape_takes_keys_and_opens_no_network_socket() {
    if !(has_tools(&["Xvfb", "xwd", "xdotool"]) && has_graphics()) {
        return;
    }
    let project = checkout("island-hop");
    project.apply(&[set(
        "/World",
        "Export",
        json!({ "title": "Hop: 島", "width": 400, "height": 400, "aspect": "keep" }),
    )]);
    let (game, screen) = (project.export("out"), Screen::start());
    assert_eq!(game.file_name().unwrap(), "Hop-島");
    fs::remove_dir_all(&project.root).unwrap();

    let playing = Process::start(run(&project.person, &game).env("DISPLAY", &screen.display));
    eventually("the window is there", || {
        same(screen.xdotool("search --name ^Hop windowsize --sync 800 400 windowfocus"), true)
    });
    let is_hero = |[red, green, blue]: [u8; 3]| red > 200 && green < 150 && blue < 150;
    let is_lit = |x| screen.capture().at([x, 20]) != [0; 3];
    eventually("the game is in the middle", || same([190, 210, 590, 610].map(is_lit), [false, true, true, false]));
    let before = screen.capture();
    assert!(!before.find(is_hero).is_empty());
    assert!(screen.xdotool("keydown d"));
    eventually("the view follows the hero", || {
        let moved = screen
            .capture()
            .pixels
            .iter()
            .zip(&before.pixels)
            .filter(|(now, then)| now[1].abs_diff(then[1]) > 30)
            .count();
        same(moved > 20_000, true)
    });

    let own = fs::read_dir(format!("/proc/{}/fd", playing.id()))
        .unwrap()
        .filter_map(|fd| fs::read_link(fd.ok()?.path()).ok());
    let own = Vec::from_iter(own.filter_map(|it| Some(it.to_str()?.strip_prefix("socket:[")?.replace(']', ""))));
    let network = String::from_iter(
        ["tcp", "tcp6", "udp", "udp6"].map(|it| fs::read_to_string(format!("/proc/net/{it}")).unwrap_or_default()),
    );
    let inodes = Vec::from_iter(network.lines().filter_map(|line| line.split_whitespace().nth(9)));
    assert!(!own.is_empty() && own.iter().all(|socket| !inodes.contains(&socket.as_str())));
}

#[test]
fn the_editor_previews_it_and_with_its_content_lost_it_says_so_in_a_window() {
    if !(has_tools(&["Xvfb", "xwd", "xdotool"]) && has_graphics()) {
        return;
    }
    let (project, screen) = (Project::empty(), Screen::start());
    project.apply(&[rules("print('the preview runs') world:quit()")]);
    let game = project.export("out");
    let mut serving = Process::start_group(project.command(&["serve"]).env("DISPLAY", &screen.display));
    let api = Api::of(&mut serving);
    let asked = json!({ "entry": game, "open": false });
    assert_eq!(api.post("commands/previewExport", &[("Authorization", &api.authorization())], &asked).unwrap().0, 200);
    serving.wait_for_log("the preview runs");

    fs::remove_dir_all(game.with_file_name("content")).unwrap();
    let mut playing = Process::start(run(&project.person, &game).env("DISPLAY", &screen.display));
    eventually("the window is there", || same(screen.xdotool("search --name cannot.start windowfocus --sync"), true));
    eventually("it has words", || {
        same(screen.capture().find(|pixel| pixel.iter().all(|&it| it > 180)).len() > 500, true)
    });
    eventually("Close closes it", || same(screen.xdotool("key Down Return") && playing.is_running(), false));
    assert_eq!(playing.wait().code(), Some(1));
}

#[test]
fn its_saved_game_lasts_from_run_to_run_and_a_damaged_one_is_set_aside() {
    let project = Project::empty();
    project.apply(&[rules(
        "world:save_set('runs', world:save_get('runs', 0) + 1)
        print('run', world:save_get('runs'), world:bus_volume('music'), world:binding('jump')[1])
        world:set_bus_volume('music', 0.5) world:rebind('jump', { 'j' }) world:quit()",
    )]);
    let (game, person) = (project.export("out"), &project.person);
    let play = || String::from_utf8(run(person, &game).arg("--headless").output().unwrap().stderr).unwrap();
    assert!(play().contains("run\t1\t1.0\tspace"));
    assert!(play().contains("run\t2\t0.5\tj"));

    let file = person.path("data/weft-games").join(manifest(&game)["id"].as_str().unwrap()).join("saved.json");
    fs::write(&file, "{\"format\": 1, \"val").unwrap();
    let said = play();
    assert!(said.contains("the saved game is damaged") && said.contains("run\t1\t"), "{said}");
    assert_eq!(fs::read_to_string(file.with_extension("1.json")).unwrap(), "{\"format\": 1, \"val");
}

#[test]
fn damaged_missing_or_newer_content_is_named() {
    let project = Project::empty();
    project.json(&["import", &project.file_beside("P.glb", &textured_model()), "--at", "/World/Poster"]);
    let game = project.export("out");
    let complaint = || {
        let output = run(&project.person, &game).arg("--headless").output().unwrap();
        assert_eq!(output.status.code(), Some(1));
        String::from_utf8(output.stderr).unwrap()
    };
    let (listed, list) = (manifest(&game), game.with_file_name("content/manifest.json"));
    let hash = listed["assets"].as_object().unwrap().values().next().unwrap()["hash"].as_str().unwrap();
    let model = game.with_file_name(format!("content/{hash:.20}.bin"));
    fs::write(&model, "other").unwrap();
    assert!(complaint().contains("which holds Assets/P.glb, is not as it was exported"));
    fs::remove_file(model).unwrap();
    assert!(complaint().contains("which holds Assets/P.glb, cannot be read"));
    fs::write(&list, r#"{"format": 99}"#).unwrap();
    assert!(complaint().contains("needs a newer player"));
    fs::remove_file(list).unwrap();
    assert!(complaint().contains("manifest.json cannot be read"));
}

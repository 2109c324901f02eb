//! `weft-player` by itself.

use serde_json::{Value, json};

use super::rules;
use crate::harness::{
    Person, Process, Project, Screen, eventually, executable, has_graphics, has_tools, json_of, list, ops::add, same,
};

fn has(project: &Project, name: &str) -> Result<bool, String> {
    let world = json_of(&project.run(&["runtime", "query"]))?;
    Ok(world["loading"] == 0 && list(&world["entities"]).iter().any(|entity| entity["name"] == name))
}

#[test]
fn it_stays_at_a_version_and_is_moved_between_workspaces_with_its_assets() {
    let project = Project::empty();
    project.import_poster();
    project.apply(&[add("/World/Early")]);
    project.json(&["history", "name", "Beta"]);
    project.apply(&[add("/World/Late")]);
    let _serving = project.serve();
    let _playing = Process::start_group(&mut project.command(&["play", "--headless", "--at", "beta"]));
    eventually("it plays the version", || same(has(&project, "Early")?, true));
    project.apply(&[add("/World/Later")]);
    assert_eq!([has(&project, "Late"), has(&project, "Later")], [Ok(false), Ok(false)]);

    project.json(&["workspace", "new", "Idea"]);
    project.json(&[
        "-w",
        "Idea",
        "apply",
        &project.file_beside("add.json", json!({ "ops": [add("/World/Idea")] }).to_string().as_bytes()),
    ]);
    let moved: Value = project.json(&["runtime", "switch", "Idea"]);
    assert!(moved["loading"] == 0 && moved["tick"].as_u64().unwrap() > 0, "{moved}");
    assert_eq!([has(&project, "Later"), has(&project, "Idea")], [Ok(true), Ok(true)]);
    assert!(!project.run(&["runtime", "switch", "Nowhere"]).status.success());
    project.json(&["runtime", "switch", "main"]);
    assert_eq!(has(&project, "Idea"), Ok(false));
}

#[test]
fn with_no_invite_it_opens_its_last_project() {
    let (project, tester) = (Project::empty(), Person::new());
    project.apply(&[rules("print('hello') world:quit()")]);
    let _serving = project.serve();
    let play = |invite: &[String]| {
        String::from_utf8(
            tester.command(executable("weft-player")).arg("--headless").args(invite).output().unwrap().stderr,
        )
        .unwrap()
    };
    assert!(play(&[]).contains("give an invite"));
    assert!(play(&[project.invite("player")]).contains("hello"));
    assert!(play(&[]).contains("hello"));
}

#[test]
fn with_no_last_project_it_offers_those_of_this_machine_and_f2_turns_to_the_next_workspace() {
    if !(has_tools(&["Xvfb", "xwd", "xdotool"]) && has_graphics()) {
        return;
    }
    let (project, screen) = (Project::empty(), Screen::start());
    project.json(&["workspace", "new", "Idea"]);
    project.json(&["workspace", "switch", "main"]);
    let _serving = project.serve();
    let playing =
        Process::start_group(project.person.command(executable("weft-player")).env("DISPLAY", &screen.display));
    eventually("the game is there", || {
        // The first press gives the button the focus.
        screen.xdotool("search --name Choose windowfocus key Return");
        same(screen.xdotool("search --onlyvisible --name ^game$"), true)
    });
    eventually("it has drawn", || same(screen.capture().at([20, 20]) != [0; 3], true));
    // A busy game hears of the focus only once the key is down, and must still count one press.
    playing.signal_group("STOP");
    assert!(screen.xdotool("search --name ^game$ windowfocus --sync keydown F2"));
    playing.signal_group("CONT");
    eventually("it has moved", || same(screen.xdotool("search --name ^game:"), true));
    assert!(screen.xdotool("keyup F2"));
    // The editor hears the answer to this after every press.
    project.json(&["runtime", "query"]);
    assert_eq!(project.json(&["runtime", "list"])["runtimes"][0]["workspace"], "Idea");
    assert!(screen.xdotool("search --name ^game:.Idea$"));
}

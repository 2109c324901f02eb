//! Each page's commands, typed into a shell in a project that has what they name.

use std::{env, fs, process::Command};

use serde_json::json;

use super::samples;
use crate::harness::{ops::*, *};

impl Project {
    fn shell(&self, script: &str) -> Command {
        let path = format!("{}:{}", executable("weft").parent().unwrap().display(), env::var("PATH").unwrap());
        let mut command = self.person.command("bash");
        command.args(["-e", "-c", script]).env("PATH", path).current_dir(&self.root);
        command
    }

    /// Returns what it printed.
    #[track_caller]
    fn enter(&self, script: &str) -> String {
        let output = feed(&mut self.shell(script), b"");
        assert!(output.status.success(), "{script}\n{}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    }
}

fn commands(page: &str) -> String {
    samples(page, "sh").concat()
}

/// Those of the page's first sample.
fn lines<const COUNT: usize>(page: &str) -> [String; COUNT] {
    Vec::from_iter(samples(page, "sh")[0].lines().map(str::to_owned)).try_into().unwrap()
}

#[test]
fn getting_started_makes_a_game() {
    let person = Person::new();
    let anywhere = Project { root: person.path(""), person };
    anywhere.enter(&commands("getting-started"));
    assert!(anywhere.root.join("Marbles-game/Marbles").is_file());
}

#[test]
fn assets_imports_and_replaces() {
    let project = Project::empty();
    let files = [
        ("Fox.glb", textured_model()),
        ("Fox-2.glb", mirrored_model()),
        ("Bark.png", example_file("menus/Assets/Star.png")),
    ];
    files.iter().for_each(|(name, bytes)| fs::write(project.root.join(name), bytes).unwrap());
    assert!(project.enter(&commands("assets")).contains("CC-BY-4.0"));
    assert!(fs::read(project.root.join("Assets/Cast/Fox.glb")).unwrap() == mirrored_model());
}

#[test]
fn building_levels_paints_and_erases() {
    let project = Project::empty();
    project.apply(&[
        add_with("/World/Grass", json!({ "RenderShape": {} })),
        make_prefab("/World/Grass"),
        add("/World/Ground"),
    ]);
    project.enter(&commands("building-levels"));
    assert_eq!(project.entity("/World/Ground")["triangles"], 99 * 12);
}

/// The player starts paused and is stepped, so that the tick which the page names is recorded on any machine.
#[test]
fn debugging_rewinds_and_shares_a_moment() {
    let (project, [_, record, rest @ ..]) = (Project::empty(), lines::<5>("debugging"));
    project.apply(&[add("/World/Crate")]);
    let _serving = project.serve();
    let player = project.start_paused_player();
    project.wait_for_player(&player);
    project.enter(&record);
    project.json(&["runtime", "step", "300"]);
    assert!(project.enter(&rest.join("\n")).contains("weft://"));
    assert_eq!(project.query(&player).unwrap()["tick"], 240);
}

#[test]
fn exporting_makes_each_kind() {
    if !is_there("the web player, from ./dev web", executable("weft").with_file_name("players/web").is_dir()) {
        return;
    }
    let project = checkout("island-hop");
    let players = project.person.path(concat!("home/players/", env!("CARGO_PKG_VERSION"), "/windows-x86_64"));
    fs::create_dir_all(&players).unwrap();
    fs::write(players.join("weft-player.exe"), "MZ").unwrap();
    project.enter(&commands("exporting"));
    for made in ["Hop/content/manifest.json", "Hop.zip", "site/index.html"] {
        assert!(project.person.path(made).is_file(), "{made}");
    }
}

/// Its second sample needs a bucket, which `sharing` tries.
#[test]
fn relay_invites_and_starts_one() {
    let (project, [invite, start]) = (Project::empty(), lines("relay"));
    let _serving = project.serve();
    let said = project.enter(&invite);
    let ticket = said.split_whitespace().max_by_key(|word| word.len()).unwrap();
    let start = start.replace("/var/lib", "..").replace("TICKET", ticket);
    let _relay = Process::start_group(&mut project.shell(&start));
    eventually("the relay is linked", || same(list(&project.status()["peers"]).len(), 1));
}

#[test]
fn rendering_traces_a_still() {
    let project = Project::lit();
    project.enter(&commands("rendering").replace("1920x1080", "16x9"));
    assert_eq!(Picture::decode(&fs::read(project.root.join("still.png")).unwrap()).pixels.len(), 16 * 9);
}

#[test]
fn rooms_starts_a_dedicated_host() {
    let project = checkout("two-keys");
    let game = project.export("out");
    fs::rename(&game, game.with_file_name("Game")).unwrap();
    let mut host = Process::start_group(project.shell(&commands("rooms")).current_dir(game.parent().unwrap()));
    assert!(host.first_line().starts_with("weftroom"));
}

#[test]
fn scenarios_runs_and_reports() {
    let project = checkout("island-hop");
    project.enter(&commands("scenarios"));
    assert!(project.read("win.json").contains("stateHash") && project.read("win.xml").contains("<testcase"));
}

#[test]
fn scripting_attaches_its_script_and_plays() {
    if !(has_tools(&["Xvfb"]) && has_graphics()) {
        return;
    }
    let (project, screen) = (Project::empty(), Screen::start());
    project.apply(&[add("/World/Coin")]);
    project.save("Scripts/Coin.lua", &samples("scripting", "lua")[0]);
    let _serving = project.serve();
    let _playing = Process::start_group(project.shell(&commands("scripting")).env("DISPLAY", &screen.display));
    eventually("the coin spins", || {
        let found = json_of(&project.run(&["runtime", "query", "/World/Coin"]))?;
        same(numbers(&found["entities"][0]["components"]["Transform"]["rotation"]) != [0.0; 3], true)
    });
}

#[test]
fn working_together_takes_a_workspace_through_review() {
    let (project, [new, rest @ ..]) = (Project::empty(), lines::<5>("working-together"));
    project.enter(&new);
    project.apply(&[add("/World/Lamp")]);
    assert!(project.enter(&rest.join("\n")).contains("Lamp"));
    project.json(&["workspace", "switch", "main"]);
    assert!(project.has("/World/Lamp"));
}

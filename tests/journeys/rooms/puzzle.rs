//! `examples/two-keys`, as an exported game in three processes.

use serde_json::{Value, json};

use super::Bot;
use crate::harness::{Api, Process, Screen, checkout, eventually, has_graphics, has_tools, list, text};

const VAULT: &str = "Scenes/Vault.usda";

fn height(view: &Value) -> f64 {
    view["position"][1].as_f64().unwrap()
}

#[test]
fn two_players_solve_it_although_their_host_is_killed_midway() {
    let project = checkout("two-keys");
    assert_eq!(project.json(&["test"])["passed"], true);
    let (game, person) = (project.export("out"), &project.person);
    let open = || Process::start(person.command(&game).args(["--host", "--headless", "--keep", "room"]));
    let mut host = open();
    let ticket = host.first_line();
    let [mut ada, mut ben] = ["Ada", "Ben"].map(|name| {
        let mut player = person.command(&game);
        player.args(["--join", &ticket]);
        Bot::join(player, name)
    });

    ada.walk(&[[-5.0, 5.0]]);
    ada.walk_until([-5.0, -4.0], |view| view["state"]["powered"] == true);
    ada.walk(&[[-1.0, -0.8]]);
    ben.walk(&[[5.0, -4.0]]);
    ada.interact();
    ben.wait_for("the lift has carried Ben up", |view| height(view) > 3.85);
    ben.walk(&[[5.0, -7.0], [1.5, -7.0]]);

    host.kill();
    for bot in [&mut ada, &mut ben] {
        bot.wait_for("the link is lost", |view| view["scene"].is_null());
    }
    let mut host = open();
    assert_eq!(host.first_line(), ticket);
    let [back, _] = [&mut ben, &mut ada].map(|bot| bot.wait_for("it is back", |view| !view["scene"].is_null()));
    assert!(height(&back) > 3.85 && back["state"] == json!({ "lift_up": true, "powered": true }), "{back}");

    ben.interact();
    eventually("the lift is down", || {
        let lift = ada.order(&json!({ "find": ["/World/Lift"] }))["found"]["/World/Lift"][1].as_f64().unwrap();
        if lift < 0.0 { Ok(()) } else { Err(format!("it is at {lift}")) }
    });
    ada.walk(&[[2.0, 0.0], [5.0, -1.0], [5.0, -4.0]]);
    ben.interact();
    ben.walk(&[[5.0, -8.0]]);
    ben.walk_until([5.0, -11.5], |view| view["scene"] == VAULT);
    let alone = ada.wait_for("the lift has carried Ada up", |view| height(view) > 3.85);
    assert_eq!((&alone["scene"], &ben.order(&json!({}))["scene"]), (&json!("Scenes/Main.usda"), &json!(VAULT)));
    ben.walk_until([0.0, -3.0], |view| view["ownState"]["caught"] == 1);
    ben.wait_for("the guard has sent Ben back", |view| view["position"][2].as_f64() > Some(5.0));
    ben.walk(&[[-7.0, 3.2]]);

    ada.walk_until([5.0, -11.5], |view| view["scene"] == VAULT);
    assert_eq!(ada.order(&json!({}))["ownState"], json!({}));
    ada.walk(&[[7.5, 4.0], [7.5, -7.5], [1.2, -7.5]]);
    ben.interact();
    ada.wait_for("the guard has gone to look", |view| view["state"]["unguarded"] == true);
    ada.interact();
    for bot in [&mut ada, &mut ben] {
        bot.wait_for("they have won", |view| view["state"]["won"] == true);
    }
    host.stop();
    assert!(!host.stderr().contains("error"), "{}", host.stderr());
}

#[test]
fn the_editor_opens_windows_that_host_and_join_it() {
    if !(has_tools(&["Xvfb"]) && has_graphics()) {
        return;
    }
    let (project, screen) = (checkout("two-keys"), Screen::start());
    let mut serving = Process::start_group(project.command(&["serve"]).env("DISPLAY", &screen.display));
    let play = |api: Api, ticket: &Value| {
        let asked = json!({ "ticket": ticket });
        api.post("commands/playTogether", &[("Authorization", &api.authorization())], &asked).unwrap().1["ticket"]
            .take()
    };
    let ticket = play(Api::of(&mut serving), &Value::Null);
    let teammate = project.teammate();
    let mut following = Process::start_group(teammate.command(&["serve"]).env("DISPLAY", &screen.display));
    assert_eq!(play(Api::of(&mut following), &ticket), ticket);
    let mut watcher = Bot::join(project.command(&["room", "join", &text(&ticket)]), "Watcher");
    watcher.wait_for("both windows have a character", |view| list(&view["characters"]).len() == 3);
}

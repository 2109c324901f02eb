//! `weft://` links.

use serde_json::json;

use crate::harness::{ops::*, *};

#[test]
fn links_lead_to_a_teammates_copy_after_everything_is_renamed() {
    let a = Project::empty();
    let _serving = a.serve();
    a.json(&["scene", "new", "Cave"]);
    a.apply_to("Cave", &[add("/World/Crate")]);
    a.json(&["workspace", "new", "idea"]);
    let comment = text(&a.json(&["comment", "add", "--on", "/World", "Too dark"])["id"]);
    let link = |arguments: &[&str]| text(&a.json(&[&["link"], arguments].concat())["link"]);
    let [entity, to_comment, review] = [
        link(&["-w", "main", "--scene", "Cave", "/World/Crate"]),
        link(&["--comment", &comment]),
        link(&["--review", "idea"]),
    ];
    a.json(&["workspace", "switch", "main"]);
    a.apply_to("Cave", &[rename("/World/Crate", "Box")]);
    a.json(&["scene", "rename", "Cave", "Mine"]);

    // Outside any project, and as a chat program may pass it on.
    let b = a.teammate();
    let open = |link: &str| b.person.run(&["open", "--show", &format!("<{}>", link.to_uppercase())]);
    let found = json_of(&open(&entity)).unwrap();
    assert_eq!(
        json!([found["workspace"], found["file"], found["path"]]),
        json!(["main", "Scenes/Mine.usda", "/World/Box"])
    );
    assert_eq!(json_of(&open(&to_comment)).unwrap()["comment"], comment);
    assert_eq!(json_of(&open(&review)).unwrap()["review"], "idea");

    let _player = Process::start_group(b.person.command(executable("weft-player")).args([&entity, "--headless"]));
    eventually("the player runs the linked scene", || json_of(&b.run(&["runtime", "query", "/World/Box"])));

    assert_error(&Person::new().run(&["open", "--show", &entity]), "not_found", &["ask for an invite"]);
    assert_error(&Person::new().run(&["join", &entity, "game"]), "bad_ticket", &["not a Weft invite"]);
    assert_error(&open(&entity[..20]), "invalid", &["cut short"]);
    a.apply_to("Mine", &[delete("/World/Box")]);
    assert_error(&a.run(&["open", "--show", &entity]), "not_found", &["was deleted"]);
}

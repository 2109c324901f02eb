//! Scripts, tunables and bindings from the command line.

use serde_json::{Value, json};

use crate::harness::{
    Project, assert_error, list,
    ops::{add, add_with, delete},
    text,
};

/// What a command prints for people.
#[track_caller]
fn say(project: &Project, arguments: &[&str]) -> String {
    let output = project.person.weft().arg("-C").arg(&project.root).args(arguments).output().unwrap();
    assert!(output.status.success(), "{output:?}");
    String::from_utf8(output.stdout).unwrap()
}

fn write(project: &Project, name: &str, contents: &str) {
    project.json(&["script", "write", name, &project.file_beside("draft.lua", contents.as_bytes())]);
}

#[test]
fn a_script_is_made_attached_rewritten_restored_and_deleted() {
    let project = Project::empty();
    project.apply(&[add("/World/Top")]);
    project.json(&["script", "new", "Whirl", "--example", "spin", "--attach", "/World/Top"]);
    let (example, listed) =
        (project.read("Scripts/Whirl.lua"), project.json(&["script", "list"])["scripts"][0].clone());
    assert_eq!((text(&listed["kind"]), text(&listed["users"][0]["label"])), ("behavior".into(), "/World/Top".into()));
    project.json(&["history", "name", "First"]);

    write(&project, "Whirl", "\treturn {}\r\n\r\n");
    assert_eq!(say(&project, &["script", "show", "Whirl"]), "\treturn {}\n\n");
    assert_eq!(say(&project, &["script", "show", "Whirl", "--at", "First"]), example);
    assert_error(&project.run(&["script", "delete", "Whirl"]), "refused", &["/World/Top"]);
    project.json(&["script", "delete", "Whirl", "--force"]);
    assert!(!project.root.join("Scripts/Whirl.lua").exists());
    assert_eq!(project.json(&["log", "Scripts/Whirl.lua"])["total"], 3);
    project.json(&["history", "restore", "First", "Scripts/Whirl.lua"]);
    assert_eq!(project.read("Scripts/Whirl.lua"), example);
}

#[test]
fn case_9_a_diff_prints_the_base_both_sides_and_whether_the_merged_script_compiles() {
    let project = Project::empty();
    write(&project, "Rules", "local lives = 1\nreturn { lives = lives }\n");
    project.json(&["workspace", "new", "idea"]);
    write(&project, "Rules", "local lives = 2\nreturn { lives = lives }\n");
    project.json(&["workspace", "switch", "idea"]);
    write(&project, "Rules", "local lives = = 3\nreturn { lives = lives }\n");

    let diff = say(&project, &["workspace", "diff"]);
    for words in
        ["| local lives = 1", "| local lives = 2", "| local lives = = 3", "would not compile: Scripts/Rules.lua:1: "]
    {
        assert!(diff.contains(words), "{diff}");
    }
    assert!(say(&project, &["workspace", "diff", "--take", "ours"]).contains("Scripts/Rules.lua would compile."));
    assert_error(&project.run(&["workspace", "merge"]), "conflicts", &["Scripts/Rules.lua"]);
    project.json(&["workspace", "merge", "--take", "theirs"]);
    assert_eq!(say(&project, &["-w", "main", "script", "show", "Rules"]), project.read("Scripts/Rules.lua"));
}

#[test]
fn tunables_take_their_type_from_their_value_and_bindings_go_back_to_the_usual() {
    let project = Project::empty();
    for (name, value) in [("a", "-2.5"), ("b", "true"), ("c", "[1, 2, 3]"), ("d", "two words"), ("e", "\"7\"")] {
        project.json(&["tunable", "set", name, value]);
    }
    let kinds: Vec<String> =
        list(&project.json(&["tunable", "list"])["tunables"]).iter().map(|it| text(&it["kind"])).collect();
    assert_eq!(kinds, ["number", "bool", "vector", "string", "string"]);
    assert_error(&project.run(&["tunable", "set", "c", "[1, 2"]), "invalid", &["JSON"]);
    assert_error(&project.run(&["tunable", "remove", "z"]), "not_found", &["no tunable \"z\""]);

    let jump =
        || list(&project.json(&["binding", "list"])["bindings"]).into_iter().find(|it| it["action"] == "jump").unwrap();
    let usual = jump();
    project.json(&["binding", "set", "jump", "J", "pad_north"]);
    assert_eq!(jump()["controls"], json!(["j", "pad_north"]));
    project.json(&["binding", "reset", "jump"]);
    assert_eq!(jump(), usual);
}

#[test]
fn validate_finds_broken_scripts_missing_modules_lost_entities_and_joints_that_join_nothing() {
    let project = Project::empty();
    let declared = "return weft.behavior('', { properties = { speed = { type = 'number' } } }, function() end)";
    write(&project, "Good", declared);
    write(&project, "Faulty", "local speed\nreturn speed.x");
    let properties = json!({ "speed": "fast", "goal": { "entity": "/World/Gone" } });
    project.apply(&[
        add("/World/Gone"),
        add_with("/World/A", json!({ "Script": { "module": "scripts.God" } })),
        add_with("/World/B", json!({ "Script": { "module": "scripts.Good", "properties": properties } })),
        add_with("/World/C", json!({ "RenderShape": {}, "RigidBody": {}, "Joint": { "target": "/World/Gone" } })),
        delete("/World/Gone"),
    ]);

    let output = project.run(&["validate"]);
    assert_error(&output, "invalid", &["/World/A", "did you mean \"scripts.Good\""]);
    let report: Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!(json!([report["errors"][1]["file"], report["errors"][1]["line"]]), json!(["Scripts/Faulty.lua", 2]));
    let warnings: Vec<String> =
        list(&report["warnings"]).iter().map(|it| text(&it["path"]) + " " + &text(&it["message"])).collect();
    assert_eq!(
        warnings,
        [
            "/World/B Script.properties.goal is an entity that is not in the scene",
            "/World/B Script.properties.speed is \"fast\", and its script declares a number",
            "/World/C it has a Joint whose target is not in the scene",
        ]
    );
}

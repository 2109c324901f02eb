//! What holds for every command.

use std::thread;

use serde_json::json;

use crate::harness::{Person, Project, feed, json_of, ops::add};

const WRITERS: usize = 8;

fn run_many_commands_at_once(project: &Project) {
    thread::scope(|scope| {
        for writer in 0..WRITERS {
            scope.spawn(move || {
                let path = format!("/World/Writer{writer}");
                project.apply(&[add(&path)]);
                assert!(project.has(&path));
                project.status();
            });
        }
    });
}

#[test]
fn several_commands_run_at_once_without_a_server() {
    let project = Project::empty();
    run_many_commands_at_once(&project);
    project.check_layer().unwrap();
    assert_eq!(project.entities().len(), WRITERS + 1);
}

#[test]
fn several_commands_run_at_once_through_a_server() {
    let project = Project::empty();
    let serving = project.serve();
    run_many_commands_at_once(&project);
    serving.stop();
    project.check_layer().unwrap();
    assert_eq!(project.entities().len(), WRITERS + 1);
}

#[test]
fn a_server_keeps_its_address_after_a_stop_and_after_a_kill() {
    let project = Project::empty();
    let first = project.serve();
    let address = first.api.clone();
    first.stop();

    let mut second = project.serve();
    assert_eq!(second.api, address);
    second.process.kill();
    assert_eq!(project.serve().api, address);
}

#[test]
fn flags_go_before_or_after_the_subcommand() {
    let project = Project::lit();
    let expected = project.json(&["inspect"]);
    let flags = ["--json", "-C", "game", "-w", "main", "--scene", "Scenes/Main.usda"];
    let before = project.person.weft().args(flags).arg("inspect").output().unwrap();
    let after = project.person.weft().arg("inspect").args(flags).output().unwrap();
    assert_eq!(json_of(&before).unwrap(), expected);
    assert_eq!(json_of(&after).unwrap(), expected);
}

#[test]
fn the_starter_project_is_found_from_a_folder_inside_it_and_described_in_text() {
    let person = Person::new();
    json_of(&person.run(&["new", "my game"])).unwrap();
    let output = person.weft().arg("inspect").current_dir(person.path("my game/Scenes")).output().unwrap();
    assert!(output.status.success(), "{output:?}");
    let printed = String::from_utf8(output.stdout).unwrap();
    assert!(printed.starts_with("/World ") && printed.contains("/World/Camera"), "{printed}");
}

#[test]
fn a_transaction_may_have_a_byte_order_mark_crlf_or_utf_16() {
    let project = Project::empty();
    let source = |name: &str| {
        let transaction = json!({ "ops": [add(&format!("/World/{name}"))] });
        format!("\u{feff}{transaction:#}\n").replace('\n', "\r\n")
    };
    let little_endian: Vec<u8> = source("木箱").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let big_endian: Vec<u8> = source("Größe").encode_utf16().flat_map(u16::to_be_bytes).collect();

    project.json(&["apply", &project.file_beside("utf-8.json", source("Café").as_bytes())]);
    project.json(&["apply", &project.file_beside("utf-16.json", &little_endian)]);
    json_of(&feed(&mut project.command(&["apply", "-"]), &big_endian)).unwrap();
    assert_eq!(project.paths(), ["/World", "/World/Café", "/World/木箱", "/World/Größe"]);
}

//! What goes wrong in other collaborative editors. "Apart" means with no link, and then synced.

use std::{
    fs,
    net::{Ipv4Addr, UdpSocket},
    path::Path,
    process::Command,
};

use serde_json::{Value, json};

use crate::harness::{
    Process, Project, TEXTURE_COLORS, eventually, has_graphics, is_there,
    ops::{add, add_with, crates, move_to, reparent, set},
    same, same_lists, succeeds, text, textured_model, wait_until_level,
};

#[test]
fn case_01_crossed_reparents_leave_every_entity_once_and_in_one_place() {
    let a = Project::empty();
    a.apply(&["X", "Y", "Z", "Left", "Right"].map(|name| add(&format!("/World/{name}"))));
    let serving_a = a.serve();
    let b = a.teammate();
    let _serving_b = b.serve();
    let player = b.start_player();

    serving_a.stop();
    a.apply(&[reparent("/World/X", "/World/Y"), reparent("/World/Z", "/World/Left")]);
    b.apply(&[reparent("/World/Y", "/World/X"), reparent("/World/Z", "/World/Right")]);
    let _serving_a = a.serve();
    wait_until_level(&a, &b);

    let mut names: Vec<String> = a.entities().iter().map(|entity| text(&entity["name"])).collect();
    names.sort();
    assert_eq!(names, ["Left", "Right", "World", "X", "Y", "Z"]);
    assert!(a.has("/World/Y/X") || a.has("/World/X/Y"), "{:?}", a.paths());
    assert!(a.has("/World/Left/Z") || a.has("/World/Right/Z"), "{:?}", a.paths());
    a.wait_for_layer();
    b.wait_for_layer();
    b.wait_for_player(&player);
}

#[test]
fn case_03_a_component_that_both_add_keeps_the_fields_of_both() {
    let a = Project::empty();
    a.apply(&[add("/World/Lamp")]);
    let _serving_a = a.serve();
    let b = a.teammate();

    a.apply(&[set("/World/Lamp", "Light", json!({ "intensity": 3.5 }))]);
    b.apply(&[set("/World/Lamp", "Light", json!({ "range": 4.5 }))]);
    let _serving_b = b.serve();
    wait_until_level(&a, &b);

    let lamp = a.entity("/World/Lamp");
    assert_eq!(lamp["components"]["Light"]["intensity"], 3.5);
    assert_eq!(lamp["components"]["Light"]["range"], 4.5);
}

#[test]
fn case_11_a_copied_folder_merges_with_its_original() {
    let original = Project::empty();
    let copy = Project { person: original.person.clone(), root: original.person.path("copy") };
    assert!(succeeds(Command::new("cp").arg("-R").arg(&original.root).arg(&copy.root)));
    original.apply(&[add("/World/InOriginal")]);
    copy.apply(&[add("/World/InCopy")]);

    let _serving = [original.serve(), copy.serve()];
    wait_until_level(&original, &copy);
    assert!(copy.has("/World/InOriginal") && copy.has("/World/InCopy"), "{:?}", copy.paths());
}

#[test]
fn case_12_a_small_edit_arrives_after_a_paste_of_5000_entities() {
    let a = Project::empty();
    let _serving_a = a.serve();
    let b = a.teammate();
    let _serving_b = b.serve();
    let player = b.start_player();

    a.apply(&crates(5000));
    a.apply(&[move_to("/World/Crate4999", [1.0, 2.0, 3.0])]);
    wait_until_level(&a, &b);
    assert_eq!(b.entities().len(), 5001);
    assert_eq!(b.position("/World/Crate4999"), [1.0, 2.0, 3.0]);
    b.wait_for_player(&player);
}

#[test]
fn case_13_edits_made_after_an_unnoticed_loss_of_the_link_survive_a_kill_and_sync() {
    let a = Project::empty();
    let mut serving_a = a.serve();
    let b = a.teammate();
    let mut serving_b = b.serve();
    let state = || text(&a.status()["state"]);
    eventually("A is synced", || {
        same(b.status()["state"].as_str(), Some("synced"))?;
        same(state(), "synced")
    });

    // A stopped process closes nothing, like a laptop whose lid was shut.
    serving_b.process.signal("STOP");
    a.apply(&[add("/World/Unnoticed")]);
    assert_ne!(state(), "synced", "B cannot have this edit");
    eventually("A notices that B is gone", || {
        let seen = state();
        assert_ne!(seen, "synced", "B cannot have this edit");
        same(seen, "offline")
    });
    a.apply(&[add("/World/Noticed")]);
    serving_a.process.kill();

    let _serving_a = a.serve();
    assert_eq!(a.paths(), ["/World", "/World/Unnoticed", "/World/Noticed"]);
    a.wait_for_state("offline");
    serving_b.process.signal("CONT");
    eventually("A is synced again", || same(state(), "synced"));
    assert_eq!(b.revision(), a.revision());
    assert_eq!(b.paths(), a.paths());
}

#[test]
fn case_16_opening_and_closing_changes_nothing_and_the_files_match() {
    let a = Project::lit();
    a.import_poster();
    let (revision, files) = (a.revision(), a.visible_files());
    let serving = a.serve();
    let b = a.teammate();
    serving.stop();

    for _ in 0..2 {
        let (serving_a, serving_b) = (a.serve(), b.serve());
        eventually("the two have met", || same(b.status()["state"].as_str(), Some("synced")));
        wait_until_level(&a, &b);
        serving_a.stop();
        serving_b.stop();
        for project in [&a, &b] {
            assert_eq!(project.visible_files(), files);
            assert_eq!(project.revision(), revision);
        }
    }
}

#[test]
fn case_17_a_model_whose_bytes_are_late_is_a_stand_in_and_causes_no_change() {
    if !has_graphics() {
        return;
    }
    let a = Project::lit();
    let _serving_a = a.serve();
    let b = a.teammate();
    let without_model = b.render();

    let revision = text(&a.import_poster()["revision"]);
    let (originals, aside) = (a.root.join(".weft/originals"), a.person.path("originals"));
    fs::rename(&originals, &aside).unwrap();
    let _serving_b = b.serve();
    eventually("B has the change", || same(&b.revision(), &revision));
    let player = b.start_player();

    let with_stand_in = b.render();
    assert!(with_stand_in != without_model, "nothing stands in for the model");
    assert!(with_stand_in.texture_colors().is_empty());
    assert_eq!(b.status()["missingFiles"], 1);
    assert!(text(&b.json(&["inspect"])["warnings"][0]).contains("Poster.glb"));
    assert_eq!(b.query(&player).unwrap()["loading"], 1);
    assert_eq!(b.revision(), revision);

    fs::rename(&aside, &originals).unwrap();
    wait_until_level(&a, &b);
    b.wait_for_player(&player);
    assert_eq!(b.render().texture_colors(), TEXTURE_COLORS);
    let visible = b.root.join("Assets/Poster.glb");
    eventually("the model shows in B's folder", || same(fs::read(&visible).ok(), Some(textured_model())));
    assert_eq!(b.revision(), revision);
}

/// The port on which a process talks to its peers.
fn udp_port(process: &Process) -> u16 {
    let descriptors = fs::read_dir(format!("/proc/{}/fd", process.id())).unwrap();
    let open: Vec<_> = descriptors.filter_map(|entry| fs::read_link(entry.ok()?.path()).ok()).collect();
    // The table can skip a row when another socket closes during the read.
    eventually("the process has a UDP port", || {
        let table = fs::read_to_string("/proc/net/udp").unwrap();
        let port = table.lines().skip(1).find_map(|line| {
            let columns: Vec<&str> = line.split_whitespace().collect();
            let (socket, (_, port)) = (format!("socket:[{}]", columns[9]), columns[1].split_once(':')?);
            u16::from_str_radix(port, 16).ok().filter(|_| open.iter().any(|file| file == Path::new(&socket)))
        });
        port.ok_or_else(|| format!("it has only {open:?}"))
    })
}

#[test]
fn case_20_the_link_returns_when_a_peer_comes_back_on_another_port() {
    if !is_there("/proc/net/udp", Path::new("/proc/net/udp").exists()) {
        return;
    }
    let a = Project::empty();
    let serving_a = a.serve();
    let b = a.teammate();
    let serving_b = b.serve();
    eventually("the two have met", || same(b.status()["state"].as_str(), Some("synced")));

    // First the inviter moves, and then the one who joined.
    let mut moved = Vec::new();
    for (serving, mover, stayer) in [(serving_a, &a, &b), (serving_b, &b, &a)] {
        let old_port = udp_port(&serving.process);
        serving.stop();
        let occupant = eventually("the old port is free", || {
            UdpSocket::bind((Ipv4Addr::LOCALHOST, old_port)).map_err(|error| error.to_string())
        });
        let paths = ["Mover", "Stayer"].map(|name| format!("/World/{name}{}", moved.len()));
        mover.apply(&[add(&paths[0])]);
        stayer.apply(&[add(&paths[1])]);

        let serving = mover.serve();
        assert_ne!(udp_port(&serving.process), old_port);
        wait_until_level(mover, stayer);
        assert!(paths.iter().all(|path| mover.has(path)), "{:?}", mover.paths());
        moved.push((serving, occupant));
    }
}

/// Values other than the default that a field's JSON Schema allows. `named` is for a field that refers to something.
fn other_values(field: &Value, named: &Value) -> Vec<Value> {
    let number = |schema: &Value, step: f64| json!(schema["minimum"].as_f64().unwrap_or(0.0).max(0.0) + step);
    if let Some(options) = field["enum"].as_array() {
        return options.iter().filter(|&option| *option != field["default"]).cloned().collect();
    }
    match field["type"].as_str() {
        Some("boolean") => vec![json!(field["default"] == false)],
        Some("number") => vec![number(field, 0.375)],
        Some("array") if field["items"]["type"] == "object" => {
            vec![json!([{ "time": 1, "value": 2, "easing": "step" }])]
        }
        Some("array") => vec![json!([0.125, 0.25, 0.375].map(|step| number(&field["items"], step)))],
        Some("string") if field["pattern"].is_null() => vec![json!("Some \"text\"")],
        Some("object") => vec![json!({ "speed": 0.375 })],
        _ if !named.is_null() => vec![named.clone()],
        _ => panic!("this journey needs a value for a new kind of field: {field}"),
    }
}

#[test]
fn case_22_a_player_patched_through_every_field_equals_a_fresh_one() {
    const SUBJECT: &str = "/World/Subject";
    const PANORAMA: &[u8] = b"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 1 +X 1\n\x80\x80\x80\x80";
    let project = Project::empty();
    let model = project.import_poster()["asset"].clone();
    let image = project.json(&["import", &project.file_beside("Sky.hdr", PANORAMA)])["asset"].clone();
    project.json(&["material", "new", "Paint"]);
    let material = project.json(&["asset", "show", "Paint"])["asset"]["id"].clone();
    let child = add_with("/World/Subject/Child", json!({ "Transform": { "translation": [1, 2, 3] } }));
    let script = json!({ "op": "script", "module": "scripts.Idle", "contents": "return { update = function() end }" });
    project.apply(&[add(SUBJECT), child, script]);
    let target = project.entity("/World/Poster")["id"].clone();
    let import = |name, contents| project.json(&["import", &project.file_beside(name, contents)])["asset"].clone();
    let sound = import("Click.wav", include_bytes!("../../examples/menus/Assets/Click.wav"));
    let named = json!({
        "asset": model, "image": image, "texture": image, "icon": image, "material": material, "target": target, "sound": sound,
        "font": import("Mono.ttf", dejavu::sans_mono::regular()), "module": "scripts.Idle",
    });
    let _serving = project.serve();
    let patched = project.start_paused_player();

    let schema = project.json(&["schema"]);
    let components = schema["components"].as_object().unwrap();
    assert!(components.len() >= 6, "{schema}");
    for (component, description) in components {
        for (name, field) in description["properties"].as_object().unwrap() {
            let is_sound = component == "AudioSource" && name == "asset";
            for value in other_values(field, if is_sound { &sound } else { &named[name] }) {
                project.apply(&[set(SUBJECT, component, json!({ name: value }))]);
                assert_eq!(project.entity(SUBJECT)["components"][component][name], value, "{component}.{name}");
                project.wait_for_player(&patched);
            }
        }
    }

    let fresh = project.start_paused_player();
    project.wait_for_player(&fresh);
    let [one, other] = [&patched, &fresh].map(|player| project.query(player).unwrap());
    same_lists(one["entities"].as_array().unwrap(), other["entities"].as_array().unwrap()).unwrap();

    // The way back is made of patches too.
    for component in components.keys() {
        let ops: &[&str] = if component == "Transform" { &["clear"] } else { &["clear", "remove"] };
        for op in ops {
            project.apply(&[json!({ "op": op, "entity": SUBJECT, "component": component })]);
            project.wait_for_player(&patched);
        }
    }
    assert_eq!(project.entity(SUBJECT)["components"], project.entity("/World")["components"]);
}

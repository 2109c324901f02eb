//! Assets that are added, moved and deleted, in Weft or under `Assets/`.

use std::fs;

use serde_json::{Value, json};

use super::{
    models::{BLUE, RED, paint},
    problems, wait_for_problem,
};
use crate::harness::{
    Person, Project, assert_close, eventually, list,
    ops::{add_with, move_to, set},
    robot_files, same, text, textured_model, wait_until_level,
};

pub(super) fn assets(project: &Project) -> Vec<Value> {
    let mut assets = list(&project.json(&["asset", "list"])["assets"]);
    assets.sort_by_key(|asset| text(&asset["path"]));
    assets
}

/// `op` holds all but its name.
pub(super) fn asset_op(mut op: Value) -> Value {
    op["op"] = json!("asset");
    op
}

pub(super) fn put(project: &Project, file: &str, bytes: &[u8]) {
    let path = project.root.join(file);
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, bytes).unwrap();
}

fn paths(project: &Project) -> Vec<String> {
    assets(project).iter().map(|asset| text(&asset["path"])).collect()
}

fn files(project: &Project) -> Vec<String> {
    let files = project.visible_files().into_keys().map(|file| file.to_str().unwrap().replace('\\', "/"));
    files.filter_map(|file| Some(file.strip_prefix("Assets/")?.to_owned())).collect()
}

fn put_robot(project: &Project, folder: &str) {
    robot_files().iter().for_each(|(name, bytes)| put(project, &format!("{folder}/{name}"), bytes));
}

#[test]
fn files_follow_a_rename_a_move_and_a_delete_and_an_unknown_file_stays() {
    let project = Project::empty();
    project.import_poster();
    project.import_robot();
    project.apply(&[
        asset_op(json!({ "action": "set", "asset": "Poster", "component": "Credit", "data": { "author": "Ada" } })),
        asset_op(json!({ "action": "rename", "asset": "Poster", "name": "Sign" })),
        asset_op(json!({ "action": "move", "asset": "Sign", "folder": "Props/Flat" })),
        asset_op(json!({ "action": "move", "asset": "Robot", "folder": "Cast" })),
    ]);
    let robot = ["Cast/Robot/Robot.bin", "Cast/Robot/Robot.gltf", "Cast/Robot/Robot.gltf.usda"];
    let sign = ["", ".textures/0.png", ".usda", ".weft"].map(|ending| format!("Props/Flat/Sign.glb{ending}"));
    assert_eq!(files(&project), [robot.map(str::to_owned).as_slice(), &sign].concat());
    assert_eq!(project.read(&format!("Assets/{}", sign[3])), "{\n  \"Credit\": {\n    \"author\": \"Ada\"\n  }\n}\n");
    assert!(!project.root.join("Assets/Robot").exists());

    put(&project, "Assets/Props/notes.txt", b"mine");
    project.apply(&["Sign", "Robot"].map(|name| asset_op(json!({ "action": "delete", "asset": name, "force": true }))));
    assert_eq!((files(&project), paths(&project)), (vec!["Props/notes.txt".to_owned()], vec![]));
    assert!(!project.root.join("Assets/Cast").exists() && !project.root.join("Assets/Props/Flat").exists());
}

#[test]
fn what_is_put_under_assets_becomes_an_asset_in_its_folder_and_undoes() {
    let project = Project::empty();
    put(&project, "Assets/Props/Poster.glb", &textured_model());
    put(&project, "Assets/Props/Poster.glb.weft", br#"{ "Credit": { "licence": "CC0-1.0" } }"#);
    put(&project, "Assets/Looks/Red.png", &paint(RED));
    put(&project, "Assets/Looks/Red.material", br#"{ "Material": { "colorMap": "Assets/Looks/Red.png" } }"#);
    put_robot(&project, "Assets/Cast");
    put(&project, "Assets/sources.zip", b"nothing for Weft");

    let wanted = ["Cast/Robot/Robot.gltf", "Looks/Red.material", "Looks/Red.png", "Props/Poster.glb"];
    assert_eq!(paths(&project), wanted.map(|path| format!("Assets/{path}")));
    let [_, material, image, poster] = &assets(&project)[..] else { panic!() };
    assert_eq!(material["components"]["Material"]["colorMap"], image["id"]);
    assert_eq!(poster["components"]["Credit"]["licence"], "CC0-1.0");
    assert!(project.root.join("Prefabs/Robot.usda").exists() && !project.root.join("Assets/Cast/Robot.bin").exists());
    assert_eq!(problems(&project), [""; 0]);

    project.json(&["undo"]);
    assert_eq!((files(&project), paths(&project)), (vec!["sources.zip".to_owned()], vec![]));
}

#[test]
fn a_model_that_is_exported_to_the_same_place_again_is_the_same_asset() {
    let project = Project::empty();
    put_robot(&project, "Assets");
    project.apply(&[add_with("/World/Robot", json!({ "MeshAsset": { "asset": "Robot" } }))]);
    put_robot(&project, "Assets");
    project.edit("Assets/Robot.gltf", |model| model.replace("[0,1,0]", "[0,5,0]"));
    assert_eq!(project.entity("/World/Robot")["bounds"]["min"][1], 5.0);
    assert_eq!(files(&project), ["Robot/Robot.bin", "Robot/Robot.gltf", "Robot/Robot.gltf.usda"]);
}

#[test]
fn a_model_counts_once_all_of_it_is_there() {
    let project = Project::empty();
    let _serving = project.serve();
    let [(_, model), (_, buffer)] = robot_files();
    put(&project, "Assets/Robot/Robot.gltf", &model);
    wait_for_problem(&project, &["Assets/Robot/Robot.gltf", "Robot.bin"]);
    put(&project, "Assets/Robot/preview.png", &paint(BLUE));
    put(&project, "Assets/Robot/Robot.bin", &buffer[..10]);
    assert_eq!(paths(&project), [""; 0]);

    put(&project, "Assets/Robot/Robot.bin", &buffer);
    eventually("the server has taken it in", || same(project.root.join("Assets/Robot/Robot.gltf.usda").exists(), true));
    assert_eq!((paths(&project), problems(&project)), (vec!["Assets/Robot/Robot.gltf".to_owned()], vec![]));
}

#[test]
fn two_peers_that_take_in_the_same_files_have_them_once() {
    let a = Project::empty();
    let serving = a.serve();
    let b = a.teammate();
    drop(serving);
    for (project, line_ending) in [(&a, "\n"), (&b, "\r\n")] {
        put_robot(project, "Assets/Robot");
        put(
            project,
            "Assets/Matt.material",
            format!("{{{line_ending}\"Material\": {{ \"roughness\": 1 }} }}").as_bytes(),
        );
    }
    let before = assets(&a);
    assert_eq!((before.len(), assets(&b)), (2, before.clone()));

    let _serving = [a.serve(), b.serve()];
    wait_until_level(&a, &b);
    assert_eq!((assets(&a), &a.json(&["conflicts"])["conflicts"]), (before, &json!([])));
}

#[test]
fn a_file_that_is_moved_stays_the_same_asset() {
    let project = Project::empty();
    let poster = project.import_poster()["asset"].clone();
    fs::create_dir(project.root.join("Assets/Props")).unwrap();
    fs::rename(project.root.join("Assets/Poster.glb"), project.root.join("Assets/Props/Sign.glb")).unwrap();
    let [asset] = &assets(&project)[..] else { panic!("{:?}", paths(&project)) };
    assert_eq!((&asset["id"], text(&asset["path"])), (&poster, "Assets/Props/Sign.glb".to_owned()));
    assert_eq!(files(&project), ["Props/Sign.glb", "Props/Sign.glb.textures/0.png", "Props/Sign.glb.usda"]);
}

#[test]
fn a_copy_without_history_has_every_asset_and_its_files_do_not_change() {
    let original = Project::empty();
    original.import_poster();
    original.import_robot();
    original.json(&["import", &original.file_beside("Red.png", &paint(RED))]);
    let data = json!({ "colorMap": "Red.png", "color": [1, 0.5, 0.25], "transparency": "mask" });
    original.apply(&[
        asset_op(json!({ "action": "addMaterial", "name": "Red", "folder": "Looks", "data": data })),
        asset_op(json!({ "action": "addMaterial", "name": "Plain" })),
        asset_op(json!({ "action": "set", "asset": "Robot", "component": "ImportSettings", "data": { "scale": 2 } })),
        asset_op(
            json!({ "action": "set", "asset": "Red.png", "component": "Credit", "data": { "author": "Zoë \"Z\"" } }),
        ),
        asset_op(json!({ "action": "rename", "asset": "Robot", "name": "Droid" })),
        asset_op(json!({ "action": "move", "asset": "Droid", "folder": "Cast/Metal" })),
        set("/World/Robot", "MaterialBinding", json!({ "material": "Red" })),
        move_to("/World/Robot/Base", [0.0, 4.0, 0.0]),
    ]);

    let person = Person::new();
    let copy = Project { root: person.path("game"), person };
    let mut visible = original.visible_files();
    visible.iter().for_each(|(file, bytes)| put(&copy, file.to_str().unwrap(), bytes));
    let described = |project| -> Vec<_> {
        let keys = ["path", "name", "folder", "kind", "explicit"];
        assets(project).iter().map(|asset| keys.map(|key| asset[key].clone())).collect()
    };
    assert_eq!(described(&copy), described(&original));
    let [found, wanted] = [&copy, &original].map(|project| project.entity("/World/Robot")["bounds"].clone());
    ["min", "max"].iter().for_each(|end| assert_close(&found[end], &wanted[end], "the robot's box"));
    assert_eq!((&copy.json(&["log"])["total"], problems(&copy)), (&json!(1), vec![]));
    visible.insert("project.json".into(), copy.read("project.json").into_bytes());
    for (file, bytes) in copy.visible_files() {
        assert!(visible.remove(&file) == Some(bytes), "{} has changed", file.display());
    }
    assert!(visible.is_empty(), "{:?} have gone", visible.keys());
}

//! A project's visible files in a git repository.

use std::{fs, path::Path};

use serde_json::{Value, json};

use super::{BALL, furnished};
use crate::harness::{MAIN, Person, Project, has_tools, ops::move_to, same_lists, text, usda::insert};

/// Runs git with nobody's own settings, and returns what it prints.
#[track_caller]
fn git(person: &Person, folder: &Path, arguments: &[&str]) -> String {
    let mut command = person.command("git");
    command.env("GIT_CONFIG_GLOBAL", "/dev/null").env("GIT_CONFIG_NOSYSTEM", "1");
    // A hook that runs the tests has these point at Weft's own repository.
    command.env_remove("GIT_DIR").env_remove("GIT_INDEX_FILE").env_remove("GIT_WORK_TREE");
    command.args(["-c", "user.name=Someone", "-c", "user.email=someone@example.com", "-C"]).arg(folder);
    let output = command.args(arguments).output().unwrap();
    assert!(output.status.success(), "{output:?}");
    String::from_utf8(output.stdout).unwrap()
}

fn commit(project: &Project) {
    git(&project.person, &project.root, &["add", "--all"]);
    git(&project.person, &project.root, &["commit", "--message", "Work"]);
}

fn id(project: &Project) -> String {
    text(&serde_json::from_slice::<Value>(&fs::read(project.root.join("project.json")).unwrap()).unwrap()["id"])
}

/// Each history has its own id for an asset.
fn entities_but_for_assets(project: &Project) -> Vec<Value> {
    let mut entities = project.entities();
    for entity in &mut entities {
        if let Some(asset) = entity.pointer_mut("/components/MeshAsset/asset") {
            *asset = json!(asset.is_string());
        }
    }
    entities
}

#[test]
fn a_clone_opens_as_a_new_project_with_the_same_scene_and_follows_a_pull() {
    if !has_tools(&["git"]) {
        return;
    }
    let original = furnished();
    original.import_poster();
    git(&original.person, &original.root, &["init"]);
    commit(&original);

    let person = Person::new();
    git(&person, &person.path(""), &["clone", original.root.to_str().unwrap(), "game"]);
    let clone = Project { root: person.path("game"), person };
    assert!(!clone.root.join(".weft").exists());
    same_lists(&entities_but_for_assets(&clone), &entities_but_for_assets(&original)).unwrap();
    assert_eq!(clone.entity("/World/Poster")["triangles"], 2);
    assert_ne!(id(&clone), id(&original));
    assert_eq!(clone.json(&["log"])["total"], 1);
    assert_eq!(clone.json(&["validate"])["warnings"], json!([]));
    assert_eq!(git(&clone.person, &clone.root, &["status", "--porcelain"]).trim(), "M project.json");

    original.edit(MAIN, |layer| insert(layer, "Shelf", BALL));
    original.apply(&[move_to("/World/Shelf", [8.0, 0.0, 0.0])]);
    commit(&original);
    git(&clone.person, &clone.root, &["pull", "--ff-only"]);
    assert_eq!(clone.position("/World/Shelf/Ball"), [8.0, 7.0, 0.0]);
    same_lists(&entities_but_for_assets(&clone), &entities_but_for_assets(&original)).unwrap();

    clone.apply(&[move_to("/World/Crate", [0.0, 5.0, 0.0])]);
    assert_eq!(clone.position("/World/Crate"), [0.0, 5.0, 0.0]);
}

//! What people do to a layer in a text editor.

use std::collections::BTreeSet;

use super::{BALL, closed_and_served, typed_layer};
use crate::harness::{
    MAIN, Project, eventually, list, numbers,
    ops::add,
    same, same_lists, text,
    usda::{insert, prim, remove, replace},
};

#[test]
fn a_prim_typed_without_an_id_becomes_an_entity_and_is_given_one() {
    closed_and_served(|project| {
        project.edit(MAIN, |layer| insert(layer, "Shelf", BALL));
        let ball = project.wait_for_entity("/World/Shelf/Ball");
        assert_eq!(ball["components"]["RenderShape"]["shape"], "sphere");
        assert_eq!(numbers(&ball["components"]["RenderShape"]["size"]), [4.0; 3]);
        assert_eq!(numbers(&ball["world"]["translation"]), [4.0, 7.0, 0.0]);
        project.wait_for_text(MAIN, &text(&ball["id"]));
    });
}

#[test]
fn a_prim_copied_with_its_id_is_another_entity_even_above_the_original() {
    closed_and_served(|project| {
        let before = project.json(&["inspect", "/World/Crate"]);
        project.edit(MAIN, |layer| {
            let original = prim(layer, "Crate");
            let copy = replace(&replace(original, "\"Crate\"", "\"Copy\""), "(1, 2, 3)", "(7, 7, 7)");
            replace(layer, original, &format!("{copy}{original}"))
        });
        let lid = project.wait_for_entity("/World/Copy/Lid");
        assert_eq!(numbers(&lid["world"]["translation"]), [7.0; 3]);
        assert_eq!(project.json(&["inspect", "/World/Crate"])["entities"], before["entities"]);
        let ids: BTreeSet<String> = project.entities().iter().map(|entity| text(&entity["id"])).collect();
        assert_eq!(ids.len(), project.paths().len());
        project.wait_for_text(MAIN, &text(&lid["id"]));
    });
}

#[test]
fn a_prim_that_is_renamed_stays_the_same_entity() {
    closed_and_served(|project| {
        let (before, count) = (project.entity("/World/Crate"), project.paths().len());
        project.edit(MAIN, |layer| replace(layer, "Xform \"Crate\"", "Xform \"Box\""));
        let after = project.wait_for_entity("/World/Box");
        assert_eq!((&after["id"], &after["components"]), (&before["id"], &before["components"]));
        assert_eq!(after["name"], "Box");
        assert_eq!(project.paths().len(), count);
    });
}

#[test]
fn a_prim_that_is_moved_stays_the_same_entity_and_keeps_its_local_pose() {
    closed_and_served(|project| {
        let lid = project.entity("/World/Crate/Lid");
        project.edit(MAIN, |layer| insert(&remove(layer, "Crate"), "Shelf", prim(layer, "Crate")));
        assert_eq!(project.wait_for_entity("/World/Shelf/Crate/Lid")["id"], lid["id"]);
        assert_eq!(project.position("/World/Shelf/Crate"), [5.0, 2.0, 3.0]);
        assert!(!project.has("/World/Crate"));
    });
}

#[test]
fn a_prim_that_is_deleted_comes_back_with_undo() {
    closed_and_served(|project| {
        let (entities, written) = (project.entities(), project.read(MAIN));
        project.edit(MAIN, |layer| remove(layer, "Crate"));
        eventually("the crate is gone", || same(project.has("/World/Crate"), false));
        assert_eq!(project.paths().len(), entities.len() - 2);
        assert!(text(&project.status()["undo"]).contains(MAIN));

        project.json(&["undo"]);
        same_lists(&project.entities(), &entities).unwrap();
        eventually("the file is as it was", || same(&project.read(MAIN), &written));
    });
}

#[test]
fn a_large_edit_to_a_new_entity_is_not_taken_for_a_buffer_from_before_it() {
    let project = Project::empty();
    project.apply(&[add("/World/Shelf")]);
    project.edit(MAIN, |layer| {
        let shelf = prim(layer, "Shelf");
        replace(layer, shelf, &shelf.replace("(0, 0, 0)", "(5, 5, 5)").replace("(1, 1, 1)", "(5, 5, 5)"))
    });
    for field in ["translation", "rotation", "scale"] {
        assert_eq!(project.field("/World/Shelf", "Transform", field), [5.0; 3], "{field}");
    }
}

#[test]
fn a_new_file_becomes_a_scene_a_prefab_or_a_sublayer() {
    closed_and_served(|project| {
        project.save("Scenes/Level 2.usda", &typed_layer("World"));
        project.save("Prefabs/Toy.usda", &typed_layer("Toy"));
        project.save("Scenes/Layers/Props.usda", &format!("#usda 1.0\nover \"World\" {{\n{BALL}\n}}\n"));
        project.edit(MAIN, |layer| {
            let layer = replace(layer, "subLayers = [", "subLayers = [@./Layers/Props.usda@, ");
            insert(&layer, "Shelf", "def \"Toy\" (references = @../Prefabs/Toy.usda@) {}")
        });

        project.wait_for_entity("/World/Shelf/Toy/Ball");
        assert_eq!(project.position("/World/Ball"), [0.0, 7.0, 0.0]);
        let layers = list(&project.json(&["layer", "list"])["layers"]);
        assert_eq!(layers.iter().map(|layer| text(&layer["name"])).collect::<Vec<_>>(), ["Main", "Props", "Lighting"]);
        let level = list(&project.json(&["--scene", "Scenes/Level 2.usda", "inspect"])["entities"]);
        assert_eq!(level.iter().map(|entity| text(&entity["path"])).collect::<Vec<_>>(), ["/World", "/World/Ball"]);

        project.json(&["layer", "mute", "Props"]);
        assert!(!project.has("/World/Ball"), "the sublayer should define it");
    });
}

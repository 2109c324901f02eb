//! The ways in which a file gets saved, whole or not.

use std::fs;

use serde_json::json;

use super::{LAMP, LIGHTING, closed_and_served, furnished, intensity, problems, wait_for_problem};
use crate::harness::{
    MAIN, Project, assert_error, eventually, has_usd_core,
    ops::{add, in_layer},
    same, usd_core,
    usda::{line_of, replace},
};

/// In each kind of file, a value and what it is changed to.
const EDITS: [(&str, &str, &str); 3] = [
    (MAIN, "(1, 2, 3)", "(1, 2, 9)"),
    (LIGHTING, "intensity = 2", "intensity = 9"),
    (LAMP, "intensity = 5", "intensity = 9"),
];

/// The numbers that [`EDITS`] change.
fn values(project: &Project) -> [f64; 3] {
    [project.position("/World/Crate")[2], intensity(project, "/World/Sun"), intensity(project, "/World/Lamp/Bulb")]
}

fn add_to_each_file(project: &Project, name: &str) {
    project.apply(&[add(&format!("/World/{name}")), in_layer("Lighting", add(&format!("/World/Sun/{name}")))]);
    project.apply_to(LAMP, &[add(&format!("/Lamp/{name}"))]);
}

#[test]
fn case_14_edits_to_a_scene_a_sublayer_and_a_prefab_are_taken_in_and_not_overwritten() {
    closed_and_served(|project| {
        for (file, old, new) in EDITS {
            project.edit(file, |layer| replace(layer, old, new));
        }
        add_to_each_file(project, "Later");
        eventually("each edit shows", || same(values(project), [9.0; 3]));
        for (file, _, new) in EDITS {
            project.wait_for_text(file, "Later");
            assert!(project.read(file).contains(new), "{file} was overwritten");
        }
    });
}

#[test]
fn case_15_a_layer_may_have_crlf_or_a_byte_order_mark() {
    for (mark, newline) in [("", "\r\n"), ("\u{feff}", "\n"), ("\u{feff}", "\r\n")] {
        closed_and_served(|project| {
            let paths = project.paths();
            for (file, old, new) in EDITS {
                project.edit(file, |layer| format!("{mark}{}", replace(layer, old, new).replace('\n', newline)));
            }
            eventually("each edit shows", || same(values(project), [9.0; 3]));
            assert_eq!(project.paths(), paths);
        });
    }
}

#[test]
fn case_15_a_half_written_layer_is_reported_left_alone_and_taken_in_once_whole() {
    for (index, (file, old, new)) in EDITS.into_iter().enumerate() {
        closed_and_served(|project| {
            let (scene, whole) = (project.json(&["inspect"]), replace(&project.read(file), old, new));
            let mut expected = values(project);
            let half = &whole[..whole.find(new).unwrap() + new.len() - 2];
            fs::write(project.root.join(file), half).unwrap();

            let place = format!("{file}:{}:", line_of(&whole, new));
            wait_for_problem(project, &[&place]);
            assert_error(&project.run(&["validate"]), "invalid", &[&place]);
            assert_eq!(project.json(&["inspect"]), scene);

            // Once the other files show the second edit, the first has been written wherever it would be.
            for name in ["Early", "Later"] {
                add_to_each_file(project, name);
                for other in [MAIN, LIGHTING, LAMP].into_iter().filter(|&other| other != file) {
                    project.wait_for_text(other, name);
                }
            }
            assert_eq!(project.read(file), half);

            let paths = project.paths();
            fs::write(project.root.join(file), &whole).unwrap();
            expected[index] = 9.0;
            eventually("the edit shows", || same(values(project), expected));
            assert_eq!(project.paths(), paths);
            project.wait_for_text(file, "Later");
            eventually("the problem is gone", || same(problems(project).len(), 0));
            assert_eq!(project.json(&["validate"])["errors"], json!([]));
        });
    }
}

#[test]
fn case_15_a_layer_that_is_cut_before_its_first_prim_deletes_nothing() {
    closed_and_served(|project| {
        let scene = project.json(&["inspect"]);
        for file in [MAIN, LIGHTING, LAMP] {
            let whole = project.read(file);
            for part in ["", "#usda 1.0\n", &whole[..whole.find("\n\n").unwrap()]] {
                project.save(file, part);
                wait_for_problem(project, &[file]);
                assert_eq!(project.json(&["inspect"]), scene);
                assert_eq!(project.read(file), part);
            }
            project.save(file, &whole);
            eventually("the problem is gone", || same(problems(project).len(), 0));
        }
        assert_eq!(project.json(&["inspect"]), scene);
    });
}

#[test]
fn case_16_a_save_that_changes_only_the_spelling_is_no_change() {
    let project = furnished();
    let scene = project.json(&["inspect"]);
    for file in [MAIN, LIGHTING, LAMP] {
        project.edit(file, |layer| layer.replace("    ", "\t").replace("(0, 0, 0)", "(0.0,0e0,  0)") + "# Checked.\n");
    }
    assert_eq!(project.json(&["inspect"]), scene);
    assert_eq!(problems(&project), [""; 0]);
}

#[test]
fn a_script_that_uses_usd_core_can_edit_the_scene() {
    if !has_usd_core() {
        return;
    }
    closed_and_served(|project| {
        usd_core("edit.py", &[project.layer().as_path()]);
        eventually("both layers' edits show", || same(values(project), [9.0, 7.0, 5.0]));
        assert_eq!(project.field("/World/Crate", "RenderShape", "color"), [1.0, 0.5, 0.0]);
        assert!(!project.has("/World/Crate/Lid"));
        assert_eq!(project.position("/World/Ball"), [0.0, 7.0, 0.0]);
        assert_eq!(project.field("/World/Ball", "RenderShape", "size"), [4.0; 3]);
        assert_eq!(intensity(project, "/World/Spare/Bulb"), 8.0);
    });
}

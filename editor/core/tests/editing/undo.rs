use serde_json::json;
use weft_core::{ConflictKind, ErrorCode};
use weft_doc::WorkspaceId;

use crate::{conflicts::pair, team::*};

#[test]
fn case_6_twenty_undos_and_redos_leave_a_teammates_colour_alone() {
    let [mut a, mut b] = pair(["/World/X"]);
    for x in 1..=20 {
        a.apply([shift("/World/X", x)]);
    }
    b.apply([set("/World/X", "RenderShape.color", json!([1, 0, 0]))]);
    sync(&mut a, &mut b);
    let start = a.scene();
    for x in (0..20).rev() {
        assert_eq!(
            (a.undo(), a.x("/World/X"), a.get("/World/X", "RenderShape.color")),
            (0, x.into(), json!([1, 0, 0]))
        );
    }
    for x in 1..=20 {
        assert_eq!(
            (a.redo(), a.x("/World/X"), a.get("/World/X", "RenderShape.color")),
            (0, x.into(), json!([1, 0, 0]))
        );
    }
    sync(&mut a, &mut b);
    assert_eq!((a.scene(), b.scene()), (start.clone(), start));
}

#[test]
fn case_7_undoing_a_move_of_something_deleted_restores_nothing_by_half() {
    let [mut a, mut b] = pair(["/World/X", "/World/X/Child", "/World/Y"]);
    a.apply([reparent("/World/X", "/World/Y")]);
    sync(&mut a, &mut b);
    b.apply([delete("/World/Y/X")]);
    sync(&mut a, &mut b);
    a.undo();
    assert_eq!(a.paths(), ["Y"]);
    a.redo();
    assert_eq!((a.paths(), a.conflicts()), (vec!["Y".to_owned()], vec![]));
    sync(&mut a, &mut b);
    b.undo();
    assert_eq!(b.paths(), ["Y", "Y/X", "Y/X/Child"]);
}

#[test]
fn a_field_that_someone_has_written_since_is_left_alone() {
    let [mut a, mut b] = pair(["/World/X", "/World/Y"]);
    a.apply([shift("/World/X", 1), shift("/World/Y", 1)]);
    sync(&mut a, &mut b);
    b.apply([shift("/World/X", 2)]);
    sync(&mut a, &mut b);
    a.apply([shift("/World/X", 3)]);
    assert_eq!((a.undo(), a.x("/World/X")), (0, 2.0));
    assert_eq!((a.undo(), a.x("/World/X"), a.x("/World/Y")), (1, 2.0, 0.0));
}

#[test]
fn undoing_my_side_of_a_conflict_leaves_theirs() {
    for undoer in 0..2 {
        let mut peers = pair(["/World/X"]);
        let [a, b] = &mut peers;
        a.apply([shift("/World/X", 1)]);
        b.apply([shift("/World/X", 2)]);
        sync(a, b);
        peers[undoer].undo();
        assert_eq!((peers[undoer].x("/World/X"), peers[undoer].conflicts()), ([2.0, 1.0][undoer], vec![]));
    }
}

#[test]
fn redo_brings_back_the_same_entity_with_others_edits_and_says_what_undo_hid() {
    let [mut a, mut b] = pair(["/World/X"]);
    let id = a.id("/World/X");
    b.apply([shift("/World/X", 5)]);
    sync(&mut a, &mut b);
    a.undo();
    assert_eq!((a.paths().len(), a.conflicts()[0].kind), (0, ConflictKind::Orphan));
    a.redo();
    assert_eq!((a.id("/World/X"), a.x("/World/X"), a.conflicts()), (id, 5.0, vec![]));
}

#[test]
fn undoing_a_component_keeps_it_for_a_teammates_field() {
    let [mut a, mut b] = pair(["/World/X"]);
    a.apply([set("/World/X", "Light.range", json!(3))]);
    sync(&mut a, &mut b);
    b.apply([set("/World/X", "Light.intensity", json!(7))]);
    sync(&mut a, &mut b);
    a.undo();
    assert_eq!((a.get("/World/X", "Light.range"), a.get("/World/X", "Light.intensity")), (json!(10), json!(7)));
}

#[test]
fn the_stacks_are_personal_survive_a_restart_and_a_new_edit_ends_redo() {
    let [mut a, mut b] = pair(["/World/X"]);
    assert_eq!(b.editor.undo(WorkspaceId::MAIN).unwrap_err().code, ErrorCode::Refused);
    a.apply([shift("/World/X", 1)]);
    a.apply([shift("/World/X", 2)]);
    a.undo();
    let mut a = a.restart();
    assert_eq!((a.redo(), a.x("/World/X")), (0, 2.0));
    assert_eq!((a.undo(), a.undo(), a.x("/World/X")), (0, 0, 0.0));
    a.apply([shift("/World/X", 9)]);
    assert!(a.editor.redo(WorkspaceId::MAIN).is_err());
    a.undo();
    a.undo();
    assert!(a.paths().is_empty() && a.editor.undo(WorkspaceId::MAIN).is_err());
}

#[test]
fn scenes_are_made_copied_renamed_and_deleted_as_steps() {
    let [mut a, _] = pair(["/World/X"]);
    let main = a.here();
    let files = |peer: &mut Peer| {
        peer.editor.scenes(WorkspaceId::MAIN).unwrap().into_iter().map(|it| it.file).collect::<Vec<_>>()
    };
    let copy =
        weft_core::Location { scene: a.editor.new_scene(main.workspace, "Copy", Some(main.scene)).unwrap(), ..main };
    a.try_apply(copy, vec![shift("/World/X", 4)]).unwrap();
    assert_eq!(a.x("/World/X"), 0.0);
    assert!(a.editor.rename_scene(copy, "MAIN").is_err() && a.editor.rename_scene(copy, "a/b").is_err());
    a.editor.rename_scene(copy, "Level 2").unwrap();
    assert!(a.editor.delete_scene(main).is_err());
    a.editor.set_main_scene(copy).unwrap();
    a.editor.delete_scene(main).unwrap();
    assert_eq!((files(&mut a), a.x("/World/X")), (vec!["Scenes/Level 2.usda".to_owned()], 4.0));

    for _ in 0..5 {
        a.undo();
    }
    assert_eq!((files(&mut a), a.here()), (vec!["Scenes/Main.usda".to_owned()], main));
    for _ in 0..5 {
        a.redo();
    }
    assert_eq!((a.here(), a.x("/World/X")), (copy, 4.0));
}

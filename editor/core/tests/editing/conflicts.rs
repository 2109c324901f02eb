use serde_json::json;
use weft_core::ConflictKind;
use weft_doc::{Branch, Document, Key, Value, WorkspaceId};

use crate::team::*;

/// Two people who share these entities, and are about to work apart.
pub(crate) fn pair<const N: usize>(paths: [&str; N]) -> [Peer; 2] {
    let [mut a, mut b] = team();
    a.apply(paths.map(add));
    sync(&mut a, &mut b);
    [a, b]
}

fn only_conflict(a: &mut Peer, b: &mut Peer) -> weft_core::Conflict {
    sync(a, b);
    assert_eq!((a.scene(), a.conflicts()), (b.scene(), b.conflicts()));
    let [conflict] = a.conflicts().try_into().unwrap();
    conflict
}

fn assert_settled(a: &mut Peer, b: &mut Peer) {
    sync(a, b);
    assert_eq!(a.scene(), b.scene());
    assert_eq!((a.conflicts(), b.conflicts()), (vec![], vec![]));
}

#[test]
fn case_1_a_cycle_is_broken_alike_and_can_be_settled_either_way() {
    for (label, paths) in [("X inside Y", ["Y", "Y/X"]), ("Y inside X", ["X", "X/Y"])] {
        let [mut a, mut b] = pair(["/World/X", "/World/Y"]);
        a.apply([reparent("/World/X", "/World/Y")]);
        b.apply([reparent("/World/Y", "/World/X")]);
        assert_eq!(only_conflict(&mut a, &mut b).kind, ConflictKind::Cycle);
        assert_eq!(a.paths().len(), 2);
        b.choose(label);
        assert_settled(&mut a, &mut b);
        assert_eq!(a.paths(), paths);
    }
}

#[test]
fn case_2_namesakes_both_survive_and_references_keep_their_meaning() {
    let [mut a, mut b] = team();
    a.apply([add("/World/Foo"), add("/World/Foo/OfA")]);
    b.apply([add("/World/Foo"), add("/World/Foo/OfB")]);
    let (foo_of_a, foo_of_b) = (a.id("/World/Foo"), b.id("/World/Foo"));
    assert_eq!(only_conflict(&mut a, &mut b).kind, ConflictKind::Name);
    let mut paths = a.paths();
    paths.dedup();
    assert_eq!(paths.len(), 4);
    let parent_of =
        |peer: &mut Peer, name: &str| peer.scene().entities.iter().find(|it| &*it.name == name).unwrap().place.parent;
    assert_eq!((parent_of(&mut a, "OfA"), parent_of(&mut a, "OfB")), (Some(foo_of_a), Some(foo_of_b)));

    a.choose("Rename the second");
    assert_settled(&mut a, &mut b);
    assert!(b.paths().contains(&"Foo_2".to_owned()));
}

#[test]
fn a_name_shared_on_purpose_is_no_conflict() {
    let [mut a, mut b] = pair(["/World/X", "/World/Y"]);
    a.apply([json!({ "op": "rename", "entity": "/World/Y", "name": "X" })]);
    a.apply([add("/World/Foo")]);
    b.apply([add("/World/Foo")]);
    only_conflict(&mut a, &mut b);
    a.choose("Keep both");
    assert_settled(&mut a, &mut b);
}

#[test]
fn case_4_the_losing_value_is_listed_with_its_author_and_can_be_chosen() {
    for (label, x) in [("1,", 1.0), ("2,", 2.0)] {
        let [mut a, mut b] = pair(["/World/X"]);
        a.apply([shift("/World/X", 1)]);
        b.apply([shift("/World/X", 2)]);
        let conflict = only_conflict(&mut a, &mut b);
        assert_eq!(
            (conflict.thing.path.as_str(), conflict.field.as_deref()),
            ("/World/X", Some("Transform.translation"))
        );
        let mut choices: Vec<_> =
            conflict.choices.iter().map(|it| (it.author.clone().unwrap().name, it.value.clone())).collect();
        choices.sort_by_key(|(name, _)| name.clone());
        assert_eq!(choices, [("A".to_owned(), json!([1, 0, 0])), ("B".to_owned(), json!([2, 0, 0]))]);
        a.choose(label);
        assert_settled(&mut a, &mut b);
        assert_eq!(b.x("/World/X"), x);
    }
}

#[test]
fn the_same_value_twice_is_no_conflict() {
    let [mut a, mut b] = pair(["/World/X"]);
    a.apply([shift("/World/X", 1)]);
    b.apply([shift("/World/X", 1)]);
    assert_settled(&mut a, &mut b);
}

#[test]
fn two_people_who_choose_different_sides_still_have_a_conflict() {
    let [mut a, mut b] = pair(["/World/X"]);
    a.apply([shift("/World/X", 1)]);
    b.apply([shift("/World/X", 2)]);
    only_conflict(&mut a, &mut b);
    a.choose("1,");
    b.choose("2,");
    assert_eq!(only_conflict(&mut a, &mut b).choices.len(), 2);
}

#[test]
fn a_clear_does_not_lose_silently_to_a_set() {
    let [mut a, mut b] = pair(["/World/X"]);
    a.apply([shift("/World/X", 1)]);
    sync(&mut a, &mut b);
    a.apply([json!({ "op": "clear", "entity": "/World/X", "component": "Transform" })]);
    b.apply([shift("/World/X", 2)]);
    only_conflict(&mut a, &mut b);
    b.choose("0,");
    assert_settled(&mut a, &mut b);
    assert_eq!(a.x("/World/X"), 0.0);
}

#[test]
fn removing_a_component_does_not_hide_a_concurrent_edit_to_it() {
    let [mut a, mut b] = pair(["/World/X"]);
    a.apply([json!({ "op": "remove", "entity": "/World/X", "component": "RenderShape" })]);
    b.apply([set("/World/X", "RenderShape.shape", json!("sphere"))]);
    only_conflict(&mut a, &mut b);
    a.choose("sphere");
    assert_settled(&mut a, &mut b);
    assert_eq!(a.get("/World/X", "RenderShape.shape"), "sphere");
}

#[test]
fn case_5_a_child_added_to_a_deleted_group_is_listed_and_can_be_restored() {
    let outcomes: [(&str, &[&str]); 3] =
        [("Restore", &["Group", "Group/Old", "Group/New"]), ("Keep only New", &["New"]), ("Leave", &[])];
    for (label, paths) in outcomes {
        let [mut a, mut b] = pair(["/World/Group", "/World/Group/Old"]);
        a.apply([delete("/World/Group")]);
        b.apply([add("/World/Group/New")]);
        let conflict = only_conflict(&mut a, &mut b);
        assert!(conflict.kind == ConflictKind::Orphan && conflict.summary.contains("New"), "{conflict:?}");
        assert_eq!(
            conflict.choices.iter().map(|it| it.author.clone().unwrap().name).collect::<Vec<_>>(),
            ["A", "B", "B"]
        );
        a.choose(label);
        assert_settled(&mut a, &mut b);
        assert_eq!(b.paths(), paths);
    }
}

#[test]
fn a_restore_that_brushes_a_deleted_entity_does_not_unlist_the_work_on_it() {
    let [mut a, mut b] = pair(["/World/X"]);
    a.apply([delete("/World/X")]);
    let (deleted, here) = (a.editor.name_version(WorkspaceId::MAIN, "deleted", None).unwrap(), a.here());
    b.apply([shift("/World/X", 1)]);
    only_conflict(&mut a, &mut b);
    a.editor.restore(here, deleted, None).unwrap();
    assert_eq!(only_conflict(&mut a, &mut b).kind, ConflictKind::Orphan);
}

#[test]
fn deleting_what_one_has_seen_is_no_conflict() {
    let [mut a, mut b] = pair(["/World/Group"]);
    b.apply([add("/World/Group/New")]);
    sync(&mut a, &mut b);
    a.apply([delete("/World/Group")]);
    b.apply([add("/World/Elsewhere")]);
    assert_settled(&mut a, &mut b);
}

#[test]
fn work_in_a_deleted_scene_is_listed() {
    let [mut a, mut b] = team();
    let scene = a.editor.new_scene(WorkspaceId::MAIN, "Cave", None).unwrap();
    sync(&mut a, &mut b);
    let cave = weft_core::Location { workspace: WorkspaceId::MAIN, scene };
    a.editor.delete_scene(cave).unwrap();
    b.try_apply(cave, vec![add("/World/Bat")]).unwrap();
    assert_eq!(only_conflict(&mut a, &mut b).thing.path, "Scenes/Cave.usda");
    a.choose("Restore");
    assert!(a.editor.stage(cave).unwrap().scene().tree().find("/World/Bat").is_ok());
}

#[test]
fn case_10_an_unknown_field_survives_copying_deleting_and_restoring() {
    let [mut a, mut b] = pair(["/World/X"]);
    let (main, layer) = (Branch::content(WorkspaceId::MAIN), a.here().scene);
    let key = |entity| Key::new(entity, layer, "Hologram.shimmer");
    let original = b.id("/World/X");
    b.write_raw(main, key(original), Value::Number(0.5)).unwrap();
    sync(&mut a, &mut b);

    a.apply([json!({ "op": "duplicate", "entity": "/World/X" })]);
    a.undo();
    a.redo();
    let copy = a.id("/World/X_2");
    a.apply([delete("/World/X"), delete("/World/X_2")]);
    a.undo();
    sync(&mut a, &mut b);
    assert_eq!(b.paths(), ["X", "X_2"]);

    let (mut replica, mut document) = (b.replica.lock(), Document::default());
    let positions = replica.history().between(&[], &replica.history().heads(main));
    document.apply(&positions.into_iter().map(|position| replica.change(position).unwrap()).collect::<Vec<_>>());
    assert_eq!([original, copy].map(|entity| document.get(&key(entity))), [0.5, 0.5].map(Value::Number));
}

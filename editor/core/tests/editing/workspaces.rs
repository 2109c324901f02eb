use serde_json::json;
use weft_core::{ConflictKind, DifferenceKind, ErrorCode, InboxKind, Result, ReviewState, Settlement, Side, Way};
use weft_doc::{ChangeHash, WorkspaceId};

use crate::{conflicts::pair, team::*};

const MAIN: WorkspaceId = WorkspaceId::MAIN;

/// A is in `main`, and B is in a new workspace.
fn forked<const N: usize>(paths: [&str; N]) -> (Peer, Peer, WorkspaceId) {
    let [mut a, mut b] = pair(paths);
    let branch = b.editor.new_workspace("idea", MAIN, None).unwrap();
    b.editor.switch(branch).unwrap();
    sync(&mut a, &mut b);
    (a, b, branch)
}

fn merge(a: &mut Peer, b: &mut Peer, branch: WorkspaceId, take: Option<Side>) -> Result<Option<ChangeHash>> {
    sync(a, b);
    let merged = a.editor.merge(branch, Way::Merge, &Settlement { take, ..Settlement::default() });
    sync(a, b);
    merged
}

#[test]
fn a_diff_lists_what_was_added_removed_moved_and_changed_by_field() {
    let (mut a, mut b, branch) = forked(["/World/Gone", "/World/Moved", "/World/Shelf"]);
    b.apply([
        add("/World/New"),
        delete("/World/Gone"),
        reparent("/World/Moved", "/World/Shelf"),
        shift("/World/Shelf", 2),
    ]);
    b.apply([add("/World/Passing"), delete("/World/Passing")]);
    a.apply([add("/World/OnMain")]);
    sync(&mut a, &mut b);
    assert_eq!(a.paths(), ["Gone", "Moved", "Shelf", "OnMain"]);

    let changes = a.editor.compare(branch, Way::Merge).unwrap().changes;
    let summary: Vec<_> = changes.iter().map(|change| (change.kind, change.thing.path.as_str())).collect();
    use DifferenceKind::*;
    assert_eq!(
        summary,
        [(Removed, "/World/Gone"), (Added, "/World/New"), (Changed, "/World/Shelf"), (Moved, "/World/Shelf/Moved")]
    );
    assert_eq!(
        json!(changes[2].fields),
        json!([{ "field": "Transform.translation", "before": [0, 0, 0], "after": [2, 0, 0] }])
    );

    merge(&mut a, &mut b, branch, None).unwrap().unwrap();
    let mut paths = a.paths();
    paths.sort();
    assert_eq!(paths, ["New", "OnMain", "Shelf", "Shelf/Moved"]);
    assert!(a.editor.compare(branch, Way::Merge).unwrap().changes.is_empty());
    assert_eq!(merge(&mut a, &mut b, branch, None).unwrap(), None);
}

#[test]
fn case_8_comparing_and_a_refused_merge_change_nothing() {
    let (mut a, mut b, branch) = forked(["/World/X"]);
    a.apply([shift("/World/X", 1)]);
    b.apply([shift("/World/X", 2)]);
    sync(&mut a, &mut b);
    let before = (a.editor.change_count(), a.scene());
    let [conflict] = a.editor.compare(branch, Way::Merge).unwrap().conflicts.try_into().unwrap();
    assert_eq!(conflict.choices.iter().map(|it| it.author.clone().unwrap().name).collect::<Vec<_>>(), ["A", "B"]);
    assert_eq!(merge(&mut a, &mut b, branch, None).unwrap_err().code, ErrorCode::Conflicts);
    assert_eq!((a.editor.change_count(), a.scene()), before);
}

#[test]
fn ours_is_the_parents_side_whichever_way_the_merge_goes() {
    for way in [Way::Merge, Way::Update] {
        for (side, x) in [(Side::Ours, 1.0), (Side::Theirs, 2.0)] {
            let (mut a, mut b, branch) = forked(["/World/X"]);
            a.apply([shift("/World/X", 1)]);
            b.apply([shift("/World/X", 2)]);
            sync(&mut a, &mut b);
            let conflict = a.editor.compare(branch, way).unwrap().conflicts.remove(0);
            a.editor.merge(branch, way, &Settlement { choices: [(conflict.id, side)].into(), take: None }).unwrap();
            sync(&mut a, &mut b);
            let target = if way == Way::Merge { &mut a } else { &mut b };
            assert_eq!((target.x("/World/X"), target.conflicts()), (x, vec![]));
            assert!(a.editor.compare(branch, Way::Merge).unwrap().conflicts.is_empty());
        }
    }
}

#[test]
fn an_edit_undone_on_a_branch_gives_way_to_a_real_edit_on_its_parent() {
    let (mut a, mut b, branch) = forked(["/World/X"]);
    a.apply([shift("/World/X", 1)]);
    b.apply([shift("/World/X", 2)]);
    b.undo();
    merge(&mut a, &mut b, branch, None).unwrap();
    assert_eq!((a.x("/World/X"), a.conflicts()), (1.0, vec![]));
}

#[test]
fn merging_again_after_a_revert_brings_everything_back() {
    for update_first in [false, true] {
        let (mut a, mut b, branch) = forked(["/World/X", "/World/Y", "/World/Z"]);
        b.apply([add("/World/New"), shift("/World/X", 1), shift("/World/Y", 1), delete("/World/Z")]);
        let before = a.scene();
        let first = merge(&mut a, &mut b, branch, None).unwrap().unwrap();
        a.editor.revert_merge(first).unwrap();
        assert_eq!((a.scene(), a.conflicts()), (before, vec![]));
        assert_eq!(a.editor.revert_merge(first).unwrap_err().code, ErrorCode::Refused);
        assert_eq!(a.editor.compare(branch, Way::Merge).unwrap().changes.len(), 4);

        b.apply([shift("/World/Y", 2)]);
        sync(&mut a, &mut b);
        if update_first {
            b.editor.merge(branch, Way::Update, &Settlement::default()).unwrap();
            assert_eq!((b.paths(), b.x("/World/X")), (["X", "Y", "New"].map(String::from).into(), 1.0));
        }
        let mut a = a.restart();
        merge(&mut a, &mut b, branch, None).unwrap().unwrap();
        assert_eq!((a.scene(), a.x("/World/Y"), a.conflicts()), (b.scene(), 2.0, vec![]));
    }
}

#[test]
fn a_revert_leaves_later_work_alone_and_undo_takes_a_merge_out_too() {
    let (mut a, mut b, branch) = forked(["/World/X", "/World/Y"]);
    b.apply([shift("/World/X", 1), shift("/World/Y", 1)]);
    merge(&mut a, &mut b, branch, None).unwrap();
    a.undo();
    assert_eq!((a.x("/World/X"), a.x("/World/Y")), (0.0, 0.0));
    let again = merge(&mut a, &mut b, branch, None).unwrap().unwrap();
    a.apply([shift("/World/Y", 5)]);
    assert_eq!(a.editor.revert_merge(again).unwrap().kept, 1);
    assert_eq!((a.x("/World/X"), a.x("/World/Y")), (0.0, 5.0));
}

#[test]
fn a_deletion_against_work_inside_is_a_conflict_of_the_merge() {
    for deleted_on_parent in [true, false] {
        for keep in [true, false] {
            let (mut a, mut b, branch) = forked(["/World/Group"]);
            let (deleter, worker) = if deleted_on_parent { (&mut a, &mut b) } else { (&mut b, &mut a) };
            deleter.apply([delete("/World/Group")]);
            worker.apply([add("/World/Group/New")]);
            assert!(merge(&mut a, &mut b, branch, None).is_err());
            assert_eq!(a.editor.compare(branch, Way::Merge).unwrap().conflicts[0].kind, ConflictKind::Orphan);
            merge(&mut a, &mut b, branch, Some(if keep == deleted_on_parent { Side::Theirs } else { Side::Ours }))
                .unwrap();
            assert_eq!((a.paths().len(), a.conflicts()), (if keep { 2 } else { 0 }, vec![]));
        }
    }
}

#[test]
fn removing_a_component_against_an_edit_to_it_is_a_conflict_of_the_merge() {
    let (mut a, mut b, branch) = forked(["/World/X"]);
    a.apply([json!({ "op": "remove", "entity": "/World/X", "component": "RenderShape" })]);
    b.apply([set("/World/X", "RenderShape.shape", json!("sphere"))]);
    assert!(merge(&mut a, &mut b, branch, None).is_err());
    merge(&mut a, &mut b, branch, Some(Side::Theirs)).unwrap();
    assert_eq!((a.get("/World/X", "RenderShape.shape"), a.conflicts()), (json!("sphere"), vec![]));
}

#[test]
fn a_workspace_can_start_in_the_past_and_two_of_one_name_stay_apart() {
    let [mut a, mut b] = pair(["/World/X"]);
    let early = a.editor.name_version(MAIN, "early", None).unwrap();
    a.apply([shift("/World/X", 1)]);
    let past = a.editor.new_workspace("idea", MAIN, Some(early)).unwrap();
    b.editor.new_workspace("Idea", MAIN, None).unwrap();
    sync(&mut a, &mut b);
    assert_eq!(
        a.editor
            .workspaces()
            .into_iter()
            .map(|it| it.name.to_lowercase())
            .collect::<std::collections::BTreeSet<_>>()
            .len(),
        3
    );
    assert!(a.editor.new_workspace("IDEA", MAIN, None).is_err());
    b.editor.switch(past).unwrap();
    let mut b = b.restart();
    assert_eq!((b.editor.current(), b.x("/World/X"), a.x("/World/X")), (past, 0.0, 1.0));
}

#[test]
fn an_archived_workspace_takes_no_edits_and_main_cannot_be_archived() {
    let (mut a, mut b, branch) = forked(["/World/X"]);
    assert!(a.editor.set_archived(MAIN, true).is_err());
    a.editor.set_archived(branch, true).unwrap();
    sync(&mut a, &mut b);
    let here = b.here();
    assert_eq!(b.try_apply(here, vec![shift("/World/X", 1)]).unwrap_err().code, ErrorCode::Refused);
    b.editor.set_archived(branch, false).unwrap();
    b.apply([shift("/World/X", 1)]);
}

#[test]
fn a_review_goes_back_and_forth_through_the_inboxes() {
    let (mut a, mut b, branch) = forked(["/World/X"]);
    let state = |a: &mut Peer, b: &mut Peer| {
        sync(a, b);
        let inbox = |peer: &mut Peer| peer.editor.inbox().unwrap().first().map(|item| (item.kind, item.text.clone()));
        (a.editor.workspaces()[1].review.clone().unwrap().state, inbox(a), inbox(b))
    };
    b.apply([shift("/World/X", 1)]);
    b.editor.submit(branch, "Ready").unwrap();
    assert_eq!(state(&mut a, &mut b), (ReviewState::Open, Some((InboxKind::ReviewRequest, "Ready".into())), None));
    a.editor.request_changes(branch, "Further").unwrap();
    assert_eq!(
        state(&mut a, &mut b),
        (ReviewState::ChangesRequested, None, Some((InboxKind::ChangesRequested, "Further".into())))
    );
    b.editor.submit(branch, "Again").unwrap();
    assert_eq!(state(&mut a, &mut b).0, ReviewState::Open);
    merge(&mut a, &mut b, branch, None).unwrap();
    assert_eq!(state(&mut a, &mut b), (ReviewState::Merged, None, None));
    a.undo();
    assert_eq!(state(&mut a, &mut b).0, ReviewState::ChangesRequested);
}

//! Scripts in a workspace's diff and merge.

use fastrand::Rng;
use serde_json::json;
use weft_core::{Comparison, ConflictKind, ErrorCode, Passage, Result, Settlement, Side, Way};
use weft_doc::{ChangeHash, WorkspaceId};

use super::*;

/// A is in `main`, and B is in a new workspace.
struct Fork {
    a: Peer,
    b: Peer,
    branch: WorkspaceId,
}

impl Fork {
    fn new() -> Self {
        let [mut a, mut b] = scripted();
        let branch = b.editor.new_workspace("idea", WorkspaceId::MAIN, None).unwrap();
        b.editor.switch(branch).unwrap();
        sync(&mut a, &mut b);
        Self { a, b, branch }
    }

    fn with(ours: &str, theirs: &str) -> Self {
        let mut fork = Self::new();
        fork.a.apply([write("Mover", ours)]);
        fork.b.apply([write("Mover", theirs)]);
        fork
    }

    fn compare(&mut self, settlement: &Settlement) -> Comparison {
        sync(&mut self.a, &mut self.b);
        self.a.editor.compare_settled(self.branch, Way::Merge, settlement).unwrap()
    }

    fn merge(&mut self, way: Way, settlement: &Settlement) -> Result<Option<ChangeHash>> {
        sync(&mut self.a, &mut self.b);
        let merged = self.a.editor.merge(self.branch, way, settlement);
        sync(&mut self.a, &mut self.b);
        merged
    }
}

fn take(side: Side) -> Settlement {
    Settlement { take: Some(side), ..Settlement::default() }
}

#[test]
fn case_9_review_shows_the_base_both_sides_and_whether_the_merged_text_compiles() {
    let (ours, theirs) = (mover("2", "0"), mover("(3", "7"));
    let mut fork = Fork::with(&ours, &theirs);
    let Comparison { conflicts, scripts, .. } = fork.compare(&Settlement::default());
    let ([conflict], [script]) = (conflicts.try_into().unwrap(), scripts.try_into().unwrap());
    assert_eq!((conflict.kind, conflict.thing.path.as_str()), (ConflictKind::Text, "Scripts/Mover.lua"));
    assert_eq!(conflict.passage, Some(Passage { line: 2, base: "  return 1\n".into() }));
    let sides: Vec<_> = conflict.choices.iter().map(|it| json!([it.author.as_ref().unwrap().name, it.value])).collect();
    assert_eq!(sides, [json!(["A", "  return 2\n"]), json!(["B", "  return (3\n"])]);
    assert_eq!([&script.base, &script.ours, &script.theirs, &script.merged], [MOVER, &ours, &theirs, &theirs]);
    assert!(!script.compiles && script.problems[0].line == Some(3), "{:?}", script.problems);

    let settled = fork.compare(&take(Side::Ours));
    assert_eq!((&settled.scripts[0].merged, settled.scripts[0].compiles), (&mover("2", "7"), true));
    assert_eq!(
        json!(settled.changes[0].fields),
        json!([{ "field": "text", "before": ours, "after": mover("2", "7") }])
    );

    assert_eq!(fork.merge(Way::Merge, &Settlement::default()).unwrap_err().code, ErrorCode::Conflicts);
    assert_eq!([fork.a.source("Mover"), fork.b.source("Mover")], [ours, theirs]);
}

#[test]
fn each_rewritten_passage_takes_the_side_chosen_for_it_whichever_way_the_work_goes() {
    for way in [Way::Merge, Way::Update] {
        let mut fork = Fork::with(&mover("2", "4"), &mover("3", "5"));
        let first = fork.compare(&Settlement::default()).conflicts.remove(0).id;
        let settlement = Settlement { choices: [(first, Side::Ours)].into(), take: Some(Side::Theirs) };
        fork.merge(way, &settlement).unwrap();
        // What has been settled is no conflict on the way back.
        fork.merge(if way == Way::Merge { Way::Update } else { Way::Merge }, &Settlement::default()).unwrap();
        assert_eq!([fork.a.source("Mover"), fork.b.source("Mover")], [mover("2", "5"), mover("2", "5")]);
    }
}

#[test]
fn edits_to_different_lines_merge_and_one_that_both_sides_made_is_made_once() {
    let mut fork = Fork::with(&format!("-- Moves.\n{}", mover("2", "0")), &format!("-- Moves.\n{}", mover("1", "7")));
    fork.merge(Way::Merge, &Settlement::default()).unwrap();
    assert_eq!(fork.a.source("Mover"), format!("-- Moves.\n{}", mover("2", "7")));
}

#[test]
fn a_reverted_merge_leaves_later_text_and_merging_again_brings_its_own_back() {
    let mut fork = Fork::new();
    fork.b.apply([write("Mover", &mover("2", "0")), write("New", "return {}\n")]);
    let merge = fork.merge(Way::Merge, &Settlement::default()).unwrap().unwrap();
    fork.a.replace_in_mover("return 0", "return 7");
    fork.a.editor.revert_merge(merge).unwrap();
    assert_eq!(fork.a.sources(), [("scripts.Mover".to_owned(), mover("1", "7"))]);

    let again = fork.merge(Way::Merge, &Settlement::default()).unwrap().unwrap();
    assert_eq!([fork.a.source("Mover"), fork.a.source("New")], [mover("2", "7"), "return {}\n".into()]);

    fork.a.editor.revert_merge(again).unwrap();
    fork.a.replace_in_mover("return 1", "return 9");
    let [conflict] = fork.compare(&Settlement::default()).conflicts.try_into().unwrap();
    assert_eq!(conflict.passage.unwrap().base, "  return 1\n");
}

#[test]
fn an_update_does_not_take_out_of_a_workspace_what_its_parent_reverted() {
    let mut fork = Fork::with(MOVER, &mover("2", "0"));
    let merge = fork.merge(Way::Merge, &Settlement::default()).unwrap().unwrap();
    fork.a.editor.revert_merge(merge).unwrap();
    fork.merge(Way::Update, &Settlement::default()).unwrap();
    assert_eq!([fork.a.source("Mover"), fork.b.source("Mover")], [MOVER.into(), mover("2", "0")]);
    fork.merge(Way::Merge, &Settlement::default()).unwrap();
    assert_eq!(fork.a.source("Mover"), mover("2", "0"));
}

#[test]
fn a_script_that_one_side_deleted_and_the_other_wrote_in_is_a_conflict() {
    let mut fork = Fork::with(&mover("2", "0"), &mover("1", "7"));
    fork.a.apply([delete_script("Mover", true)]);
    let [conflict] = fork.compare(&Settlement::default()).conflicts.try_into().unwrap();
    assert_eq!(conflict.kind, ConflictKind::Orphan);
    fork.merge(Way::Merge, &take(Side::Theirs)).unwrap();
    assert_eq!((fork.a.source("Mover"), fork.a.conflicts()), (mover("2", "7"), vec![]));
}

#[test]
fn lines_that_are_added_anywhere_on_either_side_all_arrive_exactly_once() {
    for seed in 0..30 {
        let (mut random, mut fork) = (Rng::with_seed(seed), Fork::new());
        let mut expected: Vec<String> = MOVER.lines().map(str::to_owned).collect();
        for step in 0..24 {
            if random.u8(..4) == 0 {
                fork.merge(if random.bool() { Way::Merge } else { Way::Update }, &Settlement::default()).unwrap();
                continue;
            }
            let peer = if random.bool() { &mut fork.a } else { &mut fork.b };
            let mut lines: Vec<String> = peer.source("Mover").lines().map(str::to_owned).collect();
            expected.push(format!("-- note {step}"));
            lines.insert(random.usize(..=lines.len()), format!("-- note {step}"));
            peer.apply([write("Mover", &(lines.join("\n") + "\n"))]);
        }
        [Way::Update, Way::Merge].into_iter().for_each(|way| _ = fork.merge(way, &Settlement::default()).unwrap());
        let mut found: Vec<String> = fork.a.source("Mover").lines().map(str::to_owned).collect();
        [&mut found, &mut expected].into_iter().for_each(|lines| lines.sort());
        assert_eq!(found, expected, "seed {seed}");
        assert_eq!(fork.a.source("Mover"), fork.b.source("Mover"), "seed {seed}");
    }
}

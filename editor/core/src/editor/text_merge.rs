//! What a merge does to scripts.
//!
//! Joining the two sides' bursts loses no letter, but a line that both rewrote would hold both rewrites run together.
//! So the texts are merged line by line, such a line is a conflict, and the merge writes one more burst that turns the
//! joined text into the chosen one.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use weft_doc::{BurstId, Bursts, Key, Value, Writer};
use weft_format::{Gameplay, ScriptId, ScriptMessage, ScriptSource};
use weft_stage::store_burst;

use super::{texts::Rewrite, undo::Transition};
use crate::three_way::{Clash, ThreeWay};

/// A script whose text a merge touches.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct ScriptReview {
    pub script: ScriptId,
    pub file: String,
    /// The text that both sides last shared.
    pub base: String,
    pub ours: String,
    pub theirs: String,
    /// With the choices made so far, and the incoming side of each open conflict.
    pub merged: String,
    /// Whether the merged text loads, which it does if it has no problems.
    pub compiles: bool,
    pub problems: Vec<ScriptMessage>,
}

pub(super) struct TextMerge {
    pub(super) script: ScriptId,
    joined: Bursts,
    base: String,
    /// Ours and theirs.
    sides: [Arc<str>; 2],
    /// The side that the work comes from.
    source_side: usize,
    lines: ThreeWay,
    /// The side for each clash.
    chosen: Vec<usize>,
    /// Whether the joined text has the right lines. If both sides inserted at one place it may have them in another
    /// order, which is as good, and moving them would tear anyone's concurrent typing from its line.
    is_joined_right: bool,
}

impl TextMerge {
    /// Work that one of the `reverts` took out is no part of the base, so merging again brings it back.
    pub(super) fn new<'a>(
        script: ScriptId,
        [ours, theirs]: [&Bursts; 2],
        source_side: usize,
        reverts: impl Iterator<Item = &'a Rewrite>,
    ) -> Self {
        let shared: Bursts = ours.iter().filter(|burst| theirs.get(burst.id()).is_some()).cloned().collect();
        let without =
            |base: String, revert: &Rewrite| ThreeWay::new(&revert.before, [&revert.after, &base]).text(|_| 0);
        let reverts: Vec<&Rewrite> = reverts.filter(|revert| revert.script == script).collect();
        let base = reverts.iter().copied().fold(shared.text().to_string(), without);
        let sides = [ours.text(), theirs.text()];
        let lines = ThreeWay::new(&base, [&sides[0], &sides[1]]);
        let (joined, chosen): (Bursts, _) =
            (ours.iter().chain(theirs.iter()).cloned().collect(), vec![source_side; lines.clashes.len()]);
        let is_joined_right =
            reverts.is_empty() && chosen.is_empty() && sorted_lines(&joined.text()) == sorted_lines(&lines.text(|_| 0));
        Self { script, joined, base, sides, source_side, lines, chosen, is_joined_right }
    }

    pub(super) fn clashes(&self) -> &[Clash] {
        &self.lines.clashes
    }

    /// For the clash at a line of the base.
    pub(super) fn choose(&mut self, line: usize, side: usize) {
        let choices = self.lines.clashes.iter().zip(&mut self.chosen);
        choices.filter(|(clash, _)| clash.line == line).for_each(|(_, chosen)| *chosen = side);
    }

    pub(super) fn any_burst(&self) -> Option<BurstId> {
        self.joined.iter().next().map(|burst| burst.id())
    }

    /// The register that the merge must write, if the joined text is not the chosen one.
    pub(super) fn correction(&self) -> Option<(Key, Value)> {
        Some(store_burst(self.script, &self.joined.write(None, &self.text(), Writer::Derived)?))
    }

    pub(super) fn transition(&self) -> Option<Transition> {
        let before = self.sides[1 - self.source_side].to_string();
        Some(Rewrite { script: self.script, before, after: self.text() }.into_transition(self.any_burst()?))
    }

    /// `merged` has every script as it would be. `None` if this one would be deleted.
    pub(super) fn review(&self, merged: &Gameplay) -> Option<ScriptReview> {
        let ScriptSource { module, text } = merged.scripts.get(&self.script)?;
        let problems = weft_script::check(module, text, merged).problems;
        Some(ScriptReview {
            script: self.script,
            file: ScriptSource::file_of(module),
            base: self.base.clone(),
            ours: self.sides[0].to_string(),
            theirs: self.sides[1].to_string(),
            merged: text.to_string(),
            compiles: problems.is_empty(),
            problems,
        })
    }

    fn text(&self) -> String {
        if self.is_joined_right { self.joined.text().to_string() } else { self.lines.text(|clash| self.chosen[clash]) }
    }
}

fn sorted_lines(text: &str) -> Vec<&str> {
    let mut lines: Vec<&str> = text.split_inclusive('\n').collect();
    lines.sort_unstable();
    lines
}

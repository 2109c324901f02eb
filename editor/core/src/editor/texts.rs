//! Scripts' texts in history.
//!
//! A burst is written once and never cleared, because later typing may rest on it. So going back, in an undo, a revert
//! or a restore, writes another burst.

use std::collections::{BTreeMap, BTreeSet};

use weft_doc::{Burst, BurstId, Bursts, ChangeHash, Key, Position, Value, WorkspaceId, Writer};
use weft_format::ScriptId;
use weft_stage::{Register, Scripts, store_burst};

use super::{Editor, Workspace, undo::Transition};

/// The bursts that some changes wrote, by script.
pub(super) type Written = BTreeMap<ScriptId, Vec<BurstId>>;

/// A script's text before and after a change.
pub(super) struct Rewrite {
    pub(super) script: ScriptId,
    pub(super) before: String,
    pub(super) after: String,
}

impl Editor {
    /// What one change did to each script that it wrote bursts to. The workspace must be open.
    pub(super) fn rewrites(&self, workspace: WorkspaceId, change: ChangeHash, written: &Written) -> Vec<Rewrite> {
        let rewrite = |(&script, own): (&ScriptId, &Vec<BurstId>)| {
            let mut bursts = self.bursts_at(&self.workspaces[&workspace], script, change);
            let after = bursts.text().to_string();
            own.iter().for_each(|&burst| bursts.remove(burst));
            Rewrite { script, before: bursts.text().to_string(), after }
        };
        written.iter().map(rewrite).collect()
    }

    /// The changes that wrote some of a script's text.
    pub(super) fn writers_of_text(&self, workspace: &Workspace, script: ScriptId) -> BTreeSet<Position> {
        let bursts = workspace.content().scripts().bursts(script).iter();
        bursts.flat_map(|burst| self.writers_of_burst(workspace, script, burst)).collect()
    }

    fn bursts_at(&self, workspace: &Workspace, script: ScriptId, change: ChangeHash) -> Bursts {
        let was_there = |burst: &&Burst| {
            let writers = self.writers_of_burst(workspace, script, burst);
            let replica = self.replica.lock();
            let history = replica.history();
            history.position(&change).is_some_and(|then| writers.iter().any(|&it| history.precedes(it, then)))
        };
        workspace.content().scripts().bursts(script).iter().filter(was_there).cloned().collect()
    }

    /// Peers who make the same edit write the same burst.
    fn writers_of_burst(&self, workspace: &Workspace, script: ScriptId, burst: &Burst) -> Vec<Position> {
        let versions = workspace.ledger.document.versions(&Register::Burst(script, burst.id()).key());
        let replica = self.replica.lock();
        versions.iter().filter_map(|version| replica.history().source(version.op)).collect()
    }
}

impl Rewrite {
    /// For describing, as if one register held the whole text.
    pub(super) fn into_transition(self, any_burst: BurstId) -> Transition {
        let key = Register::Burst(self.script, any_burst).key();
        Transition { key, before: Value::Text(self.before), after: Value::Text(self.after) }
    }
}

pub(super) fn burst_in(key: &Key) -> Option<(ScriptId, BurstId)> {
    match Register::parse(key)? {
        Register::Burst(script, burst) => Some((script, burst)),
        _ => None,
    }
}

/// Takes the bursts out of some transitions.
pub(super) fn take_bursts(transitions: &mut Vec<Transition>) -> Written {
    let mut written = Written::new();
    transitions.retain(|transition| {
        let burst = burst_in(&transition.key);
        burst.iter().for_each(|&(script, burst)| written.entry(script).or_default().push(burst));
        burst.is_none()
    });
    written
}

/// The registers that take back what some bursts did, and leave everyone else's text alone.
pub(super) fn reversals(scripts: &Scripts, written: &Written) -> Vec<(Key, Value)> {
    let reversal = |(&script, bursts): (&ScriptId, &Vec<BurstId>)| {
        Some(store_burst(script, &scripts.bursts(script).revert(bursts, Writer::Derived)?))
    };
    written.iter().filter_map(reversal).collect()
}

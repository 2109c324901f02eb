//! `weft undo`, `redo`, `conflicts`, `log` and `history`.

use std::{fmt::Write, num::NonZero};

use clap::Subcommand;
use weft_core::{Conflict, Difference, Result, Undone, commands::*};

use crate::{
    context::Context,
    output::{ago, table},
};

#[derive(Subcommand)]
pub(crate) enum ConflictAction {
    /// Settles one conflict
    Resolve {
        id: String,
        /// The number of a choice, from 1
        choice: NonZero<usize>,
    },
}

#[derive(Subcommand)]
pub(crate) enum HistoryAction {
    /// Says what one change did
    Show {
        /// A change's id or a version's name
        change: String,
    },
    /// Names a version
    Name {
        name: String,
        /// The change to name [default: the workspace as it is now]
        #[arg(long, value_name = "CHANGE")]
        at: Option<String>,
    },
    /// Puts the scene, an entity or an asset back as it was, as a new change
    Restore {
        /// A change's id or a version's name
        change: String,
        /// An entity's id, or its path or an asset's, now or then [default: the whole scene]
        path: Option<String>,
    },
}

impl Context {
    pub(crate) fn undone(&self, verb: &str, undone: Undone) -> Result<()> {
        self.output.print(&undone, |Undone { label, kept, .. }| match kept {
            0 => format!("{verb}: {label}"),
            _ => format!("{verb}: {label}\nLeft alone, because someone has changed them since: {kept} of its fields"),
        })
    }

    pub(crate) fn conflicts(&self, action: Option<ConflictAction>) -> Result<()> {
        match action {
            Some(ConflictAction::Resolve { id, choice }) => {
                self.changed(self.call(ResolveConflict { id, choice: choice.get() - 1 })?)
            }
            None => self.output.print(&self.call(ListConflicts {})?, |list| match list.conflicts.as_slice() {
                [] => "There are no conflicts.".to_owned(),
                open => {
                    conflicts(open, |index| format!("{}", index + 1))
                        + "Settle one with: weft conflicts resolve ID CHOICE"
                }
            }),
        }
    }

    pub(crate) fn log(&self, request: ReadLog) -> Result<()> {
        let skipped = request.skip;
        self.output.print(&self.call(request)?, |log| {
            let rows = log.entries.iter().map(|entry| {
                let marks = entry.versions.iter().map(String::as_str).chain(entry.reverted.then_some("reverted"));
                let label = marks.fold(entry.label.clone(), |label, mark| format!("{label} [{mark}]"));
                [entry.id.clone(), ago(entry.time), entry.author.name.clone(), entry.workspace.clone(), label]
            });
            let earlier = log.total.saturating_sub(skipped + log.entries.len());
            table(rows, "There are no changes.")
                + &if earlier > 0 { format!("and {earlier} earlier; see them with --limit") } else { String::new() }
        })
    }

    pub(crate) fn history(&self, action: HistoryAction) -> Result<()> {
        match action {
            HistoryAction::Show { change } => {
                self.output.print(&self.call(ShowChange { change, limit: None })?, |it| differences(&it.changes))
            }
            HistoryAction::Name { name, at } => self
                .output
                .print(&self.call(NameVersion { name, at })?, |it| format!("Named {} {}.", it.change, it.name)),
            HistoryAction::Restore { change, path } => self.changed(self.call(Restore { at: change, entity: path })?),
        }
    }

    fn changed(&self, changed: Changed) -> Result<()> {
        self.output.print(&changed, |changed| format!("Saved as revision {}.", changed.revision))
    }
}

/// `name` says what to call the choice at each position.
pub(crate) fn conflicts(conflicts: &[Conflict], name: impl Fn(usize) -> String) -> String {
    let mut text = String::new();
    for conflict in conflicts {
        let rows = conflict.choices.iter().enumerate().map(|(index, choice)| {
            let by =
                choice.author.as_ref().zip(choice.time).map(|(author, time)| format!("{}, {}", author.name, ago(time)));
            let current = if choice.current { "shown now" } else { "" };
            [format!("  {}", name(index)), choice.label.clone(), by.unwrap_or_default(), current.to_owned()]
        });
        let _ = write!(text, "{}  {}: {}\n{}", conflict.id, place(&conflict.thing), conflict.summary, table(rows, ""));
    }
    text
}

pub(crate) fn differences(differences: &[Difference]) -> String {
    let mut text = String::new();
    for Difference { kind, thing, fields } in differences {
        let rows = fields
            .iter()
            .map(|change| [format!("    {}", change.field), format!("{} -> {}", change.before, change.after)]);
        let _ = write!(text, "{:8} {}\n{}", format!("{kind:?}").to_lowercase(), place(thing), table(rows, ""));
    }
    if text.is_empty() { "Nothing differs.\n".to_owned() } else { text }
}

fn place(thing: &weft_core::Thing) -> String {
    let layer = thing.layer.as_ref().filter(|_| thing.entity.is_some());
    layer.map_or_else(|| thing.path.clone(), |layer| format!("{} in {layer}", thing.path))
}

//! `weft undo`, `redo`, `conflicts`, `log` and `history`.

use std::{fmt::Write, num::NonZero};

use clap::Subcommand;
use similar::TextDiff;
use weft_core::{Conflict, Difference, FieldChange, Result, ScriptReview, Undone, commands::*};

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
    /// Puts the scene, an entity, an asset, a script or game.json back as it was, as a new change
    Restore {
        /// A change's id or a version's name
        change: String,
        /// An entity's id, or a path, now or then [default: the whole scene]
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
            let label = if conflict.passage.is_some() { String::new() } else { choice.label.clone() };
            [format!("  {}", name(index)), label, by.unwrap_or_default(), current.to_owned()]
        });
        let _ = writeln!(text, "{}  {}: {}", conflict.id, place(&conflict.thing), conflict.summary);
        let (choices, quote) = (table(rows, ""), |lines: &str| indented(lines, "    | "));
        text.extend(conflict.passage.iter().map(|passage| format!("  base\n{}", quote(&passage.base))));
        for (row, choice) in choices.lines().zip(&conflict.choices).filter(|_| conflict.passage.is_some()) {
            let _ = write!(text, "{row}\n{}", quote(choice.value.as_str().unwrap_or_default()));
        }
        text.extend(conflict.passage.is_none().then_some(choices));
    }
    text
}

pub(crate) fn differences(differences: &[Difference]) -> String {
    let mut text = String::new();
    for Difference { kind, thing, fields } in differences {
        let (texts, fields): (Vec<_>, Vec<_>) =
            fields.iter().partition(|it| thing.script.is_some() && it.field == "text");
        let rows = fields
            .iter()
            .map(|change| [format!("    {}", change.field), format!("{} -> {}", change.before, change.after)]);
        let _ = write!(text, "{:8} {}\n{}", format!("{kind:?}").to_lowercase(), place(thing), table(rows, ""));
        text.extend(texts.into_iter().map(changed_lines));
    }
    if text.is_empty() { "Nothing differs.\n".to_owned() } else { text }
}

/// Whether each script would load after a merge.
pub(crate) fn verdicts(scripts: &[ScriptReview]) -> String {
    let verdict = |script: &ScriptReview| match script.problems.first() {
        Some(problem) => format!("{} would not compile: {problem}\n", script.file),
        None => format!("{} would compile.\n", script.file),
    };
    scripts.iter().map(verdict).collect()
}

fn changed_lines(change: &FieldChange) -> String {
    let [before, after] = [&change.before, &change.after].map(|text| text.as_str().unwrap_or_default());
    indented(&TextDiff::from_lines(before, after).unified_diff().missing_newline_hint(false).to_string(), "    ")
}

fn indented(text: &str, margin: &str) -> String {
    text.lines().flat_map(|line| [margin, line, "\n"]).collect()
}

fn place(thing: &weft_core::Thing) -> String {
    let layer = thing.layer.as_ref().filter(|_| thing.entity.is_some());
    layer.map_or_else(|| thing.path.clone(), |layer| format!("{} in {layer}", thing.path))
}

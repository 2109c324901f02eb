//! `weft workspace`.

use clap::{Args, Subcommand, ValueEnum};
use weft_core::{Result, ReviewState, Settlement, Side, Target, Way, WorkspaceReport, commands::*};

use crate::{
    context::Context,
    history::{conflicts, differences, verdicts},
    output::table,
};

/// Wherever NAME is left out, it is the current workspace.
#[derive(Subcommand)]
pub(crate) enum WorkspaceAction {
    /// Makes a workspace
    New {
        name: String,
        /// Its parent [default: the current workspace]
        #[arg(long, value_name = "NAME")]
        from: Option<String>,
        /// Starts it at a change or a named version [default: the parent as it is now]
        #[arg(long, value_name = "CHANGE")]
        at: Option<String>,
        /// Switches to it too
        #[arg(long)]
        switch: bool,
    },
    /// Lists the workspaces
    List {
        /// Archived ones too
        #[arg(long)]
        all: bool,
    },
    /// Takes this copy, its editor and its visible files to a workspace
    Switch { name: String },
    /// Says what merging a workspace would do
    Diff {
        name: Option<String>,
        /// Says what updating it would do instead
        #[arg(long)]
        update: bool,
        #[command(flatten)]
        sides: Sides,
    },
    /// Merges a workspace into its parent, and approves its review
    Merge(Merge),
    /// Brings the parent's work into a workspace
    Update(Merge),
    /// Takes a merge out of the parent again
    Revert {
        name: Option<String>,
        /// The merge's id in `weft log` [default: the workspace's latest]
        #[arg(long, value_name = "CHANGE")]
        merge: Option<String>,
    },
    /// Asks for a review
    Submit {
        name: Option<String>,
        #[arg(short, long, default_value = "")]
        message: String,
    },
    /// Answers a review by asking for changes
    RequestChanges {
        name: Option<String>,
        #[arg(short, long)]
        message: String,
    },
    /// Closes a workspace to edits, and keeps its history
    Archive { name: Option<String> },
    /// Opens an archived workspace again
    Unarchive { name: String },
}

#[derive(Args)]
pub(crate) struct Merge {
    name: Option<String>,
    #[command(flatten)]
    sides: Sides,
}

#[derive(Args)]
pub(crate) struct Sides {
    /// Settles every conflict for one side
    #[arg(long, value_enum)]
    take: Option<SideName>,
    /// Settles this conflict for the parent's side
    #[arg(long, value_name = "ID")]
    ours: Vec<String>,
    /// Settles this conflict for the workspace's side
    #[arg(long, value_name = "ID")]
    theirs: Vec<String>,
}

#[derive(Clone, Copy, ValueEnum)]
enum SideName {
    /// The parent's
    Ours,
    /// The workspace's
    Theirs,
}

impl Context {
    pub(crate) fn workspace(&self, action: WorkspaceAction) -> Result<()> {
        let say = |verb: &str, report: WorkspaceReport| self.output.print(&report, |it| format!("{verb} {}.", it.name));
        match action {
            WorkspaceAction::New { name, from, at, switch } => {
                let made = self.call_on(named(from), NewWorkspace { name, at })?;
                if switch {
                    say("Made and switched to", self.call_on(named(Some(made.id)), SwitchWorkspace {})?)
                } else {
                    say("Made", made)
                }
            }
            WorkspaceAction::List { all } => {
                let mut list = self.call(ListWorkspaces {})?;
                list.workspaces.retain(|workspace| all || workspace.current || !workspace.archived);
                self.output.print(&list, |list| table(list.workspaces.iter().map(row), ""))
            }
            WorkspaceAction::Switch { name } => {
                say("Switched to", self.call_on(named(Some(name)), SwitchWorkspace {})?)
            }
            WorkspaceAction::Diff { name, update, sides } => {
                let way = if update { Way::Update } else { Way::Merge };
                let diff = DiffWorkspace { way, settlement: sides.into(), limit: None };
                self.output.print(&self.call_on(named(name), diff)?, |it| {
                    differences(&it.changes)
                        + &conflicts(&it.conflicts, |index| ["ours", "theirs"][index.min(1)].to_owned())
                        + &verdicts(&it.scripts)
                })
            }
            WorkspaceAction::Merge(merge) => self.merge(merge, Way::Merge),
            WorkspaceAction::Update(merge) => self.merge(merge, Way::Update),
            WorkspaceAction::Revert { name, merge } => {
                self.undone("Done", self.call_on(named(name), RevertMerge { change: merge })?)
            }
            WorkspaceAction::Submit { name, message } => {
                say("Submitted", self.call_on(named(name), SubmitWorkspace { text: message })?)
            }
            WorkspaceAction::RequestChanges { name, message } => {
                say("Asked for changes to", self.call_on(named(name), RequestChanges { text: message })?)
            }
            WorkspaceAction::Archive { name } => {
                say("Archived", self.call_on(named(name), ArchiveWorkspace { archived: true })?)
            }
            WorkspaceAction::Unarchive { name } => {
                say("Reopened", self.call_on(named(Some(name)), ArchiveWorkspace { archived: false })?)
            }
        }
    }

    fn merge(&self, Merge { name, sides }: Merge, way: Way) -> Result<()> {
        let merge = MergeWorkspace { way, settlement: sides.into(), revision: None };
        self.output.print(&self.call_on(named(name), merge)?, |merged| match &merged.change {
            Some(change) => format!("Merged into {} as change {change}.", merged.workspace),
            None => format!("{} has all of that already.", merged.workspace),
        })
    }
}

impl From<Sides> for Settlement {
    fn from(Sides { take, ours, theirs }: Sides) -> Self {
        let take = take.map(|side| if matches!(side, SideName::Ours) { Side::Ours } else { Side::Theirs });
        let choices =
            ours.into_iter().map(|id| (id, Side::Ours)).chain(theirs.into_iter().map(|id| (id, Side::Theirs)));
        Self { choices: choices.collect(), take }
    }
}

fn named(workspace: Option<String>) -> Target {
    Target { workspace, scene: None }
}

fn row(workspace: &WorkspaceReport) -> [String; 3] {
    let standing = workspace
        .parent
        .as_ref()
        .map(|parent| format!("{} ahead of {parent}, {} behind", workspace.ahead, workspace.behind));
    let state = match workspace.review.as_ref().map(|review| review.state) {
        _ if workspace.archived => "archived",
        Some(ReviewState::Open) => "waiting for review",
        Some(ReviewState::ChangesRequested) => "changes requested",
        Some(ReviewState::Merged) => "merged",
        None => "",
    };
    [
        format!("{} {}", if workspace.current { '*' } else { ' ' }, workspace.name),
        standing.unwrap_or_default(),
        state.to_owned(),
    ]
}

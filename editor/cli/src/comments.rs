//! `weft comment` and `weft inbox`.

use clap::Subcommand;
use weft_core::{InboxItem, InboxKind, Result, Thread, commands::*};

use crate::{
    context::Context,
    output::{ago, table},
};

#[derive(Subcommand)]
pub(crate) enum CommentAction {
    /// Lists the open threads
    List {
        /// Resolved ones too
        #[arg(long)]
        all: bool,
    },
    /// Starts a thread
    Add {
        text: String,
        /// Pins it to an entity
        #[arg(long, value_name = "PATH", required_unless_present = "at")]
        on: Option<String>,
        /// Pins it to a point, in the entity's space if there is one
        #[arg(long, value_name = "X,Y,Z", value_parser = point, allow_hyphen_values = true)]
        at: Option<[f64; 3]>,
    },
    /// Shows a thread, and marks it as read
    Show { thread: String },
    /// Answers in a thread
    Reply { thread: String, text: String },
    /// Closes a thread
    Resolve { thread: String },
    /// Opens a resolved thread again
    Reopen { thread: String },
}

impl Context {
    pub(crate) fn comment(&self, action: CommentAction) -> Result<()> {
        let thread = match action {
            CommentAction::List { all } => {
                let mut list = self.call(ListComments {})?;
                list.threads.retain(|thread| all || !thread.resolved);
                let text = |list: &ThreadList| match list.threads.as_slice() {
                    [] => "There are no open comments.".to_owned(),
                    threads => threads.iter().map(describe).collect(),
                };
                return self.output.print(&list, text);
            }
            CommentAction::Add { text, on, at } => self.call(AddComment { text, entity: on, point: at }),
            CommentAction::Show { thread } => self.call(ReadComment { thread }),
            CommentAction::Reply { thread, text } => self.call(Reply { thread, text }),
            CommentAction::Resolve { thread } => self.call(ResolveComment { thread, resolved: true }),
            CommentAction::Reopen { thread } => self.call(ResolveComment { thread, resolved: false }),
        }?;
        self.output.print(&thread, describe)
    }

    pub(crate) fn inbox(&self) -> Result<()> {
        let row = |item: &InboxItem| {
            let what = match item.kind {
                InboxKind::Reply => "replied in thread",
                InboxKind::ReviewRequest => "asks for a review of",
                InboxKind::ChangesRequested => "asks for changes to",
            };
            [ago(item.time), format!("{} {what} {}", item.author.name, item.id), item.text.replace('\n', " ")]
        };
        self.output
            .print(&self.call(ReadInbox {})?, |inbox| table(inbox.items.iter().map(row), "Nothing is waiting for you."))
    }
}

fn describe(thread: &Thread) -> String {
    let [x, y, z] = thread.point;
    let place = thread.path.as_ref().map_or_else(|| format!("at {x}, {y}, {z}"), |path| format!("on {path}"));
    let rows =
        thread.messages.iter().map(|it| [format!("  {}", it.author.name), ago(it.time), it.text.replace('\n', " ")]);
    format!("{}  {place}{}\n{}", thread.id, if thread.resolved { ", resolved" } else { "" }, table(rows, ""))
}

fn point(text: &str) -> Result<[f64; 3], &'static str> {
    let numbers: Option<Vec<f64>> =
        text.split(',').map(|it| it.trim().parse().ok().filter(|it: &f64| it.is_finite())).collect();
    numbers.and_then(|numbers| numbers.try_into().ok()).ok_or("expected three numbers, such as 0,1.5,-2")
}

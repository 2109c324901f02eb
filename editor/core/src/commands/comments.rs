//! Comments and the inbox.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{Editor, Error, InboxItem, Location, Result, Thread, command};

#[derive(Serialize, Deserialize, TS)]
pub struct ListComments {}

#[derive(Debug, Serialize, Deserialize, TS)]
pub struct ThreadList {
    pub threads: Vec<Thread>,
}

command!("listComments": ListComments => ThreadList, |_, project, target| {
    project.at(target, |editor, at| Ok(ThreadList { threads: editor.threads(at.workspace)? }))
});

#[derive(Serialize, Deserialize, TS)]
pub struct AddComment {
    pub text: String,
    /// A path or an id.
    #[ts(optional = nullable)]
    pub entity: Option<String>,
    /// In the entity's space if there is one, and else in the world's. The origin if left out.
    #[ts(optional = nullable)]
    pub point: Option<[f64; 3]>,
}

command!("addComment": AddComment => Thread, |AddComment { text, entity, point }, project, target| {
    project.at(target, |editor, at| {
        let tree = editor.stage(at)?.scene().tree();
        let entity = entity.map(|entity| tree.find(&entity)).transpose()?;
        let id = editor.comment(at, entity, point.unwrap_or_default(), &text)?;
        thread(editor, at, &id)
    })
});

#[derive(Serialize, Deserialize, TS)]
pub struct Reply {
    pub thread: String,
    pub text: String,
}

command!("reply": Reply => Thread, |Reply { thread: id, text }, project, target| {
    project.at(target, |editor, at| editor.reply(&id, &text).and_then(|()| thread(editor, at, &id)))
});

#[derive(Serialize, Deserialize, TS)]
pub struct ResolveComment {
    pub thread: String,
    pub resolved: bool,
}

command!("resolveComment": ResolveComment => Thread, |ResolveComment { thread: id, resolved }, project, target| {
    project.at(target, |editor, at| editor.set_resolved(&id, resolved).and_then(|()| thread(editor, at, &id)))
});

/// Gives a thread, and marks it as read.
#[derive(Serialize, Deserialize, TS)]
pub struct ReadComment {
    pub thread: String,
}

command!("readComment": ReadComment => Thread, |ReadComment { thread: id }, project, target| {
    let read = project.at(target, |editor, at| editor.mark_read(&id).and_then(|()| thread(editor, at, &id)));
    project.notify();
    read
});

#[derive(Serialize, Deserialize, TS)]
pub struct ReadInbox {}

#[derive(Debug, Serialize, Deserialize, TS)]
pub struct Inbox {
    pub items: Vec<InboxItem>,
}

command!("inbox": ReadInbox => Inbox, |_, project, _| Ok(Inbox { items: project.editor()?.inbox()? }));

fn thread(editor: &mut Editor, at: Location, id: &str) -> Result<Thread> {
    editor
        .threads(at.workspace)?
        .into_iter()
        .find(|thread| thread.id == id)
        .ok_or_else(|| Error::not_found("no such comment"))
}

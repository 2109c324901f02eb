//! Comments, pinned to an entity or a point.
//!
//! Every key names its author where other documents have a layer, and nobody can write another's.
//!
//! | Key | Value, as JSON |
//! | --- | --- |
//! | `thread:<id>/<author>/pin` | where it is |
//! | `thread:<id>/<author>/message:<id>` | a time and a text |
//! | `thread:<id>/<author>/resolved` | a time, and whether it is resolved; the latest counts |

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use weft_doc::{Key, Value, WorkspaceId};
use weft_format::{EntityId, LayerId};
use weft_link::PersonId;

use super::{
    Editor, Location,
    table::{Table, json},
};
use crate::{Error, Person, Result};

const PREFIX: &str = "thread:";
/// Which messages this copy has shown its person. Reading makes no change.
pub(super) const SEEN: &str = "seen";
const MAX_TEXT_BYTES: usize = 20_000;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Thread {
    pub id: String,
    /// Where it was started. It shows in every workspace.
    pub workspace: String,
    pub scene: LayerId,
    pub entity: Option<EntityId>,
    /// The entity's path, or its name if it has been deleted.
    pub path: Option<String>,
    /// In the entity's space if there is one, so that it follows it, and else in the world's.
    pub point: [f64; 3],
    pub resolved: bool,
    /// How many of other people's messages this copy has not shown.
    pub unread: usize,
    /// Oldest first.
    pub messages: Vec<Message>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Message {
    pub author: Person,
    /// Seconds since 1970.
    #[ts(type = "number")]
    pub time: u64,
    pub text: String,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Pin {
    workspace: String,
    pub(crate) scene: LayerId,
    pub(crate) entity: Option<EntityId>,
    pub(crate) point: [f64; 3],
}

/// Something said at a time in milliseconds, which is later than all that its author had seen in the thread.
#[derive(Clone, Debug, Serialize, Deserialize)]
struct Timed<T> {
    time: u64,
    value: T,
}

/// A thread as it is stored.
#[derive(Clone, Debug)]
pub(crate) struct Discussion {
    pub(crate) id: String,
    pub(crate) pin: Pin,
    messages: Vec<(PersonId, Timed<String>)>,
    resolved: Timed<bool>,
}

impl Discussion {
    pub(crate) fn is_resolved(&self) -> bool {
        self.resolved.value
    }

    pub(crate) fn authors(&self) -> impl ExactSizeIterator<Item = PersonId> {
        self.messages.iter().map(|(author, _)| *author)
    }
}

pub(super) fn check_text(text: &str) -> Result<()> {
    if text.len() > MAX_TEXT_BYTES {
        Err(Error::invalid(format!("a text can be at most {MAX_TEXT_BYTES} bytes long")))
    } else {
        Ok(())
    }
}

/// Oldest first. Whatever cannot be read is passed over.
pub(super) fn read(table: &Table) -> Vec<Discussion> {
    let mut threads: BTreeMap<&str, Vec<(PersonId, &str, &str)>> = BTreeMap::new();
    for (key, value) in table.starting_with(PREFIX) {
        if let (Ok(author), Some(text)) = (key.layer().parse(), value.as_text()) {
            threads.entry(&key.subject()[PREFIX.len()..]).or_default().push((author, key.field(), text));
        }
    }
    let discussion = |(id, registers): (&str, Vec<(PersonId, &str, &str)>)| {
        let named =
            |name: &'static str| registers.iter().filter(move |(_, field, _)| field.split(':').next() == Some(name));
        let messages =
            named("message").filter_map(|(author, _, text)| Some((*author, serde_json::from_str(text).ok()?)));
        let mut messages: Vec<(PersonId, Timed<String>)> = messages.collect();
        messages.sort_by_key(|(_, message)| message.time);
        let starter = messages.first()?.0;
        let pin = named("pin")
            .max_by_key(|(author, ..)| *author == starter)
            .and_then(|(.., text)| serde_json::from_str(text).ok())?;
        let verdicts = named("resolved").filter_map(|(.., text)| serde_json::from_str::<Timed<bool>>(text).ok());
        let resolved = verdicts.max_by_key(|it| it.time).unwrap_or(Timed { time: 0, value: false });
        Some(Discussion { id: id.to_owned(), pin, messages, resolved })
    };
    let mut discussions: Vec<Discussion> = threads.into_iter().filter_map(discussion).collect();
    discussions.sort_by_key(|discussion| discussion.messages[0].1.time);
    discussions
}

impl Editor {
    /// Paths are those of `workspace`.
    pub fn threads(&mut self, workspace: WorkspaceId) -> Result<Vec<Thread>> {
        let mut threads = Vec::new();
        for discussion in self.discussions.clone() {
            let Pin { workspace: started_in, scene, entity, point } = discussion.pin.clone();
            let stage = self.stage(Location { workspace, scene })?;
            let (tree, known) = (stage.scene().tree(), entity.filter(|&entity| stage.knows(entity)));
            let path = known.map(|it| if tree.contains(it) { tree.path(it) } else { stage.name(it).to_string() });
            let message = |(author, said): &(PersonId, Timed<String>)| Message {
                author: self.person(*author),
                time: said.time / 1000,
                text: said.value.clone(),
            };
            threads.push(Thread {
                workspace: started_in.parse().map_or(started_in, |id| self.workspace_name(id)),
                scene,
                entity,
                path,
                point,
                resolved: discussion.is_resolved(),
                unread: self.unread(&discussion),
                messages: discussion.messages.iter().map(message).collect(),
                id: discussion.id,
            });
        }
        Ok(threads)
    }

    pub(crate) fn discussions(&self) -> &[Discussion] {
        &self.discussions
    }

    /// Returns the thread's id.
    pub fn comment(
        &mut self,
        location: Location,
        entity: Option<EntityId>,
        point: [f64; 3],
        text: &str,
    ) -> Result<String> {
        if !point.iter().all(|number| number.is_finite()) {
            return Err(Error::invalid("a point is three finite numbers"));
        }
        let id = format!("{:010x}", self.pen.environment.random.u64(..1 << 40));
        let pin = Pin { workspace: location.workspace.to_string(), scene: location.scene, entity, point };
        let values = vec![(self.own_key(&id, "pin"), json(&pin)), self.message(&id, 0, text)?];
        self.write_comments(values).map(|()| id)
    }

    pub fn reply(&mut self, thread: &str, text: &str) -> Result<()> {
        let latest = self.discussion(thread)?.messages.last().map_or(0, |(_, message)| message.time);
        let message = self.message(thread, latest, text)?;
        self.write_comments(vec![message])?;
        self.mark_read(thread)
    }

    pub fn set_resolved(&mut self, thread: &str, resolved: bool) -> Result<()> {
        let time = self.discussion(thread)?.resolved.time.saturating_add(1).max((self.pen.environment.clock)());
        self.write_comments(vec![(self.own_key(thread, "resolved"), json(&Timed { time, value: resolved }))])?;
        self.mark_read(thread)
    }

    pub fn mark_read(&mut self, thread: &str) -> Result<()> {
        let others = self.discussion(thread)?.authors().filter(|&author| author != self.me()).count();
        self.seen.insert(thread.to_owned(), others);
        Ok(self.replica.lock().set_local_value(SEEN, &serde_json::to_vec(&self.seen).map_err(Error::invalid)?)?)
    }

    pub(crate) fn unread(&self, discussion: &Discussion) -> usize {
        let me = self.me();
        discussion
            .authors()
            .filter(|&author| author != me)
            .count()
            .saturating_sub(self.seen.get(&discussion.id).copied().unwrap_or(0))
    }

    pub(crate) fn discussion(&self, id: &str) -> Result<&Discussion> {
        let missing = || Error::not_found(format!("there is no comment {id:?}; `weft comment list` gives their ids"));
        self.discussions.iter().find(|discussion| discussion.id == id).ok_or_else(missing)
    }

    fn message(&mut self, thread: &str, after: u64, text: &str) -> Result<(Key, Value)> {
        check_text(text)?;
        if text.trim().is_empty() {
            return Err(Error::invalid("a comment cannot be empty"));
        }
        let environment = &mut self.pen.environment;
        let (time, id) = ((environment.clock)().max(after.saturating_add(1)), environment.random.u32(..));
        Ok((self.own_key(thread, &format!("message:{id:08x}")), json(&Timed { time, value: text.trim() })))
    }

    fn own_key(&self, thread: &str, field: &str) -> Key {
        Key::new(format_args!("{PREFIX}{thread}"), self.me(), field)
    }

    pub(super) fn write_comments(&mut self, values: Vec<(Key, Value)>) -> Result<()> {
        let change = self.comments.draft(&self.replica, &mut self.pen, values)?;
        self.commit_all(vec![change])
    }
}

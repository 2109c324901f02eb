//! What concurrent work has left for a person to settle.
//!
//! Conflicts are read from the document and never stored, so every peer lists the same ones. Settling one is an
//! ordinary change that follows both sides.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::Value as Json;
use ts_rs::TS;
use weft_doc::{Key, Value, WorkspaceId};
use weft_format::{EntityId, LayerId, Revision};
use weft_link::PersonId;
use weft_stage::Register;

use super::{Editor, components::presence_of, describe::Thing, survey::survey};
use crate::{Error, Person, Result};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Conflict {
    /// Changes when the choices do, so a choice made on a stale list is refused.
    pub id: String,
    pub kind: ConflictKind,
    #[serde(flatten)]
    pub thing: Thing,
    /// For a value: `Component.field`, or as in a diff.
    pub field: Option<String>,
    pub summary: String,
    /// For a conflict in a script's text. Each choice's value is what one side made of these lines.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub passage: Option<Passage>,
    pub choices: Vec<Choice>,
}

/// Lines of a script, as they were before either side rewrote them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Passage {
    /// The first, from 1.
    pub line: usize,
    pub base: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum ConflictKind {
    /// One field was given different values.
    Value,
    /// Something was deleted while someone else worked on it or inside it.
    Orphan,
    /// Entities were moved inside each other, or prefabs were placed inside each other.
    Cycle,
    /// Two siblings were given one name.
    Name,
    /// Both sides of a merge rewrote the same lines of a script.
    Text,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Choice {
    pub label: String,
    pub value: Json,
    /// Whose work this choice keeps.
    pub author: Option<Person>,
    /// When they did it, in seconds since 1970.
    #[ts(type = "number | null")]
    pub time: Option<u64>,
    /// Whether the scene shows this now.
    pub current: bool,
}

/// A conflict before people's names are filled in, with what each choice would write.
#[derive(Clone)]
pub(super) struct Dispute {
    pub(super) kind: ConflictKind,
    pub(super) register: Register,
    /// The register, as people call it.
    pub(super) field: String,
    pub(super) thing: Thing,
    pub(super) summary: String,
    pub(super) passage: Option<Passage>,
    pub(super) options: Vec<Remedy>,
}

#[derive(Clone, Default)]
pub(super) struct Remedy {
    pub(super) label: String,
    pub(super) value: Json,
    pub(super) by: Option<(PersonId, u64)>,
    pub(super) current: bool,
    pub(super) values: Vec<(Key, Value)>,
}

impl Dispute {
    pub(super) fn id(&self) -> String {
        let values: Vec<_> = self.options.iter().map(|option| &option.values).collect();
        let text = match &self.passage {
            Some(passage) => {
                let sides: Vec<_> = self.options.iter().map(|option| &option.value).collect();
                format!("{:?} {passage:?} {sides:?}", self.register.script())
            }
            None => format!("{:?} {} {values:?}", self.kind, self.register.key()),
        };
        blake3::hash(text.as_bytes()).to_hex()[..10].to_owned()
    }
}

impl Editor {
    pub fn conflicts(&mut self, workspace: WorkspaceId) -> Result<Vec<Conflict>> {
        Ok(self.disputes(workspace)?.iter().map(|dispute| self.report(dispute)).collect())
    }

    pub(crate) fn conflict_count(&mut self, workspace: WorkspaceId) -> Result<usize> {
        Ok(self.disputes(workspace)?.len())
    }

    pub(crate) fn conflicts_on(&mut self, location: super::Location, entity: EntityId) -> Result<Vec<Conflict>> {
        let is_on = |it: &&Dispute| it.thing.entity == Some(entity) && it.thing.scene == Some(location.scene);
        Ok(self.disputes(location.workspace)?.iter().filter(is_on).map(|dispute| self.report(dispute)).collect())
    }

    /// Settles a conflict with one of its choices, counted from 0.
    pub fn resolve(&mut self, workspace: WorkspaceId, id: &str, choice: usize) -> Result<Revision> {
        self.check_writable(workspace)?;
        let disputes = self.disputes(workspace)?;
        let gone =
            || Error::not_found(format!("there is no conflict {id:?}; it may have been settled or changed since"));
        let dispute = disputes.iter().find(|dispute| dispute.id() == id).ok_or_else(gone)?;
        let count = dispute.options.len();
        let remedy =
            dispute.options.get(choice).ok_or_else(|| Error::invalid(format!("that conflict has {count} choices")))?;
        self.write(workspace, format!("Settle a conflict on {}", dispute.thing.path), remedy.values.clone())
    }

    pub(super) fn report(&self, dispute: &Dispute) -> Conflict {
        let choice = |remedy: &Remedy| Choice {
            label: remedy.label.clone(),
            value: remedy.value.clone(),
            author: remedy.by.map(|(author, _)| self.person(author)),
            time: remedy.by.map(|(_, time)| time),
            current: remedy.current,
        };
        Conflict {
            id: dispute.id(),
            kind: dispute.kind,
            thing: dispute.thing.clone(),
            field: (dispute.kind == ConflictKind::Value).then(|| dispute.field.clone()),
            summary: dispute.summary.clone(),
            passage: dispute.passage.clone(),
            choices: dispute.options.iter().map(choice).collect(),
        }
    }

    fn disputes(&mut self, id: WorkspaceId) -> Result<Arc<[Dispute]>> {
        let workspace = self.workspace(id)?;
        if let Some(disputes) = &workspace.disputes {
            return Ok(disputes.clone());
        }
        let scenes: Vec<LayerId> = workspace.catalog().scenes().map(|(scene, _)| scene).collect();
        for &scene in &scenes {
            workspace.stage(scene);
        }

        let disputes = survey(self, id, &scenes);
        Ok(self.workspace(id)?.disputes.insert(disputes.into()).clone())
    }
}

/// Choosing a value for a field also keeps its component.
pub(super) fn with_presence(register: Register, value: Value) -> Vec<(Key, Value)> {
    let presence = presence_of(register).filter(|_| !value.is_null()).map(|key| (key, Value::Bool(true)));
    [(register.key(), value)].into_iter().chain(presence).collect()
}

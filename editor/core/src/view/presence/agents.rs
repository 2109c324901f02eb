//! The agents that are connected. One that falls silent has gone, since its process may have been killed.

use std::{collections::BTreeMap, time::Duration};

use serde::Serialize;
use ts_rs::TS;
use weft_doc::WorkspaceId;
use weft_net::Heard;

use crate::{
    Editor, Person,
    commands::agent::AgentHere,
    project::{Topic, Voice},
};

const PATIENCE: Duration = Duration::from_secs(10);
const MOST_AGENTS: usize = 16;
const MOST_DOING_BYTES: usize = 200;

#[derive(Default)]
pub(super) struct Agents(BTreeMap<Voice, (u64, AgentHere, Duration)>);

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct AgentAtWork {
    pub person: Person,
    pub workspace: String,
    /// What it last did.
    pub doing: String,
}

impl Agents {
    pub(super) fn hear(&mut self, heard: &Heard) {
        let Heard::Remark(speaker, remark) = heard else { return };
        let Some((voice, (workspace, here))) = Topic::Agent.hear::<(u64, AgentHere)>(*speaker, remark) else { return };
        self.0.remove(&voice);
        if here.doing.is_some() && self.0.len() < MOST_AGENTS {
            self.0.insert(voice, (workspace, here, PATIENCE));
        }
    }

    /// Returns whether any has gone.
    pub(super) fn advance(&mut self, elapsed: Duration) -> bool {
        self.0.values_mut().for_each(|(.., left)| *left = left.saturating_sub(elapsed));
        self.0.extract_if(.., |_, (.., left)| left.is_zero()).count() > 0
    }

    pub(super) fn until_due(&self) -> Option<Duration> {
        self.0.values().map(|&(.., left)| left).min()
    }

    pub(super) fn report(&self, editor: &Editor) -> Vec<AgentAtWork> {
        let report = |(voice, (workspace, AgentHere { agent, doing, .. }, _)): (&Voice, &(u64, AgentHere, _))| {
            let doing = doing.as_deref().unwrap_or_default();
            AgentAtWork {
                person: editor.person(voice.speaker.person).through(Some(agent)),
                workspace: editor.workspace_name(WorkspaceId(*workspace)),
                doing: doing[..doing.floor_char_boundary(MOST_DOING_BYTES)].to_owned(),
            }
        };
        self.0.iter().map(report).collect()
    }
}

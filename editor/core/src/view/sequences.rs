//! The selection's sequences, as their editor shows them.

use std::collections::HashMap;

use serde::Serialize;
use serde_json::Value as Json;
use ts_rs::TS;
use weft_format::{EntityId, schema::ComponentId};
use weft_game::Sequence;

use super::View;

const MOST_SEQUENCES: usize = 50;
/// One more than a sequence can be deep, and can have.
const MOST_DEPTH: usize = 33;
const MOST_STEPS: usize = 1001;

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct SequenceOwner {
    pub id: EntityId,
    pub name: String,
    /// Where another sequence can be added.
    pub free_path: String,
    pub sequences: Vec<StepReport>,
}

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct StepReport {
    pub id: EntityId,
    pub path: String,
    /// Of its `Step`.
    #[ts(type = "Record<string, JsonValue>")]
    pub fields: Json,
    /// Why it does nothing.
    pub problem: Option<&'static str>,
    pub steps: Vec<StepReport>,
}

impl View {
    pub(super) fn sequence_owner(&self) -> Option<SequenceOwner> {
        let (world, tree) = (&*self.world, self.world.tree());
        let id = tree.lineage(self.selection.active()?).find(|&above| !world.has(above, ComponentId::Step))?;
        let roots = world.with_component(ComponentId::Step).filter(|&step| tree.parent(step) == Some(id));
        let mut roots = Vec::from_iter(roots.take(MOST_SEQUENCES));
        roots.sort_by_key(|&root| tree.place(root).map(|place| place.order.clone()));
        let report = |root| {
            let problems = match Sequence::root_of(world, root) {
                Some(_) => Sequence::compile(world, root).problems,
                None => vec![(root, "it is not inside an on step")],
            };
            self.step_report(root, 0, &mut { MOST_STEPS }, &problems.into_iter().collect())
        };
        let path = tree.path(id);
        let numbered = (2..).map(|number| format!("{path}/Sequence{number}"));
        Some(SequenceOwner {
            id,
            name: tree.name(id)?.to_string(),
            free_path: [format!("{path}/Sequence")].into_iter().chain(numbered).find(|it| tree.find(it).is_err())?,
            sequences: roots.into_iter().filter_map(report).collect(),
        })
    }

    fn step_report(
        &self,
        id: EntityId,
        depth: usize,
        room: &mut usize,
        problems: &HashMap<EntityId, &'static str>,
    ) -> Option<StepReport> {
        let fields = self.world.components(id)?.to_json().remove(ComponentId::Step.name())?;
        *room = room.checked_sub(1)?;
        let inside = self.world.tree().children(Some(id)).filter(|_| depth < MOST_DEPTH);
        let steps = inside.filter_map(|step| self.step_report(step, depth + 1, room, problems)).collect();
        Some(StepReport { id, path: self.world.tree().path(id), fields, problem: problems.get(&id).copied(), steps })
    }
}

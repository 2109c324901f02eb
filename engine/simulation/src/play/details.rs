//! What a debugger shows of a game besides its entities' components.

use std::collections::BTreeMap;

use glam::DVec3;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value as Json, json};
use ts_rs::TS;
use weft_format::{EntityId, schema::tidy};
use weft_script::Variable;

use super::{Event, Play, Scalar};

const MAX_EVENTS: usize = 200;

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(rename = "RuntimeDetails")]
pub struct Details {
    /// Seconds of game time.
    pub time: f64,
    /// What scripts have set with `state_set`.
    #[ts(type = "Record<string, JsonValue>")]
    pub state: Map<String, Json>,
    /// For each module, the variables of its top level that its update uses. None are known during a stop.
    pub variables: BTreeMap<String, Vec<Variable>>,
    /// Of the last tick.
    #[ts(type = "Record<string, JsonValue>")]
    pub input: Json,
    /// The first 200 that scripts could read in the last tick.
    pub events: Vec<EventReport>,
    /// By path, for the entities of the query that have a body, a state or a group, or are disabled.
    pub entities: BTreeMap<String, EntityDetails>,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct EntityDetails {
    pub enabled: bool,
    pub body: Option<BodyReport>,
    /// What scripts have set with `entity_state_set`.
    #[ts(type = "Record<string, JsonValue>")]
    pub state: Map<String, Json>,
    pub groups: Vec<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct BodyReport {
    pub linear_velocity: [f64; 3],
    /// In degrees a second.
    pub angular_velocity: [f64; 3],
    pub asleep: bool,
    /// Paths.
    pub touching: Vec<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct EventReport {
    pub name: String,
    /// A path, or the id of an entity that is gone.
    pub source: Option<String>,
    pub target: Option<String>,
    pub value: Json,
}

impl Play {
    /// With no variables.
    pub(crate) fn details(&self, entities: impl Iterator<Item = EntityId>) -> Details {
        let input = &self.controls.now;
        let event = |Event { name, source, target, value, .. }: &Event| EventReport {
            name: name.to_string(),
            source: source.map(|it| self.label(it)),
            target: target.map(|it| self.label(it)),
            value: value.as_ref().map_or(Json::Null, Scalar::to_json),
        };
        Details {
            time: self.clock.now(),
            state: self.store.all(None),
            variables: BTreeMap::new(),
            input: json!({
                "move": input.movement, "look": input.look, "pointer": input.pointer, "touch": input.touch,
                "actions": input.actions, "keys": input.keys,
            }),
            events: self.events.delivered.iter().take(MAX_EVENTS).map(event).collect(),
            entities: entities.filter_map(|entity| Some((self.path(entity), self.entity_details(entity)?))).collect(),
        }
    }

    pub(crate) fn label(&self, entity: EntityId) -> String {
        if self.is_alive(entity) { self.path(entity) } else { entity.to_string() }
    }

    fn entity_details(&self, entity: EntityId) -> Option<EntityDetails> {
        let numbers = |velocity: Option<DVec3>| tidy(velocity.filter(|it| it.is_finite()).unwrap_or_default()).into();
        let body = self.physics.is_asleep(entity).map(|asleep| BodyReport {
            linear_velocity: numbers(self.physics.linear_velocity(entity)),
            angular_velocity: numbers(self.physics.angular_velocity(entity)),
            asleep,
            touching: self.physics.touching(entity).map(|other| self.label(other)).collect(),
        });
        let (state, groups) =
            (self.store.all(Some(entity)), Vec::from_iter(self.groups.of(entity).map(|it| it.to_string())));
        let enabled = self.world.is_enabled(entity);
        (body.is_some() || !state.is_empty() || !groups.is_empty() || !enabled).then_some(EntityDetails {
            enabled,
            body,
            state,
            groups,
        })
    }
}

//! The open timeline: its playhead, the scene as it is there, and edits that become keys.
//!
//! What the playhead shows is a detour, like a drag's preview, so scrubbing makes no change.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use serde_json::Value as Json;
use ts_rs::TS;
use weft_animation::Moment;
use weft_format::{
    Edit, EntityId,
    schema::{ComponentId, Easing, KeyTime, Keyed, Timeline, Track},
};

use super::{
    View, ViewEvent,
    previews::{FRAME, LONGEST_STEP},
};
use crate::{
    editor::Detour,
    transaction::{KeyOp, Op, Set, Step, Transaction, find_track},
};

const MOST_LISTED: usize = 200;
const MOST_KEYS_LISTED: usize = 5000;

/// How one person is looking at a timeline. It is no part of the project.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
pub struct Scrubbing {
    /// Null shows the scene as it is authored.
    pub timeline: Option<EntityId>,
    pub seconds: f64,
    pub playing: bool,
    /// Whether an edit to any field becomes a key. One to a field that has a track always does.
    pub recording: bool,
    /// Whether the viewport follows its camera cuts.
    pub cuts: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct TimelineEntry {
    pub id: EntityId,
    pub name: String,
    pub duration: f64,
    #[serde(rename = "loop")]
    pub loops: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct TrackReport {
    pub id: EntityId,
    pub target: Option<EntityId>,
    /// The target's.
    pub name: String,
    pub field: String,
    pub keys: Vec<KeyReport>,
    /// Why it has no effect.
    pub problem: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct KeyReport {
    pub time: f64,
    pub value: Json,
    pub easing: Easing,
}

impl View {
    pub(super) fn scrub(&mut self, scrubbing: Scrubbing) {
        if self.scrubbing.cuts && !(scrubbing.cuts && scrubbing.timeline.is_some()) {
            self.travel.through = None;
        }
        let seconds = KeyTime::from_seconds(scrubbing.seconds.clamp(0.0, 3600.0)).map_or(0.0, KeyTime::seconds);
        (self.scrubbing, self.detour_is_stale) = (Scrubbing { seconds, ..scrubbing }, true);
    }

    /// Returns whether the playhead has moved.
    pub(super) fn advance_timeline(&mut self, elapsed: Duration) -> bool {
        let open = self.open_timeline().filter(|_| self.scrubbing.playing);
        let Some((_, Timeline { duration, loops, speed, .. })) = open else { return false };
        let seconds = self.scrubbing.seconds + elapsed.as_secs_f64().min(LONGEST_STEP) * speed.abs();
        self.scrubbing.playing = loops || seconds < duration;
        self.scrubbing.seconds = if loops { seconds % duration } else { seconds.min(duration) };
        self.detour_is_stale = true;
        true
    }

    pub(super) fn until_timeline_moves(&self) -> Option<Duration> {
        self.open_timeline().filter(|_| self.scrubbing.playing).map(|_| FRAME)
    }

    /// From the world as it is to the playhead's.
    pub(super) fn timeline_detour(&mut self) -> Detour {
        let Some((timeline, _)) = self.open_timeline() else { return Detour::default() };
        let Moment { edits, camera, .. } = Moment::of(&self.world, timeline, self.scrubbing.seconds);
        if self.scrubbing.cuts {
            self.travel.through = camera;
        }
        let back = |edit: &Edit| {
            let &Edit::Set { entity, field, .. } = edit else { return None };
            Some(Edit::Set { entity, field, value: self.world.components(entity)?.explicit(field).cloned() })
        };
        Detour { back: edits.iter().filter_map(back).collect(), there: edits }
    }

    /// The transaction, with keys at the playhead in place of the values that the open timeline would overrule.
    pub(super) fn keyed(&self, transaction: &Transaction) -> Option<Transaction> {
        let (timeline, _) = self.open_timeline()?;
        let mut ops = Vec::new();
        for Step { op, layer } in transaction.ops.iter().cloned() {
            let own = match op {
                Op::Set(set) => self.keys_for(timeline, set),
                other => vec![other],
            };
            ops.extend(own.into_iter().map(|op| Step { op, layer: layer.clone() }));
        }
        Some(Transaction { label: Some(transaction.label()), layer: transaction.layer.clone(), ops })
    }

    pub(super) fn timeline_event(&self) -> ViewEvent {
        let (world, tree) = (&self.world.authored, self.world.authored.tree());
        let name =
            |entity: Option<EntityId>| entity.and_then(|it| tree.name(it)).map(ToString::to_string).unwrap_or_default();
        let entry =
            |(id, Timeline { duration, loops, .. })| TimelineEntry { id, name: name(Some(id)), duration, loops };
        let mut timelines = Vec::from_iter(world.enabled_with().take(MOST_LISTED).map(entry));
        timelines.sort_by(|one, other| one.name.cmp(&other.name));

        let mut room = MOST_KEYS_LISTED;
        let track = |id| {
            let Track { target, field, keys } = world.get(id)?;
            let problem = match (Keyed::find(&field), target.and_then(|target| world.components(target))) {
                (Ok(keyed), Some(components)) => keyed.refusal(&components, &name(target)),
                (Ok(_), None) => Some("its target is not in the scene".to_owned()),
                (Err(why), _) => Some(why),
            };
            let keys = keys.iter().take(room);
            let keys = Vec::from_iter(keys.map(|(at, key)| KeyReport {
                time: at.seconds(),
                value: key.value.to_json(),
                easing: key.easing,
            }));
            room -= keys.len();
            Some(TrackReport { id, target, name: name(target), field: field.to_string(), keys, problem })
        };
        let children = self.scrubbing.timeline.into_iter().flat_map(|timeline| tree.children(Some(timeline)));
        ViewEvent::Timelines { timelines, tracks: children.filter_map(track).take(MOST_LISTED).collect() }
    }

    fn open_timeline(&self) -> Option<(EntityId, Timeline)> {
        let timeline = self.scrubbing.timeline.filter(|_| !self.is_playing() && self.lens.is_none())?;
        Some((timeline, self.world.get(timeline)?))
    }

    fn keys_for(&self, timeline: EntityId, mut set: Set) -> Vec<Op> {
        let (tree, Scrubbing { seconds, recording, .. }) = (self.world.tree(), self.scrubbing);
        let subject = tree.find(&set.entity).ok().zip(ComponentId::named(&set.component));
        let Some((entity, component)) =
            subject.filter(|&(entity, it)| it != ComponentId::Timeline && self.world.has(entity, it))
        else {
            return vec![set.into()];
        };
        let mut ops = Vec::<Op>::new();
        set.data.retain(|name, value| {
            let Some(keyed) = component.field(name).and_then(Keyed::of) else { return true };
            let track = find_track(tree, timeline, (entity, keyed), |child| self.world.get(child));
            let has_keys = track.is_some_and(|(_, track)| !track.keys.is_empty());
            let key = KeyOp {
                timeline: timeline.to_string(),
                entity: entity.to_string(),
                field: keyed.to_string(),
                ..KeyOp::default()
            };
            // A first key later on would hold from the start, and nothing would move.
            ops.extend((recording && !has_keys && seconds > 0.0).then(|| key.clone().into()));
            ops.extend(
                (recording || has_keys).then(|| KeyOp { time: seconds, value: Some(value.clone()), ..key }.into()),
            );
            !(recording || has_keys)
        });
        ops.extend((ops.is_empty() || !set.data.is_empty()).then(|| set.into()));
        ops
    }
}

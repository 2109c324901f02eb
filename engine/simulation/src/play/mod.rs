//! Everything that a tick changes.
//!
//! A script's writes take effect at once, and `turn` can undo them. Its commands wait until all modules have run.

mod commands;
mod controls;
mod crowding;
mod deeds;
mod details;
mod edits;
mod events;
mod groups;
mod hash;
mod host;
mod interface;
mod jobs;
mod motion;
mod parts;
mod players;
mod poses;
mod query;
mod roll;
mod saved;
mod sound;
mod spawning;
mod store;
mod time;
mod travel;
mod turn;

use std::{collections::BTreeMap, sync::Arc};

use mlua::Result;
use serde::{Deserialize, Serialize};
use weft_format::{Entity, EntityId, Loaded, ScriptMessage, ScriptMessageKind, input::Input, schema::ComponentId};
use weft_physics::{Drive, Physics};
use weft_profile::measure;
use weft_runtime::{IdSet, World};
use weft_script::{DeclaredProperty, Place};

pub(crate) use self::{
    commands::Command,
    controls::Controls,
    events::Event,
    motion::{Focus, Follow, Motion, Orbit, Tween},
    parts::Direction,
    players::{Assignment, Gait, Manner, SOLO, Seating},
    poses::{MAX_NUMBER, Placement, facing},
    query::Filter,
    sound::{Fader, Slot, Sounding},
    spawning::{SpawnOptions, Template},
    store::{Scalar, Values, private_to},
    time::SLACK,
};
pub use self::{
    deeds::Deed,
    details::{BodyReport, Details, EntityDetails, EventReport},
    jobs::Job,
    players::PlayerNumber,
    store::Commons,
    travel::{Departure, Luggage},
};
use self::{
    edits::Departures,
    events::Events,
    groups::Groups,
    host::Host,
    motion::Motions,
    parts::Parts,
    players::Players,
    roll::Roll,
    saved::Saved,
    sound::Sounds,
    store::Store,
    time::{Clock, Lifetimes, Timers},
    turn::Turn,
};
use crate::refuse;

const MAX_MESSAGES: usize = 4000;

/// A capsule holds it field by field, by position. So, here and in all that it has, only append, with a default.
#[derive(Serialize, Deserialize)]
pub(crate) struct Play {
    pub(crate) world: World,
    #[serde(skip)]
    pub(crate) loaded: Loaded,
    pub(crate) physics: Physics,
    pub(crate) parts: Parts,
    pub(crate) sounds: Sounds,
    pub(crate) roll: Roll,
    pub(crate) clock: Clock,
    pub(crate) controls: Controls,
    pub(crate) events: Events,
    pub(crate) groups: Groups,
    pub(crate) lifetimes: Lifetimes,
    pub(crate) store: Store,
    pub(crate) saved: Saved,
    pub(crate) host: Host,
    #[serde(skip)]
    pub(crate) turn: Turn,
    /// By their files. Parents come first.
    pub(crate) prefabs: BTreeMap<String, Vec<Entity>>,
    /// The properties of each module that runs.
    #[serde(skip)]
    pub(crate) declared: BTreeMap<Arc<str>, Vec<DeclaredProperty>>,
    #[serde(skip)]
    pub(crate) messages: Vec<ScriptMessage>,
    timers: Timers,
    motions: Motions,
    departures: Departures,
    commands: Vec<Command>,
    /// For the next step of physics.
    drives: Vec<(EntityId, Drive)>,
    /// To be destroyed, each with whether its descendants are too.
    condemned: Vec<(EntityId, bool)>,
    /// The entities that scripts have made.
    spawned: IdSet,
    /// Those of this tick. Their handles work, but nothing finds them until all modules have run.
    unborn: IdSet,
    /// How many ids have been given out. None is given twice, so a stale handle stays stale.
    pub(crate) spawns: u64,
    /// The last tick in which copies were left out for being in one place.
    crowded_at: Option<u64>,
    pub(crate) players: Players,
    /// What a host's guests are to do too. It is not kept otherwise.
    #[serde(skip)]
    pub(crate) echoes: Vec<Direction>,
}

impl Play {
    pub(crate) fn new(mut world: World, loaded: Loaded) -> Self {
        world.take_journal();
        let mut play = Self {
            physics: Physics::new(&world, &loaded),
            roll: Roll::of(world.tree()),
            world,
            loaded,
            parts: Parts::default(),
            sounds: Sounds::default(),
            clock: Clock::default(),
            controls: Controls::default(),
            events: Events::default(),
            groups: Groups::default(),
            lifetimes: Lifetimes::default(),
            store: Store::default(),
            saved: Saved::default(),
            host: Host::default(),
            turn: Turn::default(),
            prefabs: BTreeMap::new(),
            declared: BTreeMap::new(),
            messages: Vec::new(),
            timers: Timers::default(),
            motions: Motions::default(),
            departures: Departures::default(),
            commands: Vec::new(),
            drives: Vec::new(),
            condemned: Vec::new(),
            spawned: IdSet::default(),
            unborn: IdSet::default(),
            spawns: 0,
            crowded_at: None,
            players: Players::default(),
            echoes: Vec::new(),
        };
        play.greet(SOLO, "Player".into());
        play
    }

    pub(crate) fn begin_tick(&mut self, input: &Input) {
        self.clock.advance();
        if self.players.seating != Seating::Hosting {
            let for_gameplay = self.work_interface(input);
            self.controls.advance(for_gameplay.as_ref().unwrap_or(input));
            self.reach_out();
        }
        self.events.deliver();
    }

    pub(crate) fn drive_bodies(&mut self) {
        for (entity, drive) in self.drives.drain(..) {
            // The body was there when the script asked, so it has been destroyed or disabled since.
            let _ = self.physics.drive(&self.world, entity, drive);
        }
    }

    pub(crate) fn step_physics(&mut self) {
        measure!("physics");
        self.drive_bodies();
        self.physics.step(&mut self.world, self.clock.dt);
        self.physics.events().iter().for_each(|contact| self.events.send_contact(contact));
        for warning in self.physics.take_warnings() {
            self.report(ScriptMessageKind::Warning, None, warning);
        }
    }

    pub(crate) fn is_alive(&self, entity: EntityId) -> bool {
        self.roll.number(entity).is_some()
    }

    /// Refuses a stale handle.
    pub(crate) fn alive(&self, entity: impl Into<EntityId>) -> Result<EntityId> {
        let entity = entity.into();
        if self.is_alive(entity) { Ok(entity) } else { stale(entity) }
    }

    /// Refuses an entity that is stale, or lacks a component.
    pub(crate) fn having(&self, entity: impl Into<EntityId>, component: ComponentId) -> Result<EntityId> {
        let entity = self.alive(entity)?;
        if !self.world.has(entity, component) {
            refuse!("{} has no {}", self.path(entity), component.name());
        }
        Ok(entity)
    }

    pub(crate) fn alive_if_any(&self, entity: Option<impl Into<EntityId>>) -> Result<Option<EntityId>> {
        entity.map(|entity| self.alive(entity)).transpose()
    }

    /// Whether searches see the entity.
    pub(crate) fn is_findable(&self, entity: EntityId, include_disabled: bool) -> bool {
        !self.unborn.contains(&entity) && (include_disabled || self.world.is_enabled(entity))
    }

    pub(crate) fn path(&self, entity: EntityId) -> String {
        self.world.tree().path(entity)
    }

    pub(crate) fn report(&mut self, kind: ScriptMessageKind, place: Option<Place>, message: String) {
        let (file, line) = place.map_or((String::new(), None), |place| (place.file, Some(place.line)));
        self.say(ScriptMessage { kind, file, line, message, tick: self.clock.ticks });
    }

    pub(crate) fn say(&mut self, message: ScriptMessage) {
        if self.messages.len() >= 2 * MAX_MESSAGES {
            self.messages.drain(..MAX_MESSAGES);
        }
        self.messages.push(message);
    }
}

#[cold]
fn stale<T>(entity: EntityId) -> Result<T> {
    refuse!("the handle is stale: entity {entity} has been destroyed; check it with world:is_alive first")
}

//! Which modules run, and for which entities.

mod role;

use std::{collections::BTreeMap, sync::Arc};

use mlua::{AnyUserData, Result};
use weft_format::{
    EntityId,
    schema::{ComponentId, Script},
};
use weft_runtime::{IdMap, Journal};
use weft_script::Scripts;

use self::role::Role;
use crate::{
    bindings::{self, Shared},
    play::Play,
};

pub(crate) struct Cast {
    /// By module, which is the order that they run in.
    roles: BTreeMap<Arc<str>, Role>,
    seats: IdMap<Seat>,
    sandbox: Sandbox,
}

/// The module that an enabled entity names, and the entity's number on the roll.
type Seat = (Arc<str>, u64);

/// What it takes to call a module.
struct Sandbox {
    world: AnyUserData,
    play: Shared,
    scripts: Scripts,
}

impl Cast {
    pub(crate) fn new(play: Shared) -> Result<Self> {
        let scripts = Scripts::new()?;
        let world = bindings::install(scripts.lua(), &play)?;
        Ok(Self { roles: BTreeMap::new(), seats: IdMap::default(), sandbox: Sandbox { world, play, scripts } })
    }

    /// Takes in the entities of a new scene.
    pub(crate) fn enlist(&mut self, play: &Play) {
        play.world.with_component(ComponentId::Script).for_each(|entity| self.review(play, entity));
    }

    pub(crate) fn follow(&mut self, play: &Play, journal: &Journal) {
        let edited = journal.edited.iter().filter(|(_, component)| *component == ComponentId::Script);
        for &entity in journal.rearranged.iter().chain(edited.map(|(entity, _)| entity)) {
            self.review(play, entity);
        }
    }

    /// Says whether any of them had a script.
    pub(crate) fn dismiss(&mut self, entities: &[EntityId]) -> bool {
        let seated = self.seats.len();
        entities.iter().for_each(|&entity| self.unseat(entity));
        self.seats.len() < seated
    }

    pub(crate) fn dismiss_all(&mut self) {
        self.seats.clear();
        self.roles.values_mut().for_each(Role::leave_all);
    }

    /// Reloads what has changed, and gives each module its turn. The play must have been lent.
    pub(crate) fn update(&mut self) {
        let gameplay = self.sandbox.play.lock().world.gameplay().clone();
        self.sandbox.scripts.sync(&gameplay);
        self.stop_leavers();
        self.roles.iter_mut().for_each(|(name, role)| role.refresh(name, &self.sandbox));
        self.sandbox.take_prints();
        self.roles.values_mut().for_each(|role| role.perform(&self.sandbox));
    }

    /// The play must have been lent.
    pub(crate) fn stop_leavers(&mut self) {
        self.roles.retain(|_, role| {
            role.stop_leavers(&self.sandbox);
            !role.is_vacant()
        });
    }

    pub(crate) fn hash_into(&self, hasher: &mut blake3::Hasher) {
        hasher.update(&self.sandbox.scripts.random_state().to_le_bytes());
        for role in self.roles.values().filter(|role| !role.is_vacant()) {
            hasher.update(&role.waited.to_le_bytes());
        }
    }

    fn review(&mut self, play: &Play, entity: EntityId) {
        let script = play.world.get::<Script>(entity).filter(|it| !it.module.is_empty());
        let seat = script.map(|it| it.module).zip(play.roll.number(entity)).filter(|_| play.world.is_enabled(entity));
        if self.seats.get(&entity) != seat.as_ref() {
            self.unseat(entity);
        }
        if let Some((module, number)) = seat {
            self.roles.entry(module.clone()).or_default().enter(number, entity);
            self.seats.insert(entity, (module, number));
        }
    }

    fn unseat(&mut self, entity: EntityId) {
        if let Some((module, number)) = self.seats.remove(&entity)
            && let Some(role) = self.roles.get_mut(&module)
        {
            role.leave(number);
        }
    }
}

impl Sandbox {
    /// Moves what was printed, and what failed to load, to the game's console.
    fn take_prints(&self) {
        let mut play = self.play.lock();
        self.scripts.take_messages(play.clock.ticks).into_iter().for_each(|message| play.say(message));
    }
}

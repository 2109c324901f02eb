//! Which modules run, and for which entities.

mod role;

use std::{collections::BTreeMap, sync::Arc};

use mlua::{AnyUserData, Result};
use serde::{Deserialize, Serialize};
use weft_format::{
    EntityId, ScriptMessageKind,
    schema::{ComponentId, Script},
};
use weft_runtime::{IdMap, Journal};
use weft_script::{SavedScripts, Scripts, Variable};

use self::role::{Role, SavedRole};
use crate::{
    bindings::{self, Shared},
    play::Play,
    sequence::{PREFIX, Sequences},
};

pub(crate) struct Cast {
    /// By module, which is the order that they run in.
    roles: BTreeMap<Arc<str>, Role>,
    seats: IdMap<Seat>,
    sequences: Sequences,
    sandbox: Sandbox,
}

/// What a capsule holds of it.
#[derive(Serialize, Deserialize)]
pub(crate) struct SavedCast {
    roles: BTreeMap<Arc<str>, SavedRole>,
    seats: IdMap<Seat>,
    scripts: SavedScripts,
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
        let (roles, seats, sequences) = Default::default();
        Ok(Self { roles, seats, sequences, sandbox: Sandbox { world, play, scripts } })
    }

    /// Takes in the entities of a new scene.
    pub(crate) fn enlist(&mut self, play: &mut Play) {
        play.world.with_component(ComponentId::Script).for_each(|entity| self.review(play, entity));
        self.sequences = Sequences::default();
        let roots = self.sequences.follow(&play.world, play.world.with_component(ComponentId::Step));
        roots.into_iter().for_each(|root| self.review_sequence(play, root));
    }

    pub(crate) fn follow(&mut self, play: &mut Play, journal: &Journal) {
        let changed = |wanted| {
            let edited = journal.edited.iter().filter(move |(_, component)| *component == wanted);
            journal.rearranged.iter().chain(edited.map(|(entity, _)| entity)).copied()
        };
        let roots = self.sequences.follow(&play.world, changed(ComponentId::Step));
        roots.into_iter().for_each(|root| self.review_sequence(play, root));
        changed(ComponentId::Script).for_each(|entity| self.review(play, entity));
    }

    pub(crate) fn scripts(&self) -> &Scripts {
        &self.sandbox.scripts
    }

    pub(crate) fn save(&self) -> SavedCast {
        let roles = self.roles.iter().map(|(name, role)| (name.clone(), role.save())).collect();
        SavedCast { roles, seats: self.seats.clone(), scripts: self.scripts().save() }
    }

    /// For a new cast. The play must have been lent.
    pub(crate) fn restore(&mut self, SavedCast { roles, seats, scripts }: SavedCast) {
        let gameplay = {
            let world = &self.sandbox.play.lock().world;
            self.sequences.follow(world, world.with_component(ComponentId::Step));
            world.gameplay().clone()
        };
        self.scripts().restore(scripts, gameplay.scripts.values().chain(self.sequences.sources()));
        self.roles = roles.into_iter().map(|(name, role)| (name.clone(), role.restore(&name, &self.sandbox))).collect();
        self.seats = seats;
    }

    /// Has a module load and start again. Returns the entities that it runs for, or `None` if it runs for none.
    pub(crate) fn restart(&mut self, module: &str) -> Option<Vec<EntityId>> {
        let entities = self.roles.get_mut(module)?.restart();
        self.scripts().restart(module);
        Some(entities)
    }

    /// Those of the project's scripts that run.
    pub(crate) fn variables(&self, play: &Play) -> BTreeMap<String, Vec<Variable>> {
        let entity = |value: &_| bindings::entity_of(value).map(|entity| (entity, play.label(entity)));
        let modules = self.roles.values().filter_map(Role::module).filter(|module| !module.name.starts_with(PREFIX));
        modules.map(|module| (module.name.to_string(), self.scripts().variables(module, entity))).collect()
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
        self.scripts().sync_with(gameplay.scripts.values().chain(self.sequences.sources()));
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
        let script = || play.world.get::<Script>(entity).map(|it| it.module).filter(|module| !module.is_empty());
        let module = self.sequences.get(entity).map(|it| it.source.module.clone()).or_else(script);
        let seat = module.zip(play.roll.number(entity)).filter(|_| play.world.is_enabled(entity));
        if self.seats.get(&entity) != seat.as_ref() {
            self.unseat(entity);
        }
        if let Some((module, number)) = seat {
            self.roles.entry(module.clone()).or_default().enter(number, entity);
            self.seats.insert(entity, (module, number));
        }
    }

    fn review_sequence(&mut self, play: &mut Play, root: EntityId) {
        let seat = self.seats.get(&root).cloned();
        self.review(play, root);
        let is_new = self.seats.get(&root).is_some_and(|now| Some(now) != seat.as_ref());
        for (step, why) in self.sequences.get(root).filter(|_| is_new).into_iter().flat_map(|it| &it.problems) {
            play.report(ScriptMessageKind::Warning, None, format!("{} does nothing: {why}", play.path(*step)));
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

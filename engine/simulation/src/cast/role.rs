//! One module in a game: its hooks, its updates and its faults.

use std::{
    collections::{BTreeMap, BTreeSet},
    mem,
    sync::Arc,
};

use mlua::{AnyUserData, Function, Table};
use serde::{Deserialize, Serialize};
use weft_format::{EntityId, ScriptMessageKind, ScriptSource};
use weft_profile::measure;
use weft_script::{Fault, Module, ModuleKind, Place};

use super::Sandbox;
use crate::{
    Result,
    aspect::{Access, Aspect},
    bindings::{handle_of, script_of},
    play::{Filter, SLACK, Seating},
    sequence::{PREFIX, Sequence},
};

/// Each fault gives the entities after it a new budget, so the rest wait for the next tick after this many.
const MAX_HOOK_FAULTS: usize = 8;
/// A module that faults after spawning this many rests, since making and unmaking them each tick would slow the game.
const STORM: usize = 1000;

#[derive(Default)]
pub(super) struct Role {
    version: Option<Version>,
    /// By their numbers on the roll.
    members: BTreeMap<u64, Member>,
    /// The members whose `start` is due.
    newcomers: BTreeSet<u64>,
    /// Those whose `stop` is due.
    leavers: Vec<Member>,
    /// A system starts and stops once for all its members.
    system: Start,
    /// Seconds since the last update.
    pub(super) waited: f64,
    /// The lines of the faults since the last update that had none. Each is reported once.
    reported: BTreeSet<(String, u32)>,
}

/// What a capsule holds of it.
#[derive(Serialize, Deserialize)]
pub(super) struct SavedRole {
    is_loaded: bool,
    members: BTreeMap<u64, (EntityId, Start)>,
    leavers: Vec<(EntityId, Start)>,
    system: Start,
    waited: f64,
}

/// A module's running text, with its declarations checked.
#[derive(Clone)]
struct Version {
    module: Arc<Module>,
    access: Access,
    /// Updates are skipped while nothing matches it.
    gate: Option<Arc<Filter>>,
}

struct Member {
    entity: EntityId,
    start: Start,
    /// Its handle and its `script`, which are made once and not for each call.
    arguments: Option<(AnyUserData, Table)>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
enum Start {
    #[default]
    Due,
    Done,
    /// It faulted, or there was no hook. The module's next version gets a try.
    Missed,
}

impl SavedRole {
    pub(super) fn restore(self, name: &Arc<str>, sandbox: &Sandbox) -> Role {
        let Self { is_loaded, members, leavers, system, waited } = self;
        let member = |(entity, start)| Member { entity, start, arguments: None };
        let module = is_loaded.then(|| sandbox.scripts.module(name)).flatten();
        Role {
            version: module.map(|module| Version::check(module, sandbox)),
            newcomers: members
                .iter()
                .filter(|(_, (_, start))| *start == Start::Due)
                .map(|(&number, _)| number)
                .collect(),
            members: members.into_iter().map(|(number, saved)| (number, member(saved))).collect(),
            leavers: leavers.into_iter().map(member).collect(),
            reported: BTreeSet::new(),
            system,
            waited,
        }
    }
}

impl Role {
    pub(super) fn save(&self) -> SavedRole {
        let saved = |member: &Member| (member.entity, member.start);
        SavedRole {
            is_loaded: self.version.is_some(),
            members: self.members.iter().map(|(&number, member)| (number, saved(member))).collect(),
            leavers: self.leavers.iter().map(saved).collect(),
            system: self.system,
            waited: self.waited,
        }
    }

    pub(super) fn module(&self) -> Option<&Module> {
        self.version.as_ref().map(|version| &*version.module)
    }

    /// Makes each `start` due again, and returns the members.
    pub(super) fn restart(&mut self) -> Vec<EntityId> {
        (self.system, self.waited, self.newcomers) = (Start::Due, 0.0, self.members.keys().copied().collect());
        self.members.values_mut().for_each(|member| member.start = Start::Due);
        self.members.values().map(|member| member.entity).collect()
    }

    /// For a member, it means that its properties may have changed.
    pub(super) fn enter(&mut self, number: u64, entity: EntityId) {
        let member = self.members.entry(number).or_insert(Member { entity, start: Start::Due, arguments: None });
        member.arguments = None;
        if member.start == Start::Due {
            self.newcomers.insert(number);
        }
    }

    pub(super) fn leave(&mut self, number: u64) {
        self.newcomers.remove(&number);
        self.leavers.extend(self.members.remove(&number).filter(|member| member.start != Start::Due));
    }

    pub(super) fn leave_all(&mut self) {
        Vec::from_iter(self.members.keys().copied()).into_iter().for_each(|number| self.leave(number));
    }

    pub(super) fn is_vacant(&self) -> bool {
        self.members.is_empty()
    }

    /// Takes up the module's running version, if that is another.
    pub(super) fn refresh(&mut self, name: &Arc<str>, sandbox: &Sandbox) {
        let module = sandbox.scripts.module(name);
        if module.as_ref().map(Arc::as_ptr) == self.version.as_ref().map(|version| Arc::as_ptr(&version.module)) {
            return;
        }
        self.version = module.map(|module| Version::check(module, sandbox));
        self.reported.clear();
        self.system = self.system.retried();
        for (&number, member) in &mut self.members {
            (member.start, member.arguments) = (member.start.retried(), None);
            self.newcomers.extend((member.start == Start::Due).then_some(number));
        }
    }

    pub(super) fn perform(&mut self, sandbox: &Sandbox) {
        let Some(version) = self.version.clone() else { return };
        let name = &*version.module.name;
        measure!("module", if name.starts_with(PREFIX) { "sequences" } else { name });
        self.start_newcomers(&version, sandbox);
        let Some(dt) = self.take_time(&version, sandbox) else { return };
        let (module, world) = (&version.module, &sandbox.world);
        let outcome = match module.kind {
            ModuleKind::System => version.turn(sandbox, 0, || module.update.call((world, dt))),
            ModuleKind::Behavior => version.turn(sandbox, self.members.len(), || {
                let is_shared = sandbox.play.lock().players.seating == Seating::Hosting;
                self.members.values_mut().filter(|member| member.start != Start::Due).try_for_each(|member| {
                    if is_shared {
                        member.act_for_owner(sandbox);
                    }
                    let (entity, script) = member.arguments(sandbox)?;
                    module.update.call((world, entity, dt, script))
                })
            }),
        };
        match outcome {
            Ok(()) => self.reported.clear(),
            Err(fault) => self.report(fault, sandbox),
        }
    }

    pub(super) fn stop_leavers(&mut self, sandbox: &Sandbox) {
        let mut leavers = mem::take(&mut self.leavers).into_iter();
        let Some(version) = self.version.clone() else { return };
        let Some(stop) = &version.module.stop else { return };
        if version.module.kind == ModuleKind::Behavior {
            let calls = leavers.len();
            self.persist(&version, sandbox, calls, |_| leavers.try_for_each(|mut it| it.call(stop, sandbox)));
        } else if self.is_vacant()
            && mem::take(&mut self.system) != Start::Due
            && let Err(fault) = version.turn(sandbox, 0, || stop.call(&sandbox.world))
        {
            self.report(fault, sandbox);
        }
    }

    fn start_newcomers(&mut self, version: &Version, sandbox: &Sandbox) {
        let start = version.module.start.as_ref();
        if version.module.kind == ModuleKind::System {
            if self.system == Start::Due && !version.is_resting(sandbox) {
                let outcome = start.map(|start| version.turn(sandbox, 0, || start.call(&sandbox.world)));
                self.system = if outcome == Some(Ok(())) { Start::Done } else { Start::Missed };
                outcome.and_then(Result::err).into_iter().for_each(|fault| self.report(fault, sandbox));
            }
        } else if !self.newcomers.is_empty() {
            self.persist(version, sandbox, self.newcomers.len(), |role| {
                while let Some(member) = role.newcomers.pop_first().and_then(|it| role.members.get_mut(&it)) {
                    member.start = Start::Missed;
                    if let Some(start) = start {
                        member.call(start, sandbox)?;
                        member.start = Start::Done;
                    }
                }
                Ok(())
            });
        }
    }

    /// Runs `hooks`, which goes on from where it last faulted, until it ends with no fault.
    fn persist(
        &mut self,
        version: &Version,
        sandbox: &Sandbox,
        calls: usize,
        mut hooks: impl FnMut(&mut Self) -> Result<()>,
    ) {
        for _ in 0..MAX_HOOK_FAULTS {
            if calls == 0 || version.is_resting(sandbox) {
                return;
            }
            let Err(fault) = version.turn(sandbox, calls, || hooks(self)) else { return };
            self.report(fault, sandbox);
        }
    }

    /// The `dt` of this tick's update, if there is to be one.
    fn take_time(&mut self, version: &Version, sandbox: &Sandbox) -> Option<f64> {
        let play = sandbox.play.lock();
        self.waited += play.clock.dt;
        if version.module.interval.is_some_and(|interval| self.waited + SLACK < interval) {
            return None;
        }
        let dt = mem::take(&mut self.waited);
        let is_open = version.gate.as_deref().is_none_or(|gate| play.has_match(gate));
        (is_open && !version.is_resting(sandbox)).then_some(dt)
    }

    fn report(&mut self, fault: Fault, sandbox: &Sandbox) {
        if self.reported.insert((fault.file.clone(), fault.line)) {
            let mut play = sandbox.play.lock();
            let mut message = fault.into_message(play.clock.ticks);
            if self.module().is_some_and(|module| module.name.starts_with(PREFIX))
                && let Some(root) = self.members.values().next().map(|member| member.entity)
            {
                let step = message.line.take().and_then(|line| Sequence::compile(&play.world, root).step_at(line));
                message.message = format!("{}: {}", play.label(step.unwrap_or(root)), message.message);
                message.file.clear();
            }
            play.say(message);
        }
    }
}

impl Version {
    fn check(module: Arc<Module>, sandbox: &Sandbox) -> Self {
        let mut play = sandbox.play.lock();
        play.declared.insert(module.name.clone(), module.properties.clone());
        let place = || Some(Place { file: ScriptSource::file_of(&module.name), line: module.line });
        for unknown in module.reads.iter().filter_map(|name| Aspect::named(name).err()) {
            play.report(ScriptMessageKind::Warning, place(), format!("in reads or writes, {unknown}"));
        }
        let named = module.query.iter().flat_map(|query| [&query.all, &query.any, &query.none]).flatten();
        for unknown in named.filter_map(|name| Aspect::named(name).err()) {
            play.report(ScriptMessageKind::Error, place(), format!("in the module's query, {unknown}"));
        }
        let gate = module.query.as_ref().map(|query| Arc::new(Filter::of(query).unwrap_or_else(|_| Filter::nothing())));
        Self { access: Access::declared(&module.reads, &module.writes), gate, module }
    }

    fn is_resting(&self, sandbox: &Sandbox) -> bool {
        sandbox.scripts.is_resting(&self.module)
    }

    /// Runs script code under a budget. A fault takes back what it did since the last commit.
    fn turn(&self, sandbox: &Sandbox, calls: usize, body: impl FnOnce() -> Result<()>) -> Result<(), Fault> {
        sandbox.play.lock().begin_turn(self.module.name.clone(), self.access);
        let outcome = sandbox.scripts.run(&self.module, calls, body);
        sandbox.take_prints();
        let mut play = sandbox.play.lock();
        let population = play.world.tree().len();
        match outcome {
            Ok(()) => play.commit(),
            Err(_) => play.roll_back(),
        }
        if play.world.tree().len() + STORM <= population {
            sandbox.scripts.rest(&self.module);
        }
        outcome
    }
}

impl Member {
    fn arguments(&mut self, sandbox: &Sandbox) -> Result<&(AnyUserData, Table)> {
        Ok(match &mut self.arguments {
            Some(arguments) => arguments,
            missing => {
                let (lua, play) = (sandbox.scripts.lua(), sandbox.play.lock());
                missing.insert((handle_of(lua, self.entity)?, script_of(lua, &play, self.entity)?))
            }
        })
    }

    fn act_for_owner(&self, sandbox: &Sandbox) {
        let mut play = sandbox.play.lock();
        play.turn.player = play.owner_of(self.entity);
    }

    /// A hook runs once, so what it did stands even if the next entity's faults.
    fn call(&mut self, hook: &Function, sandbox: &Sandbox) -> Result<()> {
        self.act_for_owner(sandbox);
        let (entity, script) = self.arguments(sandbox)?;
        hook.call::<()>((&sandbox.world, entity, script))?;
        sandbox.play.lock().commit();
        Ok(())
    }
}

impl Start {
    fn retried(self) -> Self {
        if self == Self::Missed { Self::Due } else { self }
    }
}

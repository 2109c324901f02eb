//! What scripts ask for, and that happens once all modules have run.

use std::{mem, sync::Arc};

use serde::{Deserialize, Serialize};
use weft_format::{AssetId, Edit, EntityId, ScriptMessageKind};
use weft_physics::Drive;
use weft_runtime::IdSet;
use weft_script::Place;

use super::{Assignment, Departure, Direction, Event, Job, Placement, Play, Seating};
use crate::{Result, refuse};

const MAX_COMMANDS: usize = 250_000;

#[derive(Serialize, Deserialize)]
pub(crate) enum Command {
    Reparent {
        entity: EntityId,
        parent: Option<EntityId>,
        keeps_world_pose: bool,
        place: Option<Place>,
    },
    /// A new copy that has bodies, and the line that spawned it.
    Admit(EntityId, Option<Place>),
    Enable(EntityId, bool),
    Join(EntityId, Arc<str>),
    Leave(EntityId, Arc<str>),
    Destroy {
        entity: EntityId,
        is_recursive: bool,
    },
    DestroyAfter(EntityId, f64),
    Emit(Event),
    Drive(EntityId, Drive),
    Direct(Direction),
    Camera(Option<EntityId>),
    TimeScale(f64),
    LockPointer(bool),
    Quit,
    LoadScene(String, Option<Place>),
    Preload(AssetId),
    Release(AssetId),
    Assign(Assignment),
    Depart(Departure),
    Job(Job),
}

impl Play {
    pub(crate) fn command(&mut self, command: Command) -> Result<()> {
        if self.commands.len() >= MAX_COMMANDS {
            refuse!("scripts can send {MAX_COMMANDS} events and commands in a tick; look for a loop that never ends");
        }
        if matches!(command, Command::Join(..)) {
            self.groups.check_room()?;
        }
        self.commands.push(command);
        Ok(())
    }

    pub(crate) fn ask(&mut self, direction: Direction) -> Result<()> {
        self.command(Command::Direct(direction))
    }

    /// Refuses a parent that would make a cycle.
    pub(crate) fn check_parent(&self, entity: EntityId, parent: Option<EntityId>) -> Result<(), String> {
        match parent.filter(|&parent| self.world.tree().lineage(parent).any(|above| above == entity)) {
            Some(parent) => {
                Err(format!("{} cannot go under {}: that would make a cycle", self.path(entity), self.path(parent)))
            }
            None => Ok(()),
        }
    }

    /// Carries out the commands in the order that they were given. Destroying waits for [`Play::take_doomed`].
    pub(crate) fn obey(&mut self) {
        self.unborn.clear();
        let mut arrivals = Vec::new();
        for command in mem::take(&mut self.commands) {
            match command {
                Command::Reparent { entity, parent, keeps_world_pose, place } => {
                    match self.check_parent(entity, parent) {
                        Ok(()) => self.reparent(entity, parent, keeps_world_pose),
                        Err(why) => self.report(ScriptMessageKind::Error, place, why),
                    }
                }
                // A stop hook may name the entity that was destroyed right after it.
                Command::Join(entity, _) | Command::DestroyAfter(entity, _) if !self.is_alive(entity) => {}
                Command::Admit(root, place) => arrivals.push((root, place)),
                Command::Enable(entity, is_enabled) => self.world.set_enabled(entity, is_enabled),
                Command::Join(entity, group) => self.groups.join(entity, group),
                Command::Leave(entity, group) => self.groups.leave(entity, &group),
                Command::Destroy { entity, is_recursive } => self.condemned.push((entity, is_recursive)),
                Command::DestroyAfter(entity, seconds) => self.lifetimes.limit(entity, self.clock.now() + seconds),
                Command::Emit(event) => self.events.send(event),
                Command::Drive(entity, drive) => self.drives.push((entity, drive)),
                Command::Direct(direction) => self.direct(direction),
                Command::Camera(camera) => {
                    self.host.camera = camera;
                    self.world.set_camera(camera);
                }
                Command::TimeScale(scale) => self.clock.scale = scale,
                Command::LockPointer(is_locked) => self.host.is_pointer_locked = is_locked,
                Command::Quit if self.players.seating == Seating::Hosting => {
                    self.report(
                        ScriptMessageKind::Warning,
                        None,
                        "quit does nothing in a room, which only its host can end".to_owned(),
                    );
                }
                Command::Quit => self.host.has_quit = true,
                Command::LoadScene(path, place) => {
                    self.players.departures.clear();
                    self.host.ask_for_scene(path, place);
                }
                Command::Preload(asset) => self.host.preload(asset),
                Command::Release(asset) => self.host.release(asset),
                Command::Assign(assignment) => self.assign(assignment),
                Command::Depart(departure) => self.depart(departure),
                Command::Job(job) => self.hand_over(job),
            }
        }
        self.admit(arrivals);
        self.commit();
    }

    /// The entities that end with this tick, with their descendants. Those that are spared move up a level first.
    pub(crate) fn take_doomed(&mut self) -> Vec<EntityId> {
        let mut condemned = mem::take(&mut self.condemned);
        condemned.extend(self.lifetimes.take_expired(self.clock.now()).into_iter().map(|entity| (entity, true)));
        let whole: IdSet = condemned.iter().filter(|(_, is_recursive)| *is_recursive).map(|it| it.0).collect();
        for &(entity, _) in condemned.iter().filter(|(entity, _)| !whole.contains(entity)) {
            let tree = self.world.tree();
            let (parent, children) = (tree.parent(entity), Vec::from_iter(tree.children(Some(entity))));
            children.into_iter().for_each(|child| self.reparent(child, parent, true));
        }
        let (mut doomed, mut seen) = (Vec::new(), IdSet::default());
        for (root, _) in condemned {
            if !seen.contains(&root) {
                doomed.extend(self.world.tree().walk(Some(root)).map(|it| it.0).filter(|&it| seen.insert(it)));
            }
        }
        doomed
    }

    pub(crate) fn destroy(&mut self, doomed: &[EntityId]) {
        for &entity in doomed {
            // It has gone already if an ancestor came before it.
            let _ = self.remove(entity);
        }
    }

    fn reparent(&mut self, entity: EntityId, parent: Option<EntityId>, keeps_world_pose: bool) {
        if self.world.tree().parent(entity) == parent {
            return;
        }
        let kept = self.world_pose(entity).ok().filter(|_| keeps_world_pose);
        let place = self.world.tree().end_of(parent);
        if self.world.apply(&Edit::Move { entity, place }).is_ok() {
            if !self.spawned.contains(&entity) {
                self.departures.strayed.insert(entity);
            }
            if let Some(pose) = kept.and_then(|kept| self.in_parent(entity, Placement::of(kept)).ok()) {
                self.world.set_pose(entity, pose);
            }
        }
    }
}

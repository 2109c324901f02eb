//! Animation, timelines, particles, game UI and navigation, each in its place in a tick.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use weft_animation::{Animations, Cue, Sockets, Timelines, UvMotions, UvTween};
use weft_format::{EntityId, ScriptMessageKind};
use weft_navigation::{Crowd, Destination, Senses, Sighting, Terrain, Tidings};
use weft_particles::Emitters;
use weft_profile::measure;
use weft_ui::Interface;

use super::{Event, Fader, Play, SOLO, Scalar, Seating, Slot, Sounding};

/// From one news to the next.
const MOST_ECHOES: usize = 1000;

/// They belong to a scene, and keep up with its components by themselves.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Parts {
    pub(crate) animations: Animations,
    pub(crate) sockets: Sockets,
    pub(crate) timelines: Timelines,
    pub(crate) uv: UvMotions,
    pub(crate) emitters: Emitters,
    pub(crate) interface: Interface,
    pub(crate) terrain: Terrain,
    pub(crate) crowd: Crowd,
    pub(crate) senses: Senses,
}

/// What a script asks of a part.
#[derive(Serialize, Deserialize)]
pub(crate) enum Direction {
    Animate(EntityId, Cue),
    SetAnimating(EntityId, bool),
    /// With whether it goes back to rest.
    StopAnimation(EntityId, bool),
    Morph(EntityId, Arc<str>, Option<f32>),
    TweenUv(EntityId, UvTween),
    StopUv(EntityId, bool),
    /// With a speed.
    PlayTimeline(EntityId, Option<f64>),
    PauseTimeline(EntityId),
    StopTimeline(EntityId),
    SeekTimeline(EntityId, f64),
    /// `None` stops what is in the slot.
    Sound(Slot, Option<Sounding>),
    PlaySource(EntityId),
    Fade(Fader, f64),
    Mute(bool),
    /// `None` gives an action its own controls back.
    Rebind(Arc<str>, Option<Vec<Arc<str>>>),
    Emit(EntityId, usize),
    Focus(Option<EntityId>),
    Send(EntityId, Option<Destination>),
}

impl Parts {
    pub(super) fn state(&self) -> impl Serialize {
        (
            (&self.animations, &self.sockets, &self.timelines, &self.uv),
            self.emitters.digest(),
            self.interface.state(),
            &self.crowd,
            &self.senses,
        )
    }

    pub(super) fn for_next_scene(&self) -> Self {
        Self { interface: self.interface.for_next_scene(), ..Self::default() }
    }
}

impl Play {
    pub(crate) fn direct(&mut self, direction: Direction) {
        match direction {
            _ if self.players.seating != Seating::Hosting || self.echoes.len() >= MOST_ECHOES => {}
            Direction::Emit(entity, count) => self.echoes.push(Direction::Emit(entity, count)),
            Direction::Focus(element) => self.echoes.push(Direction::Focus(element)),
            _ => {}
        }
        let (parts, world) = (&mut self.parts, &mut self.world);
        match direction {
            Direction::Animate(entity, cue) => parts.animations.play(world, entity, cue),
            Direction::SetAnimating(entity, is_playing) => parts.animations.set_playing(world, entity, is_playing),
            Direction::StopAnimation(entity, resets) => parts.animations.stop(world, entity, resets),
            Direction::Morph(entity, name, weight) => parts.animations.set_morph(world, entity, name, weight),
            Direction::TweenUv(entity, tween) => parts.uv.start(world, entity, tween),
            Direction::StopUv(entity, resets) => parts.uv.stop(world, entity, resets),
            Direction::PlayTimeline(entity, speed) => parts.timelines.play(world, entity, speed),
            Direction::PauseTimeline(entity) => parts.timelines.pause(world, entity),
            Direction::StopTimeline(entity) => parts.timelines.stop(world, entity),
            Direction::SeekTimeline(entity, seconds) => parts.timelines.seek(world, entity, seconds),
            Direction::Sound(slot, sounding) => {
                self.sounds.follow(world);
                self.sounds.set(slot, sounding);
            }
            Direction::PlaySource(entity) => self.sounds.play_source(world, entity),
            Direction::Fade(fader, volume) => self.sounds.levels[fader as usize] = volume,
            Direction::Mute(is_muted) => self.sounds.is_muted = is_muted,
            Direction::Rebind(action, controls) => {
                let before = self.saved.bindings.remove(&action);
                self.saved.is_touched |= before != controls;
                self.saved.bindings.extend(controls.map(|controls| (action, controls)));
            }
            Direction::Emit(entity, count) => parts.emitters.emit(world, entity, count),
            Direction::Focus(element) => parts.interface.set_focus(element),
            Direction::Send(entity, destination) => parts.crowd.send(world, entity, destination),
        }
    }

    /// Those whose moves physics is to see in this tick.
    pub(crate) fn advance_parts_before_physics(&mut self) {
        measure!("timelines and agents");
        let own_camera = self.own_camera(SOLO).filter(|_| self.players.seating == Seating::Alone);
        let (parts, world, dt) = (&mut self.parts, &mut self.world, self.clock.dt);
        for timeline in parts.timelines.advance(world, dt) {
            self.events.tell(timeline, "timeline.finished", None);
        }
        world.set_camera(parts.timelines.camera().or(own_camera).or(self.host.camera));
        parts.uv.advance(world, dt);

        let Tidings { arrived, thwarted, drives } = parts.crowd.advance(world, &parts.terrain, &self.physics, dt);
        self.drives.extend(drives);
        arrived.into_iter().for_each(|agent| self.events.tell(agent, "nav.arrived", None));
        for (agent, why) in thwarted {
            self.events.tell(agent, "nav.unreachable", None);
            self.report(ScriptMessageKind::Warning, None, why);
        }
    }

    pub(crate) fn advance_parts_after_physics(&mut self) {
        measure!("animation, particles, sound and UI");
        let (parts, world, dt) = (&mut self.parts, &mut self.world, self.clock.dt);
        for (owner, clip) in parts.animations.advance(world, &self.loaded, dt) {
            self.events.tell(owner, "animation.finished", Some(Scalar::text(&clip)));
        }
        parts.sockets.follow(world, &self.loaded);
        parts.emitters.advance(world, dt);
        parts.terrain.note_tick(world, self.clock.ticks, self.physics.moved());
        let members = |group: &str| self.groups.members(group).collect();
        for Sighting { watcher, target, is_seen } in parts.senses.advance(world, &self.physics, dt, members) {
            let name = if is_seen { "perception.seen" } else { "perception.lost" };
            self.events.send(Event { source: Some(target), target: Some(watcher), ..Event::named(name) });
        }
        self.advance_sounds();
        if self.players.seating != Seating::Hosting {
            self.settle_interface();
        }

        let Parts { animations, timelines, emitters, interface, terrain, crowd, .. } = &mut self.parts;
        let problems =
            [&mut animations.problems, &mut timelines.problems, &mut emitters.problems, &mut interface.problems];
        let problems =
            problems.into_iter().chain([&mut terrain.problems, &mut crowd.problems, &mut self.sounds.problems]);
        for problem in Vec::from_iter(problems.flat_map(|problems| problems.take())) {
            self.report(ScriptMessageKind::Error, None, problem);
        }
    }
}

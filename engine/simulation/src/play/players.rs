//! Who is playing, and what belongs to each of them.

use std::{collections::BTreeMap, sync::Arc};

use mlua::Result;
use serde::{Deserialize, Serialize};
use weft_format::{EntityId, schema::ComponentId};

use super::{Controls, Deed, Departure, Event, Play, Scalar};
use crate::refuse;

/// From 1. A person keeps theirs for as long as a room lasts.
pub type PlayerNumber = u16;

/// Whoever plays alone. A guest's copy of a room knows its own player as this too.
pub(crate) const SOLO: PlayerNumber = 1;

#[derive(Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Seating {
    #[default]
    Alone,
    /// It runs a scene of a room, and has no player at its own controls.
    Hosting,
    /// It shows a scene that a host runs.
    Visiting,
}

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Players {
    pub(crate) seating: Seating,
    pub(crate) present: BTreeMap<PlayerNumber, Player>,
    /// Descendants go with each of these.
    pub(crate) owners: BTreeMap<EntityId, PlayerNumber>,
    pub(crate) departures: Vec<Departure>,
    /// What a guest has yet to tell its host.
    #[serde(skip)]
    pub(crate) deeds: Vec<Deed>,
    /// Of the `Interactable` that the player at the controls could use.
    #[serde(skip)]
    pub(crate) prompt: Option<Arc<str>>,
}

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Player {
    pub(crate) name: Arc<str>,
    /// Only a host uses them.
    pub(crate) controls: Controls,
    pub(crate) character: Option<EntityId>,
    pub(crate) camera: Option<EntityId>,
    /// How the character was moved by input in this tick.
    pub(crate) gait: Option<Gait>,
    /// A portal takes only someone who has been outside them all.
    pub(super) is_clear_of_portals: bool,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) struct Gait {
    pub(crate) manner: Manner,
    pub(crate) speed: f64,
    pub(crate) jump: Option<f64>,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) enum Manner {
    Sliding,
    Facing,
    Sideways,
}

/// What a script gives a player.
#[derive(Serialize, Deserialize)]
pub(crate) enum Assignment {
    Owner(EntityId, Option<PlayerNumber>),
    Character(PlayerNumber, Option<EntityId>),
    Camera(PlayerNumber, Option<EntityId>),
}

impl Players {
    pub(super) fn forget(&mut self, entity: EntityId) {
        if self.owners.remove(&entity).is_some() {
            self.present.values_mut().for_each(|player| _ = player.character.take_if(|it| *it == entity));
        }
    }
}

impl Play {
    /// Whose input the running script reads: the one that it acts for, or else the first.
    pub(crate) fn acting_player(&self) -> Option<PlayerNumber> {
        self.turn.player.or_else(|| self.players.present.keys().next().copied())
    }

    pub(crate) fn controls(&self) -> &Controls {
        let acting =
            (self.players.seating == Seating::Hosting).then(|| self.players.present.get(&self.acting_player()?));
        acting.flatten().map_or(&self.controls, |player| &player.controls)
    }

    /// Refuses one who is not in this scene.
    pub(crate) fn player(&self, number: PlayerNumber) -> Result<&Player> {
        let Some(player) = self.players.present.get(&number) else { refuse!("player {number} is not in this scene") };
        Ok(player)
    }

    pub(crate) fn owner_of(&self, entity: EntityId) -> Option<PlayerNumber> {
        let above = self.world.tree().lineage(entity).take_while(|_| !self.players.owners.is_empty());
        above.filter_map(|above| self.players.owners.get(&above)).next().copied()
    }

    /// Someone who plays alone and has been given none has the scene's first `Character`.
    pub(crate) fn character_of(&self, player: PlayerNumber) -> Option<EntityId> {
        let walkers =
            self.world.with_component(ComponentId::Character).take_while(|_| self.players.seating == Seating::Alone);
        let unguided = walkers.filter(|&it| self.world.is_enabled(it) && !self.world.has(it, ComponentId::NavAgent));
        self.players.present.get(&player)?.character.or_else(|| unguided.min_by_key(|&it| self.roll.number(it)))
    }

    /// The one that was chosen for them, or else one that their character carries.
    pub(crate) fn own_camera(&self, player: PlayerNumber) -> Option<EntityId> {
        let Player { camera, character, .. } = *self.players.present.get(&player)?;
        let carried = character.into_iter().flat_map(|it| self.world.tree().walk(Some(it))).map(|(entity, _)| entity);
        camera
            .into_iter()
            .chain(carried)
            .find(|&it| self.world.has(it, ComponentId::Camera) && self.world.is_enabled(it))
    }

    pub(crate) fn camera_of(&self, player: Option<PlayerNumber>) -> Option<EntityId> {
        self.parts.timelines.camera().or_else(|| self.own_camera(player?)).or_else(|| self.world.game_camera())
    }

    pub(crate) fn greet(&mut self, number: PlayerNumber, name: Arc<str>) {
        self.tell_of(number, "player.join", Some(Scalar::text(&name)));
        self.players.present.insert(number, Player { name, ..Player::default() });
    }

    pub(crate) fn tell_of(&mut self, player: PlayerNumber, name: &'static str, value: Option<Scalar>) {
        self.events.send(Event { value, player: Some(player), ..Event::named(name) });
    }

    pub(super) fn assign(&mut self, assignment: Assignment) {
        match assignment {
            Assignment::Owner(entity, owner) if self.is_alive(entity) => {
                if self.players.owners.get(&entity).copied() != owner {
                    self.players.forget(entity);
                    self.players.owners.extend(owner.map(|owner| (entity, owner)));
                    self.world.retrace(entity);
                }
            }
            Assignment::Owner(..) => {}
            Assignment::Character(number, character) => {
                let character = character.filter(|&it| self.is_alive(it));
                character.into_iter().for_each(|it| self.assign(Assignment::Owner(it, Some(number))));
                self.players.present.entry(number).and_modify(|player| player.character = character);
            }
            Assignment::Camera(number, camera) => {
                _ = self.players.present.entry(number).and_modify(|player| player.camera = camera);
            }
        }
    }
}

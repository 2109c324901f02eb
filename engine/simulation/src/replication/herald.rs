//! The host's end: saying what has changed.

use std::{collections::BTreeMap, mem};

use weft_animation::Recital;
use weft_format::{Components, Edit, Entity, EntityId, schema::ComponentId};
use weft_runtime::{IdMap, IdSet, Trail};
use weft_ui::canvas_of;

use super::{Aside, Look, News, Own, StateChanges, tracks::Tracker};
use crate::{
    PlayerNumber, Simulation,
    play::{Play, Slot, Sounding, Values, private_to},
};

/// What one scene's guests have been told. The room's commons must have been lent whenever it is called.
#[derive(Default)]
pub struct Herald {
    tracker: Tracker,
    /// The UI that only one player sees.
    veiled: IdMap<PlayerNumber>,
    recitals: IdMap<Recital>,
    sounds: BTreeMap<Slot, (u64, Sounding)>,
    state: Values,
    private_states: BTreeMap<PlayerNumber, Values>,
    /// Of the last news.
    private_looks: BTreeMap<PlayerNumber, Vec<Look>>,
}

impl Herald {
    pub fn new(simulation: &mut Simulation) -> Self {
        simulation.play.echoes.clear();
        let (mut herald, world) = (Self::default(), &mut simulation.play.world);
        world.take_trail();
        let has_moved = |&(entity, pose): &(EntityId, _)| {
            world.components(entity).is_some_and(|it| weft_runtime::LocalPose::from(it.transform()) != pose)
        };
        herald.tracker.round(
            world.tree().walk(None).filter_map(|(entity, _)| Some((entity, world.pose(entity)?))).filter(has_moved),
        );
        herald
    }

    pub fn news(&mut self, simulation: &mut Simulation) -> News {
        let play = &mut *simulation.play;
        let Trail { structure, mut restyled, posed } = play.world.take_trail();
        let (tree, mut spawned) = (play.world.tree(), IdSet::default());
        for edit in &structure {
            match edit {
                Edit::Spawn(entity) => _ = spawned.insert(entity.id),
                // It may have come to another owner.
                &Edit::Move { entity, .. } if tree.contains(entity) => {
                    restyled.extend(tree.walk(Some(entity)).map(|(it, _)| it));
                }
                _ => {}
            }
        }
        if !structure.is_empty() {
            let is_stale = |entity| spawned.contains(&entity) || !tree.contains(entity);
            self.tracker.forget(is_stale);
            self.veiled.retain(|&entity, _| !is_stale(entity));
            self.recitals.retain(|&entity, _| !is_stale(entity));
        }
        self.private_looks.clear();
        self.private_states.retain(|player, _| play.players.present.contains_key(player));
        let looks = restyled.into_iter().filter_map(|entity| self.publish(play, Look::of(play, entity)?)).collect();
        let is_new = |(owner, recital, _): &(EntityId, Recital, f64)| {
            self.recitals.insert(*owner, recital.clone()).as_ref() != Some(recital)
        };
        let recitals = play.parts.animations.recitals().filter(is_new).collect();
        News {
            moves: self.tracker.round(posed.into_iter().filter_map(|entity| Some((entity, play.world.pose(entity)?)))),
            sounds: self.sounds(play),
            state: changes(&mut self.state, play.store.of(None)),
            echoes: mem::take(&mut play.echoes),
            structure,
            looks,
            recitals,
            ..News::of(play)
        }
    }

    /// For a player who has had the last news, and now gets this one.
    pub fn aside(&mut self, simulation: &Simulation, player: PlayerNumber) -> Aside {
        let play = &*simulation.play;
        let state = changes(self.private_states.entry(player).or_default(), play.store.of(private_to(player)));
        let (looks, camera) = (self.private_looks.remove(&player).unwrap_or_default(), play.camera_of(Some(player)));
        let own = play.players.present.get(&player).and_then(|it| {
            let (character, (position, rotation)) = (it.character?, play.world.world_pose(it.character?)?);
            let is_carried = |camera| play.world.tree().lineage(camera).any(|above| above == character);
            let leads_camera =
                camera.is_some_and(|camera| play.owner_of(camera) == Some(player) && !is_carried(camera));
            Some(Own {
                character,
                position,
                rotation,
                gait: it.gait,
                stance: play.physics.stance(character),
                leads_camera,
            })
        });
        Aside { inputs_taken: 0, looks, state, camera, own }
    }

    /// The whole scene, for a player who is new to it. Call it right after [`Self::news`].
    pub fn opening(&mut self, simulation: &Simulation, player: PlayerNumber) -> (News, Aside) {
        let (play, world) = (&*simulation.play, simulation.world());
        let entities = || world.tree().walk(None).map(|(entity, _)| entity);
        let bare = |id| Some(Edit::Spawn(Entity { components: Components::default(), ..world.entity(id)? }));
        let assets = world.assets().iter().map(|(&id, asset)| Edit::Asset { id, asset: Some(asset.clone()) });
        let tiles =
            world.gameplay().tiles.iter().map(|(&id, prefab)| Edit::TilePrefab { id, prefab: Some(prefab.clone()) });
        let settings = Edit::Settings(world.gameplay().settings.clone());
        let seen = entities().filter(|&entity| sole_viewer(play, entity).is_none_or(|viewer| viewer == player));
        let loops = self.sounds.iter().filter(|(_, (_, sounding))| sounding.loops);
        let news = News {
            tracks: Some(self.tracker.tracks.clone()),
            structure: assets.chain(tiles).chain([settings]).chain(entities().filter_map(bare)).collect(),
            looks: seen.filter_map(|entity| Look::of(play, entity)).collect(),
            recitals: play.parts.animations.recitals().collect(),
            sounds: loops.map(|(slot, &(_, sounding))| (slot.clone(), Some((sounding, false)))).collect(),
            state: changes(&mut Values::new(), &self.state),
            ..News::of(play)
        };
        self.private_states.remove(&player);
        (news, self.aside(simulation, player))
    }

    /// Gives what everyone is to have of it, if that has changed.
    fn publish(&mut self, play: &Play, look: Look) -> Option<Look> {
        let entity = look.entity;
        let Some(viewer) = sole_viewer(play, entity) else {
            self.veiled.remove(&entity);
            return Some(look);
        };
        self.private_looks.entry(viewer).or_default().push(look);
        (self.veiled.insert(entity, viewer) != Some(viewer)).then(|| Look {
            entity,
            components: Components::default(),
            is_enabled: true,
        })
    }

    fn sounds(&mut self, play: &Play) -> Vec<(Slot, Option<(Sounding, bool)>)> {
        let before = mem::replace(&mut self.sounds, play.sounds.playing().collect());
        let is_cut = |(slot, _): &(&Slot, _)| !matches!(slot, Slot::Once(_)) && !self.sounds.contains_key(slot);
        let changed = self.sounds.iter().filter(|&(slot, now)| before.get(slot) != Some(now));
        let changed = changed.map(|(slot, &(id, sounding))| {
            (slot.clone(), Some((sounding, before.get(slot).is_some_and(|it| it.0 != id))))
        });
        before.iter().filter(is_cut).map(|(slot, _)| (slot.clone(), None)).chain(changed).collect()
    }
}

impl News {
    fn of(play: &Play) -> Self {
        Self { time_scale: play.clock.scale, is_pointer_locked: play.host.is_pointer_locked, ..Self::default() }
    }
}

impl Look {
    fn of(play: &Play, entity: EntityId) -> Option<Self> {
        let mut components = play.world.components(entity)?.clone();
        [ComponentId::Script, ComponentId::Step].into_iter().for_each(|logic| components.set_present(logic, false));
        Some(Self { entity, components: components.in_effect(), is_enabled: play.world.is_enabled_self(entity) })
    }
}

fn sole_viewer(play: &Play, entity: EntityId) -> Option<PlayerNumber> {
    play.owner_of(entity).filter(|_| canvas_of(&play.world, entity).is_some())
}

/// Brings `told` up to date.
fn changes(told: &mut Values, now: &Values) -> StateChanges {
    if told == now {
        return Vec::new();
    }
    let before = mem::replace(told, now.clone());
    let gone = before.keys().filter(|&key| !now.contains_key(key)).map(|key| (key.clone(), None));
    let written = now.iter().filter(|&(key, value)| before.get(key) != Some(value));
    gone.chain(written.map(|(key, value)| (key.clone(), Some(value.clone())))).collect()
}

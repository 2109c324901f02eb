//! The guest's end: showing what the host says, a little behind it.

use std::{collections::VecDeque, mem};

use weft_format::{Cooked, Edit, EntityId, Snapshot, input::Input};
use weft_runtime::{IdSet, LocalPose};

use super::{Aside, Look, News, StateChanges, TICKS_PER_NEWS, prediction::Prediction, tracks::Tracks};
use crate::{
    Deed, Simulation,
    play::{Play, SOLO, Seating, private_to},
};

/// With more news than this waiting, it goes at double speed.
const CUSHION: usize = 2;
/// And with more than this it skips ahead.
const MOST_WAITING: usize = 20;
/// In metres. What moves farther from one news to the next has been put there.
const LEAP: f64 = 6.0;

#[derive(Default)]
pub(crate) struct Mirror {
    waiting: VecDeque<(News, Aside)>,
    tracks: Tracks,
    /// From where to where each entity is on its way.
    gliding: Vec<(EntityId, LocalPose, LocalPose)>,
    /// How many ticks of that are left.
    left: u64,
    prediction: Prediction,
    /// What the host has yet to be sent.
    inputs: Vec<Input>,
    has_failed: bool,
}

impl Simulation {
    /// Makes it a guest's copy, or starts it on a new link. It shows what it did until it hears an opening.
    pub fn visit(&mut self) {
        (self.play.players.seating, self.mirror) = (Seating::Visiting, Some(Box::default()));
    }

    /// Returns false once something has come that does not fit.
    pub fn hear(&mut self, news: News, aside: Aside) -> bool {
        let Some(mirror) = &mut self.mirror else { return false };
        let is_opening = news.tracks.is_some();
        if is_opening {
            mirror.waiting.clear();
        }
        mirror.waiting.push_back((news, aside));
        if is_opening || mirror.waiting.len() > MOST_WAITING {
            mirror.prediction.withdraw(&mut self.play);
            while mirror.left > 0 || !mirror.waiting.is_empty() {
                mirror.glide(&mut self.play);
            }
            mirror.prediction.reconcile(&mut self.play);
        }
        !mirror.has_failed
    }

    /// One input for each tick since the last call, and what the player has done in them.
    pub fn take_doings(&mut self) -> (Vec<Input>, Vec<Deed>) {
        (
            self.mirror.as_mut().map(|it| mem::take(&mut it.inputs)).unwrap_or_default(),
            mem::take(&mut self.play.players.deeds),
        )
    }

    /// That of the player at the controls.
    pub fn own_character(&self) -> Option<EntityId> {
        self.play.character_of(SOLO)
    }

    pub fn own_state(&self) -> serde_json::Map<String, serde_json::Value> {
        self.whole_state(Some(SOLO))
    }
}

impl Mirror {
    /// Returns what has moved.
    pub(crate) fn tick(&mut self, play: &mut Play, input: &Input) -> Vec<EntityId> {
        play.begin_tick(input);
        self.inputs.push(Input { text: String::new(), ..play.controls.now.clone() });
        self.prediction.withdraw(play);
        let has_arrived = self.glide(play) | (self.waiting.len() > CUSHION && self.left > 0 && self.glide(play));
        let mut moved = Vec::from_iter(self.gliding.iter().map(|&(entity, ..)| entity));
        moved.extend(self.prediction.advance(play, has_arrived, self.left));
        play.advance_parts_after_physics();
        moved
    }

    /// One tick's worth. Returns whether that has brought everything to where the last news has it.
    fn glide(&mut self, play: &mut Play) -> bool {
        if self.left == 0 {
            self.gliding.clear();
            let Some((news, aside)) = self.waiting.pop_front() else { return false };
            self.has_failed |= self.take(play, news, aside).is_none();
            self.left = TICKS_PER_NEWS;
        }
        self.left -= 1;
        let rest = self.left as f64 / TICKS_PER_NEWS as f64;
        for &(entity, from, to) in self.gliding.iter().filter(|it| !self.prediction.moves(it.0)) {
            let (translation, scale) = (to.translation.lerp(from.translation, rest), to.scale.lerp(from.scale, rest));
            play.world
                .set_pose(entity, LocalPose { translation, rotation: to.rotation.lerp(from.rotation, rest), scale });
        }
        self.left == 0
    }

    fn take(&mut self, play: &mut Play, news: News, aside: Aside) -> Option<()> {
        let is_opening = news.tracks.is_some();
        if is_opening {
            play.load_scene(Snapshot::default()).ok()?;
            (play.store, play.sounds) = (Default::default(), play.sounds.silenced());
        }
        let mut put = IdSet::default();
        for edit in &news.structure {
            play.copy_edit(edit).ok()?;
            match edit {
                Edit::Spawn(_) | Edit::Move { .. } => put.extend(edit.entity()),
                Edit::Asset { id, asset: Some(asset) } => {
                    Cooked::inline(asset).into_iter().for_each(|it| _ = play.loaded.insert(*id, it));
                }
                _ => {}
            }
        }
        news.looks.into_iter().chain(aside.looks).try_for_each(|look| restyle(play, look, is_opening))?;
        if let Some(tracks) = news.tracks {
            tracks.poses().for_each(|(entity, pose)| play.world.set_pose(entity, pose));
            self.tracks = tracks;
        } else {
            for (entity, to) in self.tracks.follow(&news.moves)? {
                let from = play
                    .world
                    .pose(entity)
                    .filter(|from| !put.contains(&entity) && from.translation.distance(to.translation) < LEAP);
                self.gliding.push((entity, from.unwrap_or(to), to));
            }
        }
        news.recitals.into_iter().for_each(|recital| play.parts.animations.recite(&play.world, recital));
        play.sounds.follow(&play.world);
        for (slot, sounding) in news.sounds {
            if sounding.is_some_and(|(_, restarts)| restarts) {
                play.sounds.set(slot.clone(), None);
            }
            play.sounds.set(slot, sounding.map(|(sounding, _)| sounding));
        }
        news.echoes.into_iter().for_each(|echo| play.direct(echo));
        take_state(play, None, news.state);
        take_state(play, private_to(SOLO), aside.state);
        (play.clock.scale, play.host.is_pointer_locked) = (news.time_scale.clamp(0.0, 100.0), news.is_pointer_locked);
        play.world.set_camera(aside.camera);
        play.players.present.entry(SOLO).and_modify(|player| player.character = aside.own.map(|own| own.character));
        self.prediction.hear(aside.own, aside.inputs_taken);
        Some(())
    }
}

/// The entity stays where it is, unless it is to take its authored pose.
fn restyle(play: &mut Play, Look { entity, components, is_enabled }: Look, takes_pose: bool) -> Option<()> {
    let (pose, edits) = (play.world.pose(entity)?, play.world.components(entity)?.edits_to(entity, &components));
    edits.iter().try_for_each(|edit| play.world.apply_alone(edit)).ok()?;
    if !takes_pose && play.world.pose(entity) != Some(pose) {
        play.world.set_pose(entity, pose);
    }
    play.world.set_enabled(entity, is_enabled);
    Some(())
}

fn take_state(play: &mut Play, owner: Option<EntityId>, changes: StateChanges) {
    changes.into_iter().for_each(|(key, value)| _ = play.store.replace(owner, key, value));
}

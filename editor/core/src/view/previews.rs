//! What shows of a game's parts while no game runs: a clip, particles, the navmesh and a sound.
//!
//! Only what is selected moves, so a view with nothing of the kind selected stays idle.

use std::{sync::Arc, time::Duration};

use glam::Vec2;
use weft_animation::Animations;
use weft_format::{AssetId, Decals, Drawable, Effects, EntityId, Soundscape, Spray, Voice, schema::ComponentId};
use weft_navigation::Terrain;
use weft_particles::Emitters;

use super::{Level, PlayCamera, View, guides::Guides};
use crate::{Error, Result};

pub(super) const FRAME: Duration = Duration::from_micros(16_667);
/// A view that has been idle must not make up for all that time.
pub(super) const LONGEST_STEP: f64 = 0.1;
/// Input is taken in between.
const TILES_AT_A_TIME: usize = 6;
const MOST_ROUTES: usize = 200;

#[derive(Default)]
pub(super) struct Previews {
    /// The selected entity's `Animator`.
    animation: Option<(EntityId, Animations)>,
    emitters: Emitters,
    sprays: Option<Arc<[Spray]>>,
    /// The time that has passed since the last picture.
    owed: f64,
    /// It is kept only while it shows.
    terrain: Terrain,
    /// With the version of the terrain, and whether that was the game's.
    decals: Option<((u64, bool), Arc<Decals>)>,
    audition: Option<Voice>,
}

impl View {
    /// What is to be heard: the game, and a sound that the person is trying.
    pub fn soundscape(&self) -> Soundscape {
        let game = self.world.game().filter(|_| !self.appearance.muted).map(|game| game.soundscape());
        match &self.previews.audition {
            Some(voice) => Soundscape { voices: vec![voice.clone()], paused_at: None },
            None => game.unwrap_or_default(),
        }
    }

    /// `None` stops it.
    pub(super) fn audition(&mut self, asset: Option<AssetId>) -> Result<()> {
        let id = self.previews.audition.take().map_or(u64::MAX, |voice| voice.id - 1);
        let Some(asset) = asset.and_then(|asset| self.world.assets().get(&asset)) else { return Ok(()) };
        let sound = self.project.cooked(asset)?.sound().ok_or_else(|| Error::refused("That is not a sound."))?.clone();
        self.previews.audition =
            Some(Voice { id, sound, seconds: 0.0, pitch: 1.0, loops: false, gains: [1.0; 2], is_mono: false });
        Ok(())
    }

    pub(super) fn is_auditioning(&self) -> bool {
        self.previews.audition.is_some()
    }

    /// Returns whether the panels have anything to hear of.
    pub(super) fn advance_previews(&mut self, elapsed: Duration) -> bool {
        self.previews.owed = (self.previews.owed + elapsed.as_secs_f64()).min(LONGEST_STEP);
        let has_ended = |voice: &mut Voice| {
            voice.seconds += elapsed.as_secs_f64();
            voice.seconds >= voice.sound.seconds()
        };
        self.previews.audition.take_if(has_ended).is_some()
    }

    pub(super) fn until_previews_move(&self) -> Option<Duration> {
        let has_emitter = || self.world.with_component(ComponentId::ParticleEmitter).any(|it| self.is_previewed(it));
        let moves =
            self.is_auditioning() || self.previews.terrain.is_behind() || self.animator().is_some() || has_emitter();
        moves.then_some(FRAME)
    }

    /// Poses the selected model. Call it before taking what has changed.
    pub(super) fn preview_animation(&mut self) {
        let (wanted, world) = (self.animator(), &mut self.world.authored);
        if let Some((_, animations)) = self.previews.animation.take_if(|(entity, _)| Some(*entity) != wanted) {
            animations.release(world);
        }
        let Some(entity) = wanted else { return };
        let (_, animations) = self.previews.animation.get_or_insert_with(|| (entity, Animations::of_only(entity)));
        animations.advance(world, &self.loaded, self.previews.owed);
        animations.problems.take().into_iter().for_each(|problem| self.notice(Level::Warning, problem));
    }

    /// `changes` are those of the same picture.
    pub(super) fn effects(&mut self, pixels: Vec2, changes: &[(EntityId, Option<Drawable>)]) -> Effects {
        let (dt, decals) = (std::mem::take(&mut self.previews.owed), self.navmesh(changes));
        let is_through_game = self.play.camera == PlayCamera::Game;
        if let Some(game) = self.world.game_mut() {
            let effects = game.effects(pixels.as_uvec2().into());
            return Effects { hud: effects.hud.filter(|_| is_through_game), decals, ..effects };
        }
        let mut emitters = std::mem::take(&mut self.previews.emitters);
        let has_changed = emitters.preview(&self.world, dt, |emitter| self.is_previewed(emitter));
        if has_changed || (!emitters.is_empty() && (self.drawn.is_none() || !changes.is_empty())) {
            self.previews.sprays = emitters.sprays(&self.loaded, 0.0, |emitter| self.shows(emitter));
        }
        self.previews.emitters = emitters;
        Effects { sprays: self.previews.sprays.clone(), vistas: None, hud: self.designed_hud(pixels), decals }
    }

    /// Where a running game's agents are going.
    pub(super) fn draw_routes(&self, guides: &mut Guides<'_>) {
        let Some(game) = self.world.game().filter(|_| self.shows_navmesh()) else { return };
        for route in game.simulation().routes().take(MOST_ROUTES) {
            route
                .array_windows()
                .for_each(|[from, to]| guides.line(from.as_dvec3(), to.as_dvec3(), [255, 224, 92, 255]));
        }
    }

    fn navmesh(&mut self, changes: &[(EntityId, Option<Drawable>)]) -> Option<Arc<Decals>> {
        let (shows, is_playing) = (self.shows_navmesh(), self.is_playing());
        let Previews { terrain, decals, .. } = &mut self.previews;
        if shows && !is_playing {
            terrain.note_changed(&self.world, changes.iter().map(|&(entity, _)| entity));
            terrain.update(&self.world, &self.loaded, TILES_AT_A_TIME);
        } else if terrain.version() > 0 {
            *terrain = Terrain::default();
        }
        let problems = terrain.problems.take();
        let terrain = self.world.game().map_or(&*terrain, |game| game.simulation().terrain());
        let (mesh, version) = (terrain.mesh().filter(|_| shows), (terrain.version(), is_playing));
        decals.take_if(|(drawn, _)| mesh.is_none() || *drawn != version);
        let shown = mesh.map(|mesh| decals.get_or_insert_with(|| (version, Arc::new(mesh.decals()))).1.clone());
        problems.into_iter().for_each(|problem| self.notice(Level::Warning, problem));
        shown
    }

    fn shows_navmesh(&self) -> bool {
        let parts = [ComponentId::NavMesh, ComponentId::NavModifier, ComponentId::NavAgent];
        let is_about_it = |entity| parts.iter().any(|&part| self.world.has(entity, part));
        self.appearance.navmesh || (self.game_viewpoint().is_none() && self.selection.active().is_some_and(is_about_it))
    }

    fn animator(&self) -> Option<EntityId> {
        let active = self.selection.active().filter(|_| !self.is_playing() && !self.appearance.still)?;
        self.world.has(active, ComponentId::Animator).then_some(active)
    }

    fn is_previewed(&self, emitter: EntityId) -> bool {
        let is_selected = |above| above != EntityId::WORLD && self.selection.contains(above);
        !self.is_playing() && !self.appearance.still && self.world.tree().lineage(emitter).any(is_selected)
    }
}

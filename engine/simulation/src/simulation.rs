//! A game, one tick at a time.

use std::{mem, sync::Arc};

use glam::{Vec2, Vec3};
use serde::{Deserialize, Serialize};
use serde_json::Value as Json;
use weft_format::{
    AssetId, Edit, Effects, EntityId, GameSettings, Hud, Loaded, Patch, PatchError, Revision, ScriptMessage, Snapshot,
    Spray, Voice, input::Input,
};
use weft_navigation::Terrain;
use weft_profile::measure;
use weft_runtime::World;
use weft_ui::{Caption, Showing, Window};

use crate::{
    Details,
    bindings::Shared,
    cast::Cast,
    debugging::Debugging,
    destinations::Destinations,
    play::{Play, SOLO, Scalar},
    replication::Mirror,
};

/// What a game asks of whoever runs it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Request {
    /// Answer with [`Simulation::load_scene`], or with [`Simulation::refuse`]. The path is like `Scenes/Game.usda`.
    Scene(String),
    Preload(AssetId),
    Release(AssetId),
}

/// A world with its scripts, motions and physics. A tick costs what moves and what runs, whatever else the world holds.
pub struct Simulation {
    pub(crate) play: Box<Play>,
    /// Where the bindings find the play. It is there only while scripts run, and an empty one stands in otherwise.
    pub(crate) lent: Shared,
    pub(crate) cast: Cast,
    pub(crate) revision: Revision,
    pub(crate) debugging: Debugging,
    /// For a guest of a room.
    pub(crate) mirror: Option<Box<Mirror>>,
    pub(crate) destinations: Destinations,
    /// Whether it began as bytes that anyone may have written.
    pub(crate) is_foreign: bool,
    /// With the prompt that it last showed.
    caption: (Caption, Option<Arc<str>>),
    moved: Vec<EntityId>,
    /// The particles as they were last shown, and how far behind the tick that was. `None` once they differ.
    sprays: Option<(f64, Option<Arc<[Spray]>>)>,
}

impl Simulation {
    /// No script runs before the first tick.
    pub fn new(world: World, loaded: Loaded) -> Self {
        let mut simulation = Self::of(Box::new(Play::new(world, loaded)));
        simulation.cast.enlist(&mut simulation.play);
        simulation
    }

    /// With nobody cast yet.
    pub(crate) fn of(play: Box<Play>) -> Self {
        let lent = Shared::new(Play::new(World::default(), Loaded::default()));
        let cast = Cast::new(lent.clone()).expect("a new Lua state fails only when the machine is out of memory");
        let (debugging, moved, mirror, destinations, caption) = Default::default();
        Self {
            revision: play.world.revision(),
            play,
            lent,
            cast,
            debugging,
            mirror,
            destinations,
            is_foreign: false,
            caption,
            moved,
            sprays: None,
        }
    }

    /// Advances by 1/60 s, times the time scale. It does nothing once the game has quit.
    ///
    /// With breakpoints it may end at a [`Self::stop`]. Then it must only be read, until [`Self::resume`] ends the tick.
    pub fn tick(&mut self, input: &Input) {
        if !self.has_quit() && self.stop().is_none() {
            self.contain(|simulation| simulation.advance(input));
        }
    }

    fn advance(&mut self, input: &Input) {
        measure!("tick");
        if let Some(mirror) = &mut self.mirror {
            return (self.moved, self.sprays) = (mirror.tick(&mut self.play, input), None);
        }
        self.play.begin_tick(input);
        self.catch_up();
        self.play.parts.terrain.update(&self.play.world, &self.play.loaded, usize::MAX);
        if self.is_debugged() {
            return self.debug_scripts();
        }
        {
            measure!("scripts");
            self.with_scripts(Cast::update);
        }
        self.end_tick();
    }

    /// All that comes after the scripts.
    pub(crate) fn end_tick(&mut self) {
        self.play.obey();
        let doomed = self.play.take_doomed();
        self.dismiss(&doomed);
        self.play.destroy(&doomed);
        self.play.obey();
        self.play.advance_motions();
        self.play.advance_parts_before_physics();

        self.moved = self.catch_up();
        self.play.step_physics();
        self.moved.extend(self.play.physics.moved());
        self.play.advance_followers(&mut self.moved);
        self.play.pass_portals();
        self.play.advance_parts_after_physics();
        self.sprays = None;
    }

    /// Changes only what the edit names. One that names an entity which the game has destroyed does nothing.
    pub fn apply(&mut self, edit: &Edit) -> Result<(), PatchError> {
        if let Edit::Remove { entity } = *edit {
            self.dismiss(&Vec::from_iter(self.world().tree().walk(Some(entity)).map(|(entity, _)| entity)));
        }
        self.play.take_edit(edit)?;
        // A new entity has come with its cells.
        let retiling = if let Edit::Spawn(_) = edit { Vec::new() } else { self.world().retiling(edit) };
        retiling.iter().try_for_each(|edit| self.apply(edit))
    }

    /// Like [`Self::apply`] for each edit. After an error the game goes on, at no particular revision.
    pub fn patch(&mut self, patch: &Patch) -> Result<(), PatchError> {
        patch.check_follows(self.revision)?;
        patch.edits.iter().try_for_each(|edit| self.apply(edit))?;
        self.revision = patch.revision;
        Ok(())
    }

    /// Of the last snapshot or patch. Use this and not `world().revision()`.
    pub fn revision(&self) -> Revision {
        self.revision
    }

    /// For a caller that gives it a patch's edits one by one.
    pub fn set_revision(&mut self, revision: Revision) {
        self.revision = revision;
    }

    /// Brings the entity's body to rest.
    pub fn halt(&mut self, entity: EntityId) {
        self.play.physics.halt(entity);
    }

    pub fn set_loaded(&mut self, loaded: Loaded) {
        self.play.loaded = loaded;
        self.sprays = None;
    }

    pub fn loaded(&self) -> &Loaded {
        &self.play.loaded
    }

    pub fn world(&self) -> &World {
        &self.play.world
    }

    /// For taking what has changed. Edits go through [`Self::apply`].
    pub fn world_mut(&mut self) -> &mut World {
        &mut self.play.world
    }

    pub fn ticks(&self) -> u64 {
        self.play.clock.ticks
    }

    /// Of everything that the next tick depends on, apart from scripts' texts and their own variables. It visits every
    /// entity.
    pub fn state_hash(&self) -> blake3::Hash {
        let mut hasher = blake3::Hasher::new_derive_key("weft simulation state v1");
        self.play.hash_into(&mut hasher);
        self.cast.hash_into(&mut hasher);
        hasher.finalize()
    }

    /// `Null` for a key that is not set.
    pub fn state(&self, key: &str) -> Json {
        self.play.store.get(None, key).map_or(Json::Null, Scalar::to_json)
    }

    /// Lua's state and the input, with the bodies and states of these entities.
    pub fn details(&self, entities: impl Iterator<Item = EntityId>) -> Details {
        Details { variables: self.cast.variables(&self.play), ..self.play.details(entities) }
    }

    /// Has a module's top level and its `start` run again, and clears the state of the entities that it runs for.
    /// Returns whether it runs for any.
    pub fn restart(&mut self, module: &str) -> bool {
        let entities = self.cast.restart(module);
        entities.iter().flatten().for_each(|&entity| self.play.store.forget(entity));
        entities.is_some()
    }

    /// The saved game as text, if it has changed since this or [`Self::restore_saved`] was last called.
    pub fn take_saved(&mut self) -> Option<String> {
        self.play.take_saved()
    }

    /// After an error nothing has changed.
    pub fn restore_saved(&mut self, text: &str) -> Result<(), String> {
        self.play.restore_saved(text)
    }

    /// The project's settings, with the bindings that the player has chosen.
    pub fn settings(&self) -> Arc<GameSettings> {
        let mut settings = self.world().gameplay().settings.clone();
        for (action, controls) in &self.play.saved.bindings {
            Arc::make_mut(&mut settings).bindings.insert(action.clone(), controls.clone());
        }
        settings
    }

    /// The console's new lines. Of those that nobody takes, the last few thousand are kept.
    pub fn take_messages(&mut self) -> Vec<ScriptMessage> {
        mem::take(&mut self.play.messages)
    }

    /// The entities whose pose was set in the last tick. Their descendants may be left out, and some may be gone.
    pub fn take_moved(&mut self) -> Vec<EntityId> {
        mem::take(&mut self.moved)
    }

    /// The particles as they were `fraction` of the way through the last tick, and the UI for a picture of `size` pixels.
    pub fn effects(&mut self, size: Vec2, fraction: f64) -> Effects {
        let Play { parts, world, loaded, clock, .. } = &mut *self.play;
        let behind = (1.0 - fraction) * clock.dt;
        self.sprays.take_if(|(shown, _)| *shown != behind);
        let (_, sprays) = self.sprays.get_or_insert_with(|| (behind, parts.emitters.sprays(loaded, behind, |_| true)));
        // A picture's pixels are whole, so its shape is a little off the one that the last input gave.
        let (fresh, played) = (Window::of_size(size), parts.interface.window());
        let window = played.filter(|played| (played.aspect / fresh.aspect - 1.0).abs() < 0.01).unwrap_or(fresh);
        parts.interface.follow(world, loaded, window, Showing::AsPlayed);
        let (sprays, hud) = (sprays.clone(), parts.interface.hud(size));
        Effects { sprays, vistas: self.vistas(), hud: self.with_prompt(hud, size), decals: None }
    }

    fn with_prompt(&mut self, hud: Option<Arc<Hud>>, size: Vec2) -> Option<Arc<Hud>> {
        self.caption.1.clone_from(&self.play.players.prompt);
        let Some(prompt) = &self.caption.1 else { return hud };
        let key =
            self.settings().bindings.get("interact").map_or(Some("e".into()), |controls| controls.first().cloned());
        let text = key.map_or(prompt.to_string(), |key| format!("[{}]  {prompt}", key.to_uppercase()));
        Some(self.caption.0.over(hud, &text, (size, size.y / 480.0), Vec2::new(0.5, 0.8)))
    }

    /// Whether a tick has changed them since [`Self::effects`] was last called.
    pub fn has_new_effects(&self) -> bool {
        (self.sprays.is_none() && !self.play.parts.emitters.is_empty())
            || self.play.parts.interface.is_stale()
            || self.destinations.has_news
            || self.caption.1 != self.play.players.prompt
    }

    /// What is to be heard.
    pub fn voices(&self) -> Vec<Voice> {
        self.play.voices()
    }

    pub fn terrain(&self) -> &Terrain {
        &self.play.parts.terrain
    }

    /// For each agent, where it is and the turns that it has yet to take.
    pub fn routes(&self) -> impl Iterator<Item = Vec<Vec3>> {
        self.play.parts.crowd.routes()
    }

    /// Whether a text input has the focus.
    pub fn is_typing(&self) -> bool {
        self.play.parts.interface.is_typing()
    }

    /// How many times a canvas of this scene has been laid out.
    pub fn layouts(&self) -> u64 {
        self.play.parts.interface.layouts()
    }

    /// The `pointer` that presses a UI element, in a picture of the input's shape. `None` if it is hidden, covered or
    /// disabled.
    pub fn aim_at(&mut self, element: EntityId, input: &Input) -> Option<[f64; 2]> {
        let Play { parts, world, loaded, .. } = &mut *self.play;
        parts.interface.follow(world, loaded, Window::of(input), Showing::AsPlayed);
        parts.interface.aim_at(element)
    }

    pub fn time_scale(&self) -> f64 {
        self.play.clock.scale
    }

    pub fn is_pointer_locked(&self) -> bool {
        self.play.host.is_pointer_locked
    }

    pub fn has_quit(&self) -> bool {
        self.play.host.has_quit
    }

    pub fn take_requests(&mut self) -> Vec<Request> {
        mem::take(&mut self.play.host.requests)
    }

    /// Keeps the game's state and tick count. After an error the current scene goes on.
    pub fn load_scene(&mut self, snapshot: Snapshot) -> Result<(), PatchError> {
        Play::check_scene(&snapshot)?;
        let travel = self.take_departures().pop().map(|departure| (self.play.pack(SOLO), departure.arrival));
        self.cast.dismiss_all();
        self.with_scripts(Cast::stop_leavers);
        self.revision = snapshot.revision;
        self.moved.clear();
        self.forget_destinations();
        self.sprays = None;
        self.play.load_scene(snapshot)?;
        travel.into_iter().for_each(|(luggage, arrival)| self.play.unpack(SOLO, luggage, &arrival));
        self.cast.enlist(&mut self.play);
        Ok(())
    }

    /// Reports why the scene that was asked for cannot be had, at the line that asked.
    pub fn refuse(&mut self, why: &str) {
        self.play.refuse_scene(why);
    }

    /// `name` is the prefab's file, such as `Prefabs/Coin.usda`. The snapshot's first entity is its root.
    pub fn add_template(&mut self, name: &str, snapshot: Snapshot) {
        self.play.prefabs.insert(name.to_owned(), snapshot.entities);
    }

    /// Tells physics and the cast what has happened to the world, and returns the entities that were placed.
    fn catch_up(&mut self) -> Vec<EntityId> {
        let play = &mut *self.play;
        let journal = play.world.take_journal();
        {
            measure!("physics");
            play.physics.sync(&play.world, &play.loaded, &journal);
        }
        play.parts.terrain.note_journal(&play.world, &journal);
        self.cast.follow(play, &journal);
        journal.placed
    }

    /// Runs the `stop` hooks of entities that are about to go, while their handles still work.
    pub(crate) fn dismiss(&mut self, entities: &[EntityId]) {
        if self.cast.dismiss(entities) {
            self.with_scripts(Cast::stop_leavers);
        }
    }

    pub(crate) fn with_scripts(&mut self, run: impl FnOnce(&mut Cast)) {
        self.lent.swap(&mut self.play);
        run(&mut self.cast);
        self.lent.swap(&mut self.play);
    }
}

//! A simulation in real time.

use std::{mem, time::Duration};

use glam::Vec2;
use weft_format::{
    Drawable, Edit, Effects, EntityId, Loaded, PatchError, ScriptMessage, Snapshot, Soundscape, Viewpoint, input::Input,
};
use weft_runtime::World;
use weft_simulation::{Request, Simulation};

use crate::{Devices, Scenario, clock::Clock, recording::Recording, smoothing::Smoothing};

pub struct Game {
    simulation: Simulation,
    devices: Devices,
    clock: Clock,
    is_paused: bool,
    smoothing: Smoothing,
    recording: Recording,
    requests: Vec<Request>,
}

/// An empty scene.
impl Default for Game {
    fn default() -> Self {
        Self::of(Simulation::new(World::default(), Loaded::default()))
    }
}

impl Game {
    /// No script runs before the first tick.
    pub fn new(snapshot: Snapshot, loaded: Loaded) -> Result<Self, PatchError> {
        let mut world = World::default();
        world.load(snapshot)?;
        Ok(Self::of(Simulation::new(world, loaded)))
    }

    fn of(simulation: Simulation) -> Self {
        Self {
            simulation,
            devices: Devices::default(),
            clock: Clock::default(),
            is_paused: false,
            smoothing: Smoothing::default(),
            recording: Recording::default(),
            requests: Vec::new(),
        }
    }

    pub fn simulation(&self) -> &Simulation {
        &self.simulation
    }

    pub fn world(&self) -> &World {
        self.simulation.world()
    }

    pub fn devices(&mut self) -> &mut Devices {
        &mut self.devices
    }

    /// Runs the ticks that are due now that `elapsed` has passed: at most a tenth of a second's worth.
    ///
    /// It stops early at a tick that makes a request. One that is answered before the next call then takes effect at
    /// the same tick as in a replay.
    pub fn advance(&mut self, elapsed: Duration) {
        if !self.is_running() {
            self.smoothing.settle();
            return self.devices.settle();
        }
        self.clock.add(elapsed);
        while self.is_running() && self.requests.is_empty() && self.clock.take_tick() {
            self.tick_by_devices();
        }
    }

    /// How long [`Game::advance`] can wait. `None` while the game is paused, or has quit.
    pub fn until_next_tick(&self) -> Option<Duration> {
        self.is_running().then(|| self.clock.until_next_tick())
    }

    pub fn is_paused(&self) -> bool {
        self.is_paused
    }

    pub fn set_paused(&mut self, is_paused: bool) {
        if mem::replace(&mut self.is_paused, is_paused) != is_paused {
            self.smoothing.settle();
            self.devices.settle();
        }
    }

    /// Pauses, and runs one tick.
    pub fn step(&mut self) {
        self.set_paused(true);
        if !self.simulation.has_quit() {
            self.tick_by_devices();
            self.smoothing.settle();
        }
    }

    /// Someone's edit, which changes only what it names.
    pub fn apply(&mut self, edit: &Edit) -> Result<(), PatchError> {
        self.recording.note_edit();
        self.simulation.apply(edit)
    }

    /// Brings the entity's body to rest, as when someone holds it.
    pub fn halt(&mut self, entity: EntityId) {
        self.recording.note_edit();
        self.simulation.halt(entity);
    }

    /// `file` is a prefab's, such as `Prefabs/Coin.usda`. It replaces any template of that file.
    pub fn add_template(&mut self, file: &str, snapshot: Snapshot) {
        if self.simulation.ticks() > 0 {
            self.recording.note_edit();
        }
        self.simulation.add_template(file, snapshot);
    }

    pub fn set_loaded(&mut self, loaded: Loaded) {
        self.simulation.set_loaded(loaded);
    }

    /// What scripts have asked for. The game does not advance until this has been taken.
    pub fn take_requests(&mut self) -> Vec<Request> {
        mem::take(&mut self.requests)
    }

    /// Answers [`Request::Scene`], and says whether the game has moved to that scene. If not, the console says why.
    pub fn load_scene(&mut self, scene: Result<Snapshot, String>) -> bool {
        let loaded = scene.and_then(|snapshot| self.simulation.load_scene(snapshot).map_err(|it| it.to_string()));
        match &loaded {
            Ok(()) => self.smoothing.settle(),
            Err(why) => self.simulation.refuse(why),
        }
        loaded.is_ok()
    }

    /// See [`Simulation::take_saved`].
    pub fn take_saved(&mut self) -> Option<String> {
        self.simulation.take_saved()
    }

    /// See [`Simulation::restore_saved`].
    pub fn restore_saved(&mut self, text: &str) -> Result<(), String> {
        self.simulation.restore_saved(text)
    }

    /// The console's new lines.
    pub fn take_messages(&mut self) -> Vec<ScriptMessage> {
        self.simulation.take_messages()
    }

    /// Whether [`Game::take_changed`] or [`Game::effects`] has anything new to say.
    pub fn has_changed(&self) -> bool {
        self.world().has_changed() || self.smoothing.has_changed() || self.simulation.has_new_effects()
    }

    /// What a renderer must be told, with whatever moves placed between the last two ticks. At first it is everything.
    pub fn take_changed(&mut self) -> Vec<(EntityId, Option<Drawable>)> {
        self.smoothing.take_changed(self.simulation.world_mut(), self.clock.fraction())
    }

    /// The view through the game's camera, in step with [`Game::take_changed`].
    pub fn viewpoint(&self) -> Option<Viewpoint> {
        let camera = self.world().game_camera()?;
        let viewpoint = self.world().viewpoint(camera)?;
        let lag = self.smoothing.lag(self.world(), camera, self.clock.fraction());
        Some(Viewpoint { world: lag.map_or(viewpoint.world, |lag| lag * viewpoint.world), ..viewpoint })
    }

    /// The particles, in step with [`Game::take_changed`], and the UI for a picture of `size` pixels.
    pub fn effects(&mut self, size: [u32; 2]) -> Effects {
        let fraction = if self.is_running() { self.clock.fraction() } else { 1.0 };
        self.simulation.effects(Vec2::from(size.map(|side| side as f32)), fraction)
    }

    pub fn soundscape(&self) -> Soundscape {
        Soundscape {
            voices: self.simulation.voices(),
            paused_at: (!self.is_running()).then(|| self.simulation.ticks()),
        }
    }

    /// The world as the game has left it.
    pub fn into_world(mut self) -> World {
        mem::take(self.simulation.world_mut())
    }

    /// The input so far, as a scenario that replays it. Unless the game was edited as it ran, the scenario ends by
    /// asserting the present state hash. `scene` is the file that the game started in, if that is not the main scene.
    pub fn recording(&self, name: &str, scene: Option<String>) -> Scenario {
        self.recording.scenario(name, scene, &self.simulation)
    }

    /// One tick, with no clock, drawing or recording.
    pub(crate) fn tick(&mut self, input: &Input) {
        self.simulation.tick(input);
        self.requests.extend(self.simulation.take_requests());
    }

    pub(crate) fn aim_at(&mut self, element: EntityId, input: &Input) -> Option<[f64; 2]> {
        self.simulation.aim_at(element, input)
    }

    pub(crate) fn has_requests(&self) -> bool {
        !self.requests.is_empty()
    }

    fn tick_by_devices(&mut self) {
        let settings = self.world().gameplay().settings.clone();
        let mut input = self.devices.take_input(&self.simulation.settings());
        // Walking about is typing too, and would clutter a recording.
        input.text.retain(|_| self.simulation.is_typing());
        self.tick(&input);
        self.recording.push(&input, &settings);
        let moved = self.simulation.take_moved();
        self.smoothing.follow(self.simulation.world(), moved);
    }

    fn is_running(&self) -> bool {
        !self.is_paused && !self.simulation.has_quit()
    }
}

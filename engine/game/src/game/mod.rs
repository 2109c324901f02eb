//! A simulation in real time.

mod debugging;

use std::{collections::VecDeque, mem, time::Duration};

use glam::Vec2;
use weft_format::{
    Drawable, Edit, Effects, EntityId, LayerId, Loaded, PatchError, Revision, ScriptMessage, ScriptMessageKind,
    Snapshot, Soundscape, Viewpoint, input::Input,
};
use weft_profile::Profiler;
use weft_runtime::World;
use weft_simulation::{Request, Simulation};

use crate::{
    Devices, Scenario,
    clock::Clock,
    happening::{Happening, Run},
    history::History,
    recording::Recording,
    smoothing::Smoothing,
};

const MOST_ERRORS: usize = 100;
const MOST_UNREAD: usize = 4000;

pub struct Game {
    run: Run,
    devices: Devices,
    clock: Clock,
    is_paused: bool,
    smoothing: Smoothing,
    recording: Recording,
    requests: Vec<Request>,
    unread: VecDeque<ScriptMessage>,
    /// One that repeats is kept once, as it last happened.
    errors: VecDeque<ScriptMessage>,
    profiler: Option<Profiler>,
    history: Option<History>,
    /// What has come while a script is stopped, and waits for the end of that tick.
    deferred: Vec<Happening>,
    /// Whether assets that come now are those that a script has asked for.
    pub(crate) is_answering: bool,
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
            run: Run { simulation, scene: LayerId::default() },
            devices: Devices::default(),
            clock: Clock::default(),
            is_paused: false,
            smoothing: Smoothing::default(),
            recording: Recording::default(),
            requests: Vec::new(),
            unread: VecDeque::new(),
            errors: VecDeque::new(),
            profiler: None,
            history: None,
            deferred: Vec::new(),
            is_answering: false,
        }
    }

    pub fn simulation(&self) -> &Simulation {
        &self.run.simulation
    }

    pub fn world(&self) -> &World {
        self.run.simulation.world()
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
        if self.can_tick() {
            self.tick_by_devices();
            self.smoothing.settle();
        }
    }

    /// Someone's edit, which changes only what it names.
    pub fn apply(&mut self, edit: &Edit) -> Result<(), String> {
        self.recording.note_edit();
        self.undergo(Happening::Edit(edit.clone()))
    }

    /// Says which revision the edits so far have brought it to.
    pub fn note_revision(&mut self, revision: Revision) {
        if revision != self.simulation().revision() {
            let _ = self.undergo(Happening::Revision(revision));
        }
    }

    /// As [`Game::name_scene`] said of the scene that it is in. Going back in time can change it.
    pub fn scene(&self) -> LayerId {
        self.run.scene
    }

    /// Call it at the start, and whenever a scene has been loaded.
    pub fn name_scene(&mut self, scene: LayerId) {
        let _ = self.undergo(Happening::SceneNamed(scene));
    }

    /// Brings the entity's body to rest, as when someone holds it.
    pub fn halt(&mut self, entity: EntityId) {
        self.recording.note_edit();
        let _ = self.undergo(Happening::Halt(entity));
    }

    /// `file` is a prefab's, such as `Prefabs/Coin.usda`. It replaces any template of that file.
    pub fn add_template(&mut self, file: &str, snapshot: Snapshot) {
        if self.run.simulation.ticks() > 0 {
            self.recording.note_edit();
        }
        let _ = self.undergo(Happening::Template(file.to_owned(), snapshot));
    }

    pub fn set_loaded(&mut self, loaded: Loaded) {
        if self.simulation().stop().is_some() {
            self.run.simulation.set_loaded(loaded.clone());
        }
        let _ = self.undergo(Happening::Assets(loaded, self.is_answering));
    }

    /// What scripts have asked for. The game does not advance until this has been taken.
    pub fn take_requests(&mut self) -> Vec<Request> {
        mem::take(&mut self.requests)
    }

    /// Answers [`Request::Scene`], and says whether the game has moved to that scene. If not, the console says why.
    pub fn load_scene(&mut self, scene: Result<Snapshot, String>) -> bool {
        let is_there = scene.is_ok();
        self.undergo(Happening::Scene(scene)).inspect(|()| self.smoothing.settle()).is_ok() && is_there
    }

    /// See [`Simulation::take_saved`].
    pub fn take_saved(&mut self) -> Option<String> {
        self.run.simulation.take_saved()
    }

    /// See [`Simulation::restore_saved`].
    pub fn restore_saved(&mut self, text: &str) -> Result<(), String> {
        self.run.simulation.restore_saved(text)
    }

    /// The console's new lines.
    pub fn take_messages(&mut self) -> Vec<ScriptMessage> {
        self.read_messages();
        mem::take(&mut self.unread).into()
    }

    /// Whether [`Game::take_changed`] or [`Game::effects`] has anything new to say.
    pub fn has_changed(&self) -> bool {
        self.world().has_changed() || self.smoothing.has_changed() || self.run.simulation.has_new_effects()
    }

    /// What a renderer must be told, with whatever moves placed between the last two ticks. At first it is everything.
    pub fn take_changed(&mut self) -> Vec<(EntityId, Option<Drawable>)> {
        self.smoothing.take_changed(self.run.simulation.world_mut(), self.clock.fraction())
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
        self.run.simulation.effects(Vec2::from(size.map(|side| side as f32)), fraction)
    }

    pub fn soundscape(&self) -> Soundscape {
        Soundscape {
            voices: self.run.simulation.voices(),
            paused_at: (!self.is_running()).then(|| self.run.simulation.ticks()),
        }
    }

    /// What is changed through it is no part of a recording.
    pub fn simulation_mut(&mut self) -> &mut Simulation {
        &mut self.run.simulation
    }

    pub fn into_simulation(self) -> Simulation {
        self.run.simulation
    }

    /// The world as the game has left it.
    pub fn into_world(mut self) -> World {
        mem::take(self.run.simulation.world_mut())
    }

    /// The input so far, as a scenario that replays it. Unless the game was edited as it ran, the scenario ends by
    /// asserting the present state hash. `scene` is the file that the game started in, if that is not the main scene.
    pub fn recording(&self, name: &str, scene: Option<String>) -> Scenario {
        self.recording.scenario(name, scene, &self.run.simulation)
    }

    /// One tick, with no clock, drawing or recording.
    pub(crate) fn tick(&mut self, input: &Input) {
        if self.profiler.is_some() {
            self.tick_observed(input);
        } else {
            self.run.simulation.tick(input);
        }
        self.requests.extend(self.run.simulation.take_requests());
    }

    /// Scripts' last errors, oldest first.
    pub(crate) fn recent_errors(&mut self) -> Vec<ScriptMessage> {
        self.read_messages();
        self.errors.iter().cloned().collect()
    }

    pub(crate) fn aim_at(&mut self, element: EntityId, input: &Input) -> Option<[f64; 2]> {
        self.run.simulation.aim_at(element, input)
    }

    pub(crate) fn has_requests(&self) -> bool {
        !self.requests.is_empty() || self.simulation().has_unseen_destinations()
    }

    fn tick_by_devices(&mut self) {
        self.leave_past();
        let settings = self.world().gameplay().settings.clone();
        let mut input = self.devices.take_input(&self.run.simulation.settings());
        // Walking about is typing too, and would clutter a recording.
        input.text.retain(|_| self.run.simulation.is_typing());
        self.tick(&input);
        self.recording.push(&input, &settings);
        self.follow_moves();
    }

    fn follow_moves(&mut self) {
        let moved = self.run.simulation.take_moved();
        self.smoothing.follow(self.run.simulation.world(), moved);
    }

    fn undergo(&mut self, happening: Happening) -> Result<(), String> {
        if self.simulation().stop().is_some() {
            self.deferred.push(happening);
            return Ok(());
        }
        self.history.iter_mut().filter(|_| Simulation::CAN_SAVE).for_each(|history| history.note(&happening));
        self.run.undergo(happening)
    }

    fn read_messages(&mut self) {
        for message in self.run.simulation.take_messages() {
            if message.kind == ScriptMessageKind::Error {
                let place = (&message.file, message.line, &message.message);
                self.errors.retain(|error| (&error.file, error.line, &error.message) != place);
                push(&mut self.errors, message.clone(), MOST_ERRORS);
            }
            push(&mut self.unread, message, MOST_UNREAD);
        }
    }

    fn can_tick(&self) -> bool {
        !self.simulation().has_quit() && self.simulation().stop().is_none()
    }

    fn is_running(&self) -> bool {
        !self.is_paused && self.can_tick()
    }
}

fn push(list: &mut VecDeque<ScriptMessage>, message: ScriptMessage, most: usize) {
    if list.len() == most {
        list.pop_front();
    }
    list.push_back(message);
}

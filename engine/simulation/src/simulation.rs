//! (Signatures are final; bodies follow.)

/// What a game asks of whoever runs it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Request {
    /// Answer with [`Simulation::load_scene`], or with [`Simulation::refuse`]. The path is like `Scenes/Game.usda`.
    Scene(String),
    Preload(AssetId),
    Release(AssetId),
}

impl Simulation {
    /// No script runs before the first tick.
    pub fn new(world: World, loaded: Loaded) -> Self;
    /// Advances by 1/60 s, times the time scale.
    pub fn tick(&mut self, input: &Input);
    pub fn apply(&mut self, edit: &Edit) -> Result<(), PatchError>;
    pub fn patch(&mut self, patch: &Patch) -> Result<(), PatchError>;
    /// Of the last snapshot or patch. Use this and not `world().revision()`.
    pub fn revision(&self) -> Revision;
    pub fn set_loaded(&mut self, loaded: Loaded);
    pub fn loaded(&self) -> &Loaded;
    pub fn world(&self) -> &World;
    pub fn world_mut(&mut self) -> &mut World;
    pub fn ticks(&self) -> u64;
    pub fn state_hash(&self) -> blake3::Hash;
    /// `Null` for a key that is not set.
    pub fn state(&self, key: &str) -> Json;
    pub fn take_messages(&mut self) -> Vec<ScriptMessage>;
    pub fn take_moved(&mut self) -> Vec<EntityId>;
    pub fn time_scale(&self) -> f64;
    pub fn is_pointer_locked(&self) -> bool;
    pub fn has_quit(&self) -> bool;
    pub fn take_requests(&mut self) -> Vec<Request>;
    /// Keeps the game's state and tick count. After an error the current scene goes on.
    pub fn load_scene(&mut self, snapshot: Snapshot) -> Result<(), PatchError>;
    /// Reports why the scene that was asked for cannot be had, at the line that asked.
    pub fn refuse(&mut self, why: &str);
    /// `name` is the prefab's file, such as `Prefabs/Coin.usda`. The snapshot's first entity is its root.
    pub fn add_template(&mut self, name: &str, snapshot: Snapshot);
}

pub fn definitions() -> String;
pub fn reference() -> String;
pub fn api() -> Vec<weft_script::Method>;

//! A game made from a few lines of JSON, and tests that run inside it.

use glam::DVec3;
use serde_json::{Value as Json, json};
use weft_format::{
    Asset, AssetId, Components, Cooked, Edit, Entity, EntityId, Loaded, Order, Place, ScriptId, ScriptMessage,
    ScriptMessageKind, ScriptSource, Snapshot, SourceFile,
    input::Input,
    schema::{ComponentId, FieldId},
};
use weft_runtime::World;
use weft_simulation::Simulation;

/// What a test's own script declares.
const EVERYTHING: &str = "{ reads = { 'RigidBody', 'Name', 'Parent' }, \
    writes = { 'RuntimeTransform', 'RuntimePhysicsControl', 'Light', 'Camera', 'RenderShape', 'Joint', \
    'AnimationPlayback', 'RuntimeUvAnimation', 'Timeline', 'NavAgent', 'UiText', 'UiLayout', 'UiInteraction' } }";
const MAX_TICKS: usize = 1000;

pub(crate) struct Game {
    pub(crate) simulation: Simulation,
    /// What is held in every tick from now on.
    pub(crate) input: Input,
    tests_run: u32,
}

/// An entity's id follows from its name, so names must differ.
pub(crate) fn id(name: &str) -> EntityId {
    let hash = blake3::hash(name.as_bytes());
    if name == "World" { EntityId::WORLD } else { EntityId(std::array::from_fn(|index| hash.as_bytes()[index])) }
}

pub(crate) fn asset(path: &str) -> AssetId {
    AssetId(id(path).0)
}

pub(crate) fn field(name: &str) -> FieldId {
    let (component, field) = name.split_once('.').unwrap();
    ComponentId::find(component).unwrap().find_field(field).unwrap()
}

/// `path` is like `Parent/Child`, below `/World`, and `components` like `{"Light": {"range": 2}}`. `"at"` is short
/// for the translation, and `"runs"` for a script's name.
pub(crate) fn entity(path: &str, components: &Json, order: Order) -> Entity {
    let mut segments = path.rsplit('/');
    let (name, parent) = (segments.next().unwrap(), segments.next().unwrap_or("World"));
    let mut built = Components::default();
    let mut set = |field: FieldId, json: &Json| {
        built.set_present(field.component(), true);
        built.set(field, Some(field.kind().from_json(json).unwrap()));
    };
    for (key, value) in components.as_object().unwrap() {
        match (key.as_str(), value) {
            ("at", _) => set(FieldId::TRANSLATION, value),
            ("runs", Json::String(name)) => set(field("Script.module"), &json!(format!("scripts.{name}"))),
            _ => value.as_object().unwrap().iter().for_each(|(name, json)| set(field(&format!("{key}.{name}")), json)),
        }
    }
    let named = components.as_object().unwrap().keys().filter_map(|key| ComponentId::named(key));
    named.for_each(|component| built.set_present(component, true));
    let place = Place { parent: (name != "World").then(|| id(parent)), order };
    Entity { id: id(name), name: name.into(), suffix: None, place, components: built }
}

/// `scene` maps paths to components, with parents first. `/World` is added unless it is the first.
pub(crate) fn snapshot(scene: &Json) -> Snapshot {
    let (root, scene) = (json!({}), scene.as_object().unwrap());
    let root = (!scene.contains_key("World")).then_some(("World", &root));
    let mut order = Order::default();
    let entities =
        root.into_iter().chain(scene.iter().map(|(path, it)| (path.as_str(), it))).map(|(path, components)| {
            order = Order::after(Some(&order));
            entity(path, components, order.clone())
        });
    Snapshot { entities: entities.collect(), ..Snapshot::default() }
}

/// Its top is at a height of 0.
pub(crate) fn floor() -> Json {
    json!({"at": [0, -0.5, 0], "Collider": {"shape": "box", "size": [200, 1, 200]}})
}

/// A dynamic cube of 1 m and 1 kg.
pub(crate) fn cube(at: [f64; 3]) -> Json {
    json!({"at": at, "RenderShape": {}, "RigidBody": {}})
}

/// A cube that keeps whatever velocity it has.
pub(crate) fn floating(at: [f64; 3]) -> Json {
    json!({"at": at, "RenderShape": {}, "RigidBody": {"gravityScale": 0, "angularDamping": 0}})
}

/// It stands on the floor, with its middle at a height of 1.
pub(crate) fn character() -> Json {
    json!({"at": [0, 1, 0], "Collider": {"shape": "capsule", "size": [0.8, 2, 0.8]}, "Character": {}})
}

pub(crate) fn holding(movement: [f64; 2], actions: &[&str]) -> Input {
    Input { movement, actions: actions.iter().map(|&action| (action.into(), 1.0)).collect(), ..Input::default() }
}

/// Modules whose updates are `body`, with the same line numbers.
pub(crate) fn system(options: &str, body: &str) -> String {
    format!("return weft.system('', {options}, function(world, dt) {body}\nend)")
}

pub(crate) fn behavior(options: &str, body: &str) -> String {
    format!("return weft.behavior('', {options}, function(world, entity, dt, script) {body}\nend)")
}

impl Game {
    pub(crate) fn new(scene: &Json) -> Self {
        let mut world = World::default();
        world.load(snapshot(scene)).unwrap();
        Self { simulation: Simulation::new(world, Loaded::default()), input: Input::default(), tests_run: 0 }
    }

    pub(crate) fn empty() -> Self {
        Self::new(&json!({}))
    }

    pub(crate) fn apply(&mut self, edit: &Edit) -> &mut Self {
        self.simulation.apply(edit).unwrap();
        self
    }

    pub(crate) fn add(&mut self, path: &str, components: &Json) -> &mut Self {
        let mut entity = entity(path, components, Order::default());
        entity.place = self.world().tree().end_of(entity.place.parent);
        self.apply(&Edit::Spawn(entity))
    }

    /// `path` is like `Assets/Bell.wav`. Its id is that of [`asset`].
    pub(crate) fn load(&mut self, path: &str, cooked: Cooked) -> &mut Self {
        let (id, mut loaded) = (asset(path), self.simulation.loaded().clone());
        loaded.insert(id, cooked);
        self.simulation.set_loaded(loaded);
        let files = vec![SourceFile { path: path.into(), hash: blake3::hash(b"") }];
        self.apply(&Edit::Asset { id, asset: Some(Asset { path: path.into(), files, ..Asset::default() }) })
    }

    /// `name` is like `Light.range`.
    pub(crate) fn set(&mut self, entity: &str, name: &str, value: &Json) -> &mut Self {
        let field = field(name);
        self.apply(&Edit::Set { entity: id(entity), field, value: Some(field.kind().from_json(value).unwrap()) })
    }

    pub(crate) fn write(&mut self, name: &str, text: &str) -> &mut Self {
        let script = ScriptSource { module: format!("scripts.{name}").into(), text: text.into() };
        self.apply(&Edit::Script { id: ScriptId(id(name).0), script: Some(script) })
    }

    /// Writes a script, and has an entity named like `NameRunner` run it.
    pub(crate) fn attach(&mut self, name: &str, text: &str) -> &mut Self {
        let runner = format!("{name}Runner");
        if !self.world().tree().contains(id(&runner)) {
            self.add(&runner, &json!({"runs": name}));
        }
        self.write(name, text)
    }

    /// Gives all that the console got meanwhile.
    pub(crate) fn messages_in(&mut self, ticks: usize) -> Vec<String> {
        (0..ticks).for_each(|_| self.simulation.tick(&self.input));
        self.simulation.take_messages().iter().map(ToString::to_string).collect()
    }

    /// Gives the errors that were reported meanwhile.
    pub(crate) fn errors_in(&mut self, ticks: usize) -> Vec<String> {
        let is_error = |message: &ScriptMessage| message.kind == ScriptMessageKind::Error;
        (0..ticks).for_each(|_| self.simulation.tick(&self.input));
        self.simulation.take_messages().into_iter().filter(is_error).map(|message| message.to_string()).collect()
    }

    #[track_caller]
    pub(crate) fn tick(&mut self, ticks: usize) -> &mut Self {
        assert_eq!(self.errors_in(ticks), [""; 0]);
        self
    }

    /// Runs Lua with the globals of `checks.lua` to its end.
    #[track_caller]
    pub(crate) fn run(&mut self, body: &str) -> &mut Self {
        self.play(&[], body)
    }

    /// The same, with an input for each tick. The last one stays.
    #[track_caller]
    pub(crate) fn play(&mut self, inputs: &[Input], body: &str) -> &mut Self {
        self.tests_run += 1;
        let number = self.tests_run;
        let text = format!("return require('scripts.Checks')(_G, {number}, {EVERYTHING}, function() {body}\nend)");
        self.write("Checks", include_str!("checks.lua")).attach("Test", &text);
        for tick in 0..MAX_TICKS {
            self.input = inputs.get(tick).unwrap_or(&self.input).clone();
            if self.tick(1).number("finished") == f64::from(number) {
                return self;
            }
        }
        panic!("the test did not finish in {MAX_TICKS} ticks");
    }

    pub(crate) fn world(&self) -> &World {
        self.simulation.world()
    }

    /// A number of the game's state, or 0.
    pub(crate) fn number(&self, key: &str) -> f64 {
        self.simulation.state(key).as_f64().unwrap_or(0.0)
    }

    #[track_caller]
    pub(crate) fn position(&self, name: &str) -> DVec3 {
        self.world().world_pose(id(name)).unwrap().0
    }

    #[track_caller]
    pub(crate) fn expect_at(&self, name: &str, wanted: [f64; 3], margin: f64) {
        let found = self.position(name);
        assert!(found.abs_diff_eq(wanted.into(), margin), "{name} is at {found}, and not at {wanted:?}");
    }

    /// A field's value in the running game.
    pub(crate) fn value(&self, entity: &str, name: &str) -> Json {
        let field = field(name);
        field.kind().to_json(&self.world().components(id(entity)).unwrap().value(field))
    }
}

#[track_caller]
pub(crate) fn expect_one(errors: &[String], start: &str, words: &str) {
    let is_expected = errors.len() == 1 && errors[0].starts_with(start) && errors[0].contains(words);
    assert!(is_expected, "{errors:#?} is not one error at {start:?} with {words:?}");
}

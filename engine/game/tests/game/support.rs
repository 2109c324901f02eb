//! Scenes written as JSON, and games on them.

use std::{sync::Arc, time::Duration};

use serde_json::{Value as Json, json};
use weft_format::{
    Asset, AssetId, Components, Cooked, Edit, Entity, EntityId, Loaded, Scene, ScriptId, ScriptSource, Snapshot,
    schema::ComponentId,
};
use weft_game::{Game, Probe, Report, RuntimeReport, Scenario, Supply};

/// A little over 1/60 s, so that each one runs a tick.
pub(crate) const TICK: Duration = Duration::from_nanos(16_666_667);

/// An entity's id follows from its name, so that two scenes agree on it.
pub(crate) fn id(name: &str) -> EntityId {
    let mut id = EntityId::default();
    name.bytes().enumerate().for_each(|(index, byte)| id.0[index % 8] ^= byte);
    id
}

/// `/World`, and each of `entities`: a path with its components.
pub(crate) fn scene(entities: &Json) -> Scene {
    let mut scene = Scene::default();
    let (root, nothing) = ("/World".to_owned(), json!({}));
    for (path, described) in [(&root, &nothing)].into_iter().chain(entities.as_object().unwrap()) {
        let (parent, name) = path.rsplit_once('/').unwrap();
        let place = scene.tree().end_of(scene.tree().find(parent).ok().filter(|_| !parent.is_empty()));
        let entity = Entity { id: id(name), name: name.into(), suffix: None, place, components: components(described) };
        scene.apply(&Edit::Spawn(entity)).unwrap();
    }
    scene
}

fn components(described: &Json) -> Components {
    let mut components = Components::default();
    for (name, fields) in described.as_object().unwrap() {
        let component = ComponentId::find(name).unwrap();
        components.set_present(component, true);
        for (field, value) in fields.as_object().unwrap() {
            let field = component.find_field(field).unwrap();
            components.set(field, Some(field.kind().from_json(value).unwrap()));
        }
    }
    components
}

/// Makes `body` the update of `scripts.Main`. Its first line is line 1.
pub(crate) fn script(body: &str) -> Edit {
    let head = r#"return weft.behavior("scripts.Main", {}, function(world, entity, dt)"#;
    let script = ScriptSource { module: "scripts.Main".into(), text: Arc::from(format!("{head} {body}\nend)")) };
    Edit::Script { id: ScriptId::default(), script: Some(script) }
}

/// `/World/Hero` runs `body`, and `/World/Crate` falls from 5 m onto a floor at zero.
pub(crate) fn yard(body: &str) -> Snapshot {
    let mut scene = scene(&json!({
        "/World/Floor": {
            "Transform": { "translation": [0, -0.5, 0] },
            "RenderShape": { "size": [20, 1, 20] },
            "RigidBody": { "kind": "static" },
        },
        "/World/Crate": { "Transform": { "translation": [0, 5, 0] }, "RenderShape": {}, "RigidBody": { "mass": 2 } },
        "/World/Hero": { "RenderShape": {}, "Script": { "module": "scripts.Main" } },
        "/World/Hero/Camera": { "Camera": {} },
    }));
    scene.apply(&script(body)).unwrap();
    scene.snapshot()
}

pub(crate) fn start(snapshot: Snapshot) -> Game {
    Game::new(snapshot, Loaded::default()).unwrap()
}

pub(crate) fn game(body: &str) -> Game {
    start(yard(body))
}

#[track_caller]
pub(crate) fn run(body: &str, scenario: &Json) -> Report {
    Scenario::from_json(scenario).unwrap().run(&mut game(body), |game| drop(game.take_requests())).unwrap()
}

pub(crate) fn advance(game: &mut Game, ticks: u32) {
    (0..ticks).for_each(|_| game.advance(TICK));
}

pub(crate) fn position(game: &Game, name: &str) -> [f64; 3] {
    game.world().matrix(Some(id(name))).translation.into()
}

/// A number of the game's state.
#[track_caller]
pub(crate) fn state(game: &mut Game, key: &str) -> f64 {
    let value = game.simulation().state(key);
    value.as_f64().unwrap_or_else(|| panic!("{key} is {value}; the console says {:?}", game.take_messages()))
}

pub(crate) struct NoAssets;

impl Supply for NoAssets {
    fn cooked(&self, _: AssetId, _: &Asset, _: Option<&Cooked>) -> Option<Cooked> {
        None
    }
}

pub(crate) fn probe(game: &mut Game, probe: Json) -> Result<RuntimeReport, String> {
    game.probe(serde_json::from_value::<Probe>(probe).unwrap(), &[], &NoAssets).map(|(report, _)| report)
}

pub(crate) fn step(game: &mut Game, ticks: u64) {
    (0..ticks).for_each(|_| game.step());
}

pub(crate) fn hash(game: &Game) -> String {
    game.simulation().state_hash().to_string()
}

/// Crates that fall asleep, a chain, a walker, particles, and a script that spawns, destroys, tweens and rolls dice.
pub(crate) fn bustle() -> Snapshot {
    let at = |x: f64, y: f64| json!({ "translation": [x, y, 0.1 * x] });
    let mut entities = json!({
        "/World/Floor": { "Transform": at(0.0, -0.5), "RenderShape": { "size": [60, 1, 60] }, "Collider": {}, "NavMesh": { "size": [20, 9, 20] } },
        "/World/Hero": { "Transform": at(-4.0, 1.0), "RenderShape": {}, "Character": {}, "Script": { "module": "scripts.Main" } },
        "/World/Guard": { "Transform": at(8.0, 0.0), "NavAgent": { "target": id("Hero") }, "Perception": {} },
        "/World/Sparks": { "ParticleEmitter": {} },
        "/World/Link0": { "Transform": at(5.0, 6.0), "RenderShape": {}, "RigidBody": {}, "Joint": { "kind": "ball", "anchor": [-1, 0, 0] } },
        "/World/Link1": { "Transform": at(6.5, 6.0), "RenderShape": {}, "RigidBody": {}, "Joint": { "kind": "ball", "target": id("Link0") } },
    });
    for index in 0..6 {
        let place = at(0.3 * f64::from(index % 2), 1.0 + 1.2 * f64::from(index));
        entities[format!("/World/Crate{index}")] = json!({ "Transform": place, "RenderShape": {}, "RigidBody": {} });
    }
    let mut scene = scene(&entities);
    let body = r#"world:move_by_input_3d(entity, 3, dt, 5)
        if world:every("drop", 0.7) then
          world:spawn("/World/Crate0", { position = { weft.random() * 4, 4, 3 }, lifetime = 2 })
          world:tween_transform(world:find_name("Sparks"), { position = { weft.random(), 1, 0 }, duration = 0.5 })
        end
        for event in world:events("collision.enter") do world:state_add("bumps") end"#;
    scene.apply(&script(body)).unwrap();
    scene.snapshot()
}

//! Sequences, beside the scripts that someone would write for them.

use serde_json::{Value as Json, json};
use weft_format::{
    Edit, Snapshot,
    schema::{ComponentId, Value},
};
use weft_game::{Capsule, Game};

use crate::support::{NoAssets, hash, id, position, probe, scene, script, start, state, step};

fn with_steps(steps: &[(&str, Json)]) -> Snapshot {
    let mut entities = json!({ "/World/Door": {}, "/World/Lamp": {} });
    steps.iter().for_each(|(path, step)| entities[format!("/World/{path}")] = json!({ "Step": step }));
    scene(&entities).snapshot()
}

fn door() -> Snapshot {
    with_steps(&[
        ("Door/A", json!({})),
        ("Door/A/Loop", json!({ "kind": "repeat", "count": 3 })),
        ("Door/A/Loop/Wait", json!({ "kind": "wait", "seconds": 0.5 })),
        ("Door/A/Loop/Add", json!({ "kind": "add", "key": "knocks" })),
        ("Door/A/Loop/Emit", json!({ "kind": "emit", "event": "knock" })),
        ("Door/B", json!({ "event": "knock" })),
        ("Door/B/If", json!({ "kind": "if", "key": "knocks", "comparison": "atLeast", "value": "3" })),
        ("Door/B/If/Open", json!({ "kind": "move", "offset": [0, 2, 0], "seconds": 1 })),
        ("Door/B/If/Say", json!({ "kind": "set", "key": "door", "value": "\"open\" ]] \\" })),
        ("Door/B/Else", json!({ "kind": "else" })),
        ("Door/B/Else/Nudge", json!({ "kind": "move", "offset": [1, 0, 0], "seconds": 0, "target": id("Lamp") })),
    ])
}

const TWIN: &str = r#"
    if world:state_get("knocks", 0) < 3 and world:every("knock", 0.5) then
      world:state_add("knocks")
      world:emit("knock")
    end
    if world:entity_state_get(entity, "opening") and world:after("opened", 1) then
      world:state_set("door", '"open" ]] \\')
    end
    for _ in world:events("knock") do
      if world:state_get("knocks") >= 3 then
        world:tween_transform(entity, { position = { 0, 2, 0 }, duration = 1 })
        world:entity_state_set(entity, "opening", true)
        world:after("opened", 1)
      else
        world:translate(world:find_name("Lamp"), 1, 0, 0)
      end
    end"#;

#[test]
fn a_sequence_and_its_hand_written_twin_give_the_same_state_at_every_tick() {
    let mut twin = scene(&json!({ "/World/Door": { "Script": { "module": "scripts.Main" } }, "/World/Lamp": {} }));
    twin.apply(&script(TWIN)).unwrap();
    let mut games = [start(door()), start(twin.snapshot())];
    for tick in 1..=200 {
        let [built, written] = games.each_mut().map(|game| {
            game.step();
            assert_eq!(game.take_messages(), []);
            (["knocks", "door"].map(|key| game.simulation().state(key)), ["Door", "Lamp"].map(|it| position(game, it)))
        });
        assert_eq!(built, written, "at tick {tick}");
    }
    assert_eq!(games[0].simulation().state("door"), r#""open" ]] \"#);
    assert_eq!([position(&games[0], "Door"), position(&games[0], "Lamp")], [[0.0, 2.0, 0.0], [2.0, 0.0, 0.0]]);
}

#[test]
fn a_capsule_holds_where_a_sequence_waits() {
    let mut original = start(door());
    step(&mut original, 45);
    let mut restored = Game::of_capsule(&Capsule::decode(&original.capture().encode()).unwrap(), &NoAssets).unwrap();
    step(&mut original, 150);
    step(&mut restored, 150);
    assert_eq!((hash(&original), state(&mut restored, "knocks")), (hash(&restored), 3.0));
}

#[test]
fn a_breakpoint_stops_at_a_step_and_stepping_goes_to_the_next() {
    let mut game = start(door());
    probe(&mut game, json!({ "kind": "breakpoints", "steps": [id("If")] })).unwrap();
    step(&mut game, 100);
    let stop = game.simulation().stop().unwrap().clone();
    assert_eq!((game.simulation().ticks(), stop.frames[0].step), (31, Some(id("If"))));
    let mut next =
        |stop| probe(&mut game, json!({ "kind": "continue", "stop": stop, "how": "over" })).unwrap().stop.unwrap();
    let second = next(stop.id);
    assert_eq!([second.frames[0].step, next(second.id).frames[0].step], [Some(id("Else")), Some(id("Nudge"))]);
}

#[test]
fn an_edit_reaches_a_running_sequence_and_a_fault_names_its_step() {
    let mut game = start(with_steps(&[
        ("Door/A", json!({})),
        ("Door/A/Idle", json!({ "kind": "sound" })),
        ("Door/A/Loop", json!({ "kind": "repeat" })),
        ("Door/A/Loop/Add", json!({ "kind": "add", "key": "sum" })),
        ("Lamp/B", json!({})),
        ("Lamp/B/Make", json!({ "kind": "spawn", "prefab": "Ghost" })),
    ]));
    step(&mut game, 10);
    let said = Vec::from_iter(game.take_messages().into_iter().map(|it| it.to_string())).join("\n");
    assert!(said.contains("/World/Door/A/Idle does nothing: it has no sound"), "{said}");
    assert!(said.contains("/World/Lamp/B/Make: \"Ghost\" is neither a prefab"), "{said}");
    let (field, value) = (ComponentId::Step.known_field("value"), Some(Value::Text("100".into())));
    game.apply(&Edit::Set { entity: id("Add"), field, value }).unwrap();
    step(&mut game, 2);
    game.apply(&Edit::Remove { entity: id("Add") }).unwrap();
    step(&mut game, 2);
    assert_eq!(state(&mut game, "sum"), 210.0);
}

//! Stopping scripts, and looking inside them.

use serde_json::json;
use weft_game::{Game, Stop};

use crate::support::{game, hash, position, probe, script, state, step};

const BODY: &str = "
local function double(number)
  local twice = number * 2
  return twice
end
world:translate(entity, 1, 0, 0)
local count = world:state_add('count')

local bag = { total = double(count), owner = entity }
world:state_set('total', bag.total)";

fn set_breakpoint(game: &mut Game, body: &str, line: u32, condition: Option<&str>) -> Vec<u32> {
    let weft_format::Edit::Script { script: Some(source), .. } = script(body) else { unreachable!() };
    let scripts =
        json!([{ "module": source.module, "text": source.text, "lines": [{ "line": line, "condition": condition }] }]);
    probe(game, json!({ "kind": "breakpoints", "scripts": scripts }))
        .unwrap()
        .breakpoints
        .into_values()
        .flatten()
        .collect()
}

fn stop(game: &Game) -> Stop {
    game.simulation().stop().expect("it has stopped").clone()
}

/// Returns the lines of the stack at the next stop.
fn go(game: &mut Game, how: &str) -> Vec<u32> {
    let report = probe(game, json!({ "kind": "continue", "stop": stop(game).id, "how": how })).unwrap();
    report.stop.into_iter().flat_map(|stop| stop.frames).map(|frame| frame.line).collect()
}

fn evaluate(game: &mut Game, frame: usize, expression: &str) -> Result<String, String> {
    let question = json!({ "kind": "evaluate", "stop": stop(game).id, "frame": frame, "expression": expression });
    probe(game, question).map(|report| report.value.unwrap().value)
}

#[test]
fn a_stop_shows_the_stack_and_steps_into_over_and_out() {
    let mut game = game(BODY);
    assert_eq!(set_breakpoint(&mut game, BODY, 8, Some("count == 3")), [9]);
    step(&mut game, 10);
    let first = stop(&game);
    let local = |name: &str| first.frames[0].locals.iter().find(|it| it.name == name).unwrap().value.clone();
    assert_eq!(["count", "entity"].map(local), ["3", "/World/Hero"]);
    assert_eq!(go(&mut game, "into"), [3, 9]);
    assert_eq!(go(&mut game, "over"), [4, 9]);
    assert_eq!([(0, "twice + 1"), (1, "count")].map(|(frame, it)| evaluate(&mut game, frame, it).unwrap()), ["7", "3"]);
    assert_eq!(go(&mut game, "out"), [10]);
    let bag = stop(&game).frames[0].locals.pop().unwrap();
    assert_eq!(
        Vec::from_iter(bag.fields.iter().map(|it| format!("{}={}", it.name, it.value))),
        ["owner=/World/Hero", "total=6"]
    );

    let stale = probe(&mut game, json!({ "kind": "continue", "stop": first.id, "how": "continue" })).unwrap_err();
    assert!(stale.contains("is over"), "{stale}");
    assert!(go(&mut game, "continue").is_empty());
    assert_eq!(state(&mut game, "total"), 6.0);
}

#[test]
fn nothing_of_a_stopped_tick_shows_and_debugging_changes_nothing() {
    let (mut plain, mut game) = (game(BODY), game(BODY));
    step(&mut game, 2);
    let before = position(&game, "Crate");
    set_breakpoint(&mut game, BODY, 10, Some("weft.random() + world:state_add('count', 50) > 0"));
    step(&mut game, 1);
    assert_eq!((game.simulation().ticks(), state(&mut game, "count")), (2, 2.0));
    assert_eq!([position(&game, "Hero"), position(&game, "Crate")], [[2.0, 0.0, 0.0], before]);
    assert!(probe(&mut game, json!({ "kind": "capture" })).unwrap_err().contains("continue first"));

    assert!(evaluate(&mut game, 0, "(function() while true do end end)()").unwrap_err().contains("budget"));
    assert!(evaluate(&mut game, 0, "nothing.here").unwrap_err().contains("nil value"));
    assert_eq!(evaluate(&mut game, 0, "debug").unwrap(), "nil");
    evaluate(&mut game, 0, "world:emit('noise')").unwrap();
    assert_eq!(go(&mut game, "over"), [11]);
    go(&mut game, "continue");
    step(&mut plain, 3);
    assert_eq!(hash(&game), hash(&plain));
}

#[test]
fn a_breakpoint_binds_only_to_the_version_that_runs() {
    let (mut game, edited) = (game(BODY), BODY.replace("* 2", "* 10"));
    assert!(set_breakpoint(&mut game, &edited, 10, None).is_empty());
    step(&mut game, 1);
    set_breakpoint(&mut game, BODY, 7, None);
    step(&mut game, 1);
    game.apply(&script(&edited)).unwrap();
    go(&mut game, "continue");
    assert_eq!(state(&mut game, "total"), 4.0);
    step(&mut game, 1);
    assert_eq!(game.simulation().stop(), None);
    assert_eq!(state(&mut game, "total"), 30.0);
}

#[test]
fn restarting_a_behavior_resets_its_state() {
    let mut game =
        game("own = (own or 0) + 1 world:entity_state_set(entity, 'n', world:entity_state_get(entity, 'n', 0) + own)");
    let own_state = |game: &mut Game| {
        let details = probe(game, json!({ "kind": "query", "component": "Script" })).unwrap().details.unwrap();
        details.entities["/World/Hero"].state["n"].clone()
    };
    step(&mut game, 3);
    assert_eq!(own_state(&mut game), 6);
    probe(&mut game, json!({ "kind": "restart", "module": "scripts.Main" })).unwrap();
    step(&mut game, 2);
    assert_eq!(own_state(&mut game), 3);
    assert!(probe(&mut game, json!({ "kind": "restart", "module": "scripts.None" })).is_err());
}

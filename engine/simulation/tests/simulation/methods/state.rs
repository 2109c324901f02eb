use std::sync::Arc;

use serde_json::json;
use weft_format::{Edit, GameSettings, schema::Property};

use crate::game::{Game, cube, floor, id, system};

fn pair() -> Game {
    Game::new(&json!({"Left": {}, "Right": {}}))
}

#[test]
fn emit_reaches_events_on_the_next_tick_only() {
    pair().run(
        "local function values(...)
          local values = {}
          for event in world:events(...) do values[#values + 1] = event.value end
          return values
        end
        world:emit('hit', 1)
        world:emit('hit', { source = Left, target = Right, value = 'hard' })
        world:emit('other', true)
        equal(values('hit'), {})
        wait()
        equal(values('hit'), { 1, 'hard' })
        equal(values('hit'), { 1, 'hard' })
        equal(values('hit', Right), { 'hard' })
        for event in world:events('hit', Right) do
          equal({ event.name, event.source, event.target }, { 'hit', Left, Right })
        end
        wait()
        equal(values('hit'), {})",
    );
}

#[test]
fn events_reach_every_reader_whether_it_runs_before_or_after_the_sender() {
    let mut game = Game::empty();
    let reader = |name| system("{}", &format!("for _ in world:events('ping') do world:state_add('{name}', 1, 0) end"));
    game.attach("A", &reader("a")).attach("M", &system("{}", "world:emit('ping')")).attach("Z", &reader("z")).tick(5);
    assert_eq!([game.number("a"), game.number("z")], [4.0; 2]);
}

#[test]
fn events_tell_both_sides_of_collisions_and_triggers() {
    let gate = json!({"at": [0, 3, 0], "Collider": {"shape": "box", "sensor": true}});
    Game::new(&json!({"Floor": floor(), "Gate": gate, "Crate": cube([0.0, 5.0, 0.0])})).run(
        "local crate, heard = Crate, { [Crate] = {}, [Gate] = {}, [Floor] = {} }
        for tick = 1, 130 do
          if tick == 120 then world:set_transform(crate, { position = { 20, 9, 0 } }) end
          for target, list in pairs(heard) do
            for _, name in ipairs({ 'trigger.enter', 'trigger.exit', 'collision.enter', 'collision.exit' }) do
              for event in world:events(name, target) do list[#list + 1] = name .. ' ' .. event.source.name end
            end
          end
          wait()
        end
        equal(heard[Crate], {
          'trigger.enter Gate', 'trigger.exit Gate', 'collision.enter Floor', 'collision.exit Floor',
        })
        equal(heard[Gate], { 'trigger.enter Crate', 'trigger.exit Crate' })
        equal(heard[Floor], { 'collision.enter Crate', 'collision.exit Crate' })",
    );
}

#[test]
fn state_set_and_state_get_keep_plain_values() {
    let mut game = Game::empty();
    game.run(
        "equal(world:state_get('score'), nil)
        equal(world:state_get('score', 7), 7)
        for _, value in ipairs({ 3, 2.5, 'три', false, true }) do
          world:state_set('score', value)
          equal(tostring(world:state_get('score', 7)), tostring(value))
        end
        world:state_set('name', 'Ada')
        world:state_set('score', nil)
        wait()
        equal(world:state_get('score', 7), 7)
        refuses('state_set', 'score', {})
        refuses('state_set', 'score', print)",
    );
    assert_eq!([game.simulation.state("name"), game.simulation.state("score")], [json!("Ada"), json!(null)]);
}

#[test]
fn state_add_and_state_toggle_give_the_new_value() {
    Game::empty().run(
        "equal(world:state_add('lives', -1, 3), 2)
        equal(world:state_add('lives', -1, 3), 1)
        equal('Score: ' .. world:state_add('score', 5), 'Score: 5')
        equal(world:state_add('score', 0.5), 5.5)
        equal({ world:state_toggle('open'), world:state_toggle('open') }, { true, false })
        equal(world:state_get('open'), false)
        world:state_set('name', 'Ada')
        refuses('state_add', 'name', 1)",
    );
}

#[test]
fn entity_state_set_and_entity_state_get_keep_values_apart() {
    pair().run(
        "world:entity_state_set(Left, 'health', 3)
        wait()
        equal({ world:entity_state_get(Left, 'health', 9), world:entity_state_get(Right, 'health', 9) }, { 3, 9 })
        equal(world:state_get('health'), nil)
        world:entity_state_set(Left, 'health', nil)
        equal(world:entity_state_get(Left, 'health'), nil)",
    );
}

#[test]
fn tunable_follows_the_project() {
    let settings = |speed| {
        let tunables = [
            ("speed", Property::Number(speed)),
            ("title", Property::Text("Weft".into())),
            ("wind", Property::Vector([1.0, 2.0, 3.0])),
            ("goal", Property::Entity(id("Right"))),
        ];
        let tunables = tunables.into_iter().map(|(name, value)| (name.into(), value)).collect();
        Edit::Settings(Arc::new(GameSettings { tunables, ..GameSettings::default() }))
    };
    let mut game = pair();
    game.apply(&settings(2.0)).run(
        "equal({ world:tunable('speed'), world:tunable('title'), world:tunable('goal') }, { 2, 'Weft', Right })
        near(world:tunable('wind'), { x = 1, y = 2, z = 3 })",
    );
    game.apply(&settings(4.5)).run("equal(world:tunable('speed'), 4.5)");
}

#[test]
fn time_rises_by_a_sixtieth_each_tick() {
    Game::empty().run("near(world:time(), 1 / 60) wait(599) near(world:time(), 10)");
}

/// Lua that lists the ticks, of 100, in which `condition` holds.
fn ticks_when(condition: &str) -> String {
    format!("local ticks = {{}} for tick = 0, 99 do if {condition} then ticks[#ticks + 1] = tick end wait() end\n")
}

#[test]
fn after_is_true_once_counting_from_its_first_use() {
    Game::empty().tick(7).run(&(ticks_when("world:after('door', 0.5)") + "equal(ticks, { 30 })"));
}

#[test]
fn every_is_true_at_the_end_of_each_period_without_drift() {
    Game::empty().run(&(ticks_when("world:every('beat', 0.5)") + "equal(ticks, { 30, 60, 90 })"));
    Game::empty().run(&(ticks_when("world:every('beat', 0.025)") + "equal(#ticks, 66) refuses('every', 'x', 0 / 0)"));
}

#[test]
fn cancel_timer_starts_it_anew() {
    let condition = "(tick == 20 or tick == 60) and world:cancel_timer('door') and false or world:after('door', 0.5)";
    Game::empty().run(&(ticks_when(condition) + "equal(ticks, { 50, 90 })"));
}

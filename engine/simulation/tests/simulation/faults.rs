//! Bad input gives an error with a file and a line, and the game goes on.

use serde_json::json;

use crate::game::{Game, behavior, cube, expect_one, floating, floor, system};

const PHYSICAL: &str = "{ reads = { 'RigidBody' }, writes = { 'RuntimeTransform', 'RuntimePhysicsControl' } }";

/// Runs `body`, in which `crate` is a falling body, beside modules that run before and after it.
#[track_caller]
fn expect_fault(body: &str, words: &str) {
    let mut game = Game::new(&json!({"Crate": cube([0.0; 3]), "Marker": {}}));
    let count = system("{}", "world:state_add('runs', 1, 0)");
    let bad = system(PHYSICAL, &format!("local crate, nan = world:find_name('Crate'), 0 / 0\n{body}"));
    let errors = game.attach("A", &count).attach("Bad", &bad).attach("Z", &count).errors_in(6);
    expect_one(&errors, "Scripts/Bad.lua:2: ", words);
    assert_eq!((game.number("runs"), game.world().tree().len()), (12.0, 6), "{body}");
    game.expect_at("Crate", [0.0, -0.05, 0.0], 0.01);

    game.write("Bad", &system("{}", "world:state_set('mended', 1)")).tick(1);
    assert_eq!(game.number("mended"), 1.0, "{body}");
}

#[test]
fn an_endless_loop_even_in_pcall_or_a_coroutine() {
    expect_fault("while true do end", "budget");
    expect_fault("while true do pcall(function() while true do end end) end", "budget");
    expect_fault("while true do coroutine.resume(coroutine.create(function() while true do end end)) end", "budget");
}

#[test]
fn an_endless_loop_over_the_methods() {
    let calls = [
        "translate(crate, 1, 0, 0)",
        "state_add('sum', 1, 0)",
        "emit('noise')",
        "apply_impulse(crate, 0, 1, 0)",
        "query_count({})",
        "raycast({ 0, 9, 0 }, { 0, -1, 0 }, 99)",
    ];
    for call in calls {
        expect_fault(&format!("while true do world:{call} end"), "loop");
    }
}

#[test]
fn a_module_that_never_ends_is_tried_only_once_a_second() {
    let mut game = Game::empty();
    game.attach("Bad", &system("{}", "print('tried') while true do end"));
    (0..100).for_each(|_| game.simulation.tick(&game.input));
    let tries = game.simulation.take_messages().into_iter().filter(|message| message.message == "tried");
    assert_eq!(Vec::from_iter(tries.map(|message| message.tick)), [1, 62]);
}

#[test]
fn runaway_memory() {
    expect_fault("local text = 'x' while true do text = text .. text end", "memory");
    expect_fault("hoard = hoard or {} while true do hoard[#hoard + 1] = ('x'):rep(1000):rep(1000) end", "memory");
    expect_fault("local text = ('x'):rep(10000) for key = 1, 1e9 do world:state_set('k' .. key, text) end", "budget");
}

#[test]
fn a_pathological_pattern() {
    expect_fault("string.find(('a'):rep(60), ('a*'):rep(30) .. 'b')", "pattern");
}

#[test]
fn deep_recursion() {
    expect_fault("local function deeper() return 1 + deeper() end deeper()", "stack overflow");
    expect_fault("local function deeper() world:time() return 1 + deeper() end deeper()", "overflow");
}

#[test]
fn a_number_that_is_not_finite_never_reaches_physics() {
    let calls = [
        "set_linear_velocity(crate, bad, 0, 0)",
        "set_angular_velocity(crate, { 0, bad, 0 })",
        "apply_impulse(crate, 0, 0, bad)",
        "apply_angular_impulse(crate, { x = bad })",
        "set_velocity_2d(crate, nil, bad)",
        "set_character_velocity(crate, bad, 0, 0)",
        "set_character_movement(crate, { step_height = bad })",
        "move_by_input_3d(crate, bad, dt, 5)",
        "raycast({ bad, 0, 0 }, { 0, -1, 0 }, 10)",
        "raycast({ 0, 0, 0 }, { 0, -1, 0 }, -bad)",
        "sweep_box({ 0, 0, 0 }, { 1, bad, 1 }, { 0, 0, 0 }, { 0, -1, 0 })",
        "is_on_ground(crate, bad)",
        "translate(crate, bad, 0, 0)",
        "scale_by(crate, bad, 1, 1)",
        "set_world_transform(crate, { position = { 0, bad, 0 } })",
        "tween_transform(crate, { position = { bad, 0, 0 }, duration = 1 })",
        "spawn(crate, { scale = bad })",
    ];
    for call in calls {
        let sound = format!("local crate, bad = world:find_name('Crate'), 1 world:{}", call.replace("-bad", "bad"));
        Game::new(&json!({"Crate": cube([0.0; 3])})).attach("Sound", &system(PHYSICAL, &sound)).tick(1);
        for bad in ["nan", "math.huge", "1e300"] {
            expect_fault(&format!("local bad = {bad} world:{call}"), "");
        }
    }
    expect_fault("world:rotate(crate, nan, 0, 0)", "");
}

#[test]
fn a_stale_handle() {
    let mut game = Game::new(&json!({"Crate": cube([0.0; 3])}));
    let body = "crate = crate or world:find_name('Crate')\nworld:translate(crate, 1, 0, 0) world:destroy(crate)";
    expect_one(&game.attach("Bad", &system("{}", body)).errors_in(5), "Scripts/Bad.lua:2: ", "stale");
}

#[test]
fn a_stale_handle_never_comes_to_mean_another_entity() {
    Game::new(&json!({"Crate": cube([0.0; 3])})).run(
        "local old = world:spawn(Crate)
        local id = old.id
        wait()
        local pose
        for entity, _, transform in world:view('RigidBody', 'RuntimeTransform') do
          if entity == old then pose = transform end
        end
        world:destroy(old)
        wait()
        local new = world:spawn(Crate)
        wait()
        equal({ old == new, world:is_alive(old), old.id, type(tostring(old)) }, { false, false, id, 'string' })
        equal(pcall(function() return pose.translation_x end), false)
        local calls = {
          { 'get_transform' }, { 'translate', 1, 0, 0 }, { 'apply_impulse', 1, 0, 0 }, { 'get_linear_velocity' },
          { 'get', 'RigidBody', 'mass' }, { 'spawn' }, { 'reparent', new }, { 'children' }, { 'set_enabled', false },
          { 'add_to_group', 'g' }, { 'entity_state_set', 'key', 1 }, { 'follow', new }, { 'distance', new },
        }
        for _, call in ipairs(calls) do
          assert(refuses(call[1], old, table.unpack(call, 2)):find('stale'), call[1])
        end",
    );
}

#[test]
fn a_spawn_storm_in_one_tick() {
    expect_fault("while true do world:spawn('/World/Marker') end", "too many spawns");
    expect_fault("while true do world:spawn(crate) end", "too many spawns");
}

#[test]
fn a_spawn_storm_is_tried_again_once_a_second_and_not_in_every_tick() {
    let mut game = Game::new(&json!({"Marker": {}}));
    let body = "TRIES = (TRIES or 0) + 1
        if TRIES < 2 then while true do world:spawn('/World/Marker') end end
        world:destroy(world:find_name('Marker'))";
    game.attach("Storm", &system("{}", body));
    expect_one(&game.errors_in(60), "Scripts/Storm.lua:2: ", "too many spawns");
    let population = game.world().tree().len();
    assert_eq!(game.tick(2).world().tree().len(), population - 1);
}

#[test]
fn a_spawn_storm_of_bodies_in_one_place() {
    let spawner = |x| {
        let body = format!(
            "for i = 1, world:after('once', 0) and 3000 or 0 do
            world:spawn('/World/Crate', {{ position = {{ {x}, 0, 0 }} }}) end"
        );
        system("{}", &body)
    };
    let game = || Game::new(&json!({"Crate": floating([0.0; 3])}));
    expect_one(&game().attach("Storm", &spawner("0")).errors_in(2), "Scripts/Storm.lua:2: ", "too many spawns");
    assert_eq!(game().attach("Row", &spawner("2 * i")).tick(2).world().tree().len(), 3003);
}

#[test]
fn a_spawn_storm_of_copies_that_copy_themselves() {
    for mut seed in [json!({}), floating([0.0; 3])] {
        seed["runs"] = json!("Breed");
        let mut game = Game::new(&json!({"Seed": seed}));
        game.write("Breed", &behavior("{}", "\nworld:spawn(entity, { include_scripts = true })"));
        let errors = (0..20).map(|_| game.errors_in(1)).find(|errors| !errors.is_empty());
        expect_one(&errors.unwrap(), "Scripts/Breed.lua:2: ", "too many spawns");
        game.write("Breed", &behavior("{}", "world:destroy(entity)")).tick(1);
        assert_eq!(game.world().tree().len(), 1);
    }
}

#[test]
fn a_wrong_argument_or_a_dot_for_a_colon() {
    expect_fault("world:translate(nil, 1, 0, 0)", "bad argument #1 to 'translate' (entity expected, got nil)");
    expect_fault("world:translate(crate, 0, {}, 0)", "#3 to 'translate' (number expected, got table)");
    expect_fault("world:tween_transform(crate, { scale = 2, easing = 'smoth' })", "smooth");
    expect_fault("world:apply_impulse(world:find_name('Marker'), 1, 0, 0)", "/World/Marker has no body");
    expect_fault("world.translate(crate, 1, 0, 0)", "call it with a colon");
    expect_fault("world.time()", "call it with a colon");
    expect_fault("world:transalte(crate, 1, 0, 0)", "transalte");
}

#[test]
fn a_fault_takes_back_all_that_its_update_did() {
    let writes = "{ writes = { 'RuntimeTransform', 'RuntimePhysicsControl', 'Light', 'Camera' } }";
    let deeds = "local crate, lamp = world:find_name('Crate'), world:find_name('Lamp')
        world:translate(lamp, 1, 2, 3) world:rotate(lamp, 10, 0, 0) world:translate(lamp, 1, 0, 0)
        world:set(lamp, 'Light', 'range', 1) world:set(lamp, 'Light', 'range', 2)
        world:state_set('kept', 9) world:state_add('new', 1) world:entity_state_set(lamp, 'key', 1)
        world:after('timer', 5) world:emit('noise') world:spin(lamp, { degrees_per_second = 90 })
        world:apply_impulse(crate, 5, 0, 0) world:reparent(lamp, crate) world:set_enabled(crate, false)
        world:add_to_group(lamp, 'g') world:destroy_after(lamp, 9) world:destroy(crate)
        world:set_time_scale(2) world:lock_pointer(true) world:load_scene('Scenes/Next.usda') world:quit()";
    let outcome = |body: &str| {
        let mut game = Game::new(&json!({"Crate": floating([0.0; 3]), "Lamp": {"Light": {}}}));
        game.attach("A", &system("{}", "world:state_set('kept', 1) world:emit('signal')"));
        let errors = game.attach("Bad", &system(writes, &format!("{body}\nerror('boom')"))).errors_in(3);
        expect_one(&errors, "Scripts/Bad.lua:", "boom");
        assert_eq!((game.number("kept"), game.simulation.take_requests()), (1.0, vec![]));
        game.simulation.state_hash()
    };
    assert_eq!(outcome(deeds), outcome(""));
}

#[test]
fn a_fault_takes_back_its_spawns() {
    let mut game = Game::new(&json!({"Floor": floor(), "Crate": cube([0.0, 0.5, 0.0])}));
    let body = "if world:after('once', 0) then error(world:spawn('/World/Crate', { name = 'Copy' }).name) end";
    expect_one(&game.attach("Bad", &system("{}", body)).errors_in(30), "Scripts/Bad.lua:1: ", "Copy");
    assert_eq!(game.world().tree().len(), 4);
    game.expect_at("Crate", [0.0, 0.5, 0.0], 0.01);
}

#[test]
fn a_fault_is_reported_once_until_the_module_recovers() {
    let mut game = Game::new(&json!({"Mover": {"runs": "Bad"}}));
    let body = "world:translate(entity, 1, 0, 0) assert(not world:key_down('x'), 'boom')";
    game.write("Bad", &behavior("{}", body));
    for round in 1..=2 {
        game.input.keys.insert("x".into());
        expect_one(&game.errors_in(10), "Scripts/Bad.lua:1: ", "boom");
        game.input.keys.clear();
        game.tick(3).expect_at("Mover", [3.0 * f64::from(round), 0.0, 0.0], 0.0);
    }
}

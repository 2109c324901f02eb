use serde_json::json;

use crate::game::{Game, behavior, cube, floating, id, snapshot};

fn workshop() -> Game {
    let mut game = Game::new(&json!({
        "Lamp": {"at": [1, 2, 3], "Light": {"range": 3}, "runs": "Count"},
        "Lamp/Shade": {"at": [0, 1, 0]},
        "Shelf": {"at": [10, 0, 0]},
    }));
    game.write("Count", &behavior("{}", "world:entity_state_set(entity, 'ran', true)"));
    game
}

#[test]
fn spawn_gives_a_handle_at_once_and_the_entity_at_the_end_of_the_tick() {
    workshop().run(
        "local copy = world:spawn(Lamp, { name = 'Copy' })
        equal({ copy.name, world:is_alive(copy), world:get(copy, 'Light', 'range') }, { 'Copy', true, 3 })
        world:translate(copy, 0, 0, 1)
        world:set(copy, 'Light', 'range', 9)
        world:add_to_group(copy, 'copies')
        world:entity_state_set(copy, 'mark', 5)
        equal(world:query_count({ all = { 'Light' } }), 1)
        equal(world:find_name('Copy'), nil)
        wait()
        equal(world:query_first({ all = { 'Light' }, groups = { 'copies' } }), copy)
        equal(copy.path, '/World/Copy')
        equal({ world:get(copy, 'Light', 'range'), world:entity_state_get(copy, 'mark') }, { 9, 5 })
        near(position(copy), { 1, 2, 4 })
        near(position(Lamp), { 1, 2, 3 })
        equal(world:get(Lamp, 'Light', 'range'), 3)",
    );
}

#[test]
fn spawn_takes_a_place_a_lifetime_and_what_to_include() {
    workshop().run(
        "local placed = world:spawn('/World/Lamp', {
          parent = Shelf, position = { 1, 0, 0 }, rotation = { 0, 90, 0 }, scale = 2,
        })
        local bare = world:spawn(Lamp, { include_children = false, include_scripts = true, lifetime = 0.5 })
        wait(2)
        equal(placed.parent, Shelf)
        near(world:get_transform(placed).position, { 1, 0, 0 })
        near(world:transform_point(placed, { 0, 0, -1 }), { 9, 0, 0 })
        equal(names(world:children(placed)), 'Shade')
        equal(names(world:children(bare)), '')
        equal(world:entity_state_get(placed, 'ran'), nil)
        equal(world:entity_state_get(bare, 'ran'), true)
        wait(26)
        equal(world:is_alive(bare), true)
        wait(4)
        equal(world:is_alive(bare), false)
        refuses('spawn', '/World/Nothing')
        refuses('spawn', Lamp, { position = { 0 / 0, 0, 0 } })",
    );
}

#[test]
fn spawn_effect_enables_the_copy_of_a_disabled_template() {
    workshop().run(
        "world:set_enabled(Lamp, false)
        wait()
        local lamp, copy = Lamp, world:spawn_effect(Lamp, { name = 'Copy' })
        wait()
        equal({ copy.enabled, world:children(copy)[1].enabled, lamp.enabled }, { true, true, false })
        equal(names(world:query({ all = { 'Light' } })), 'Copy')",
    );
}

#[test]
fn spawn_copies_a_prefab_whose_references_stay_inside_each_copy() {
    let mut game = Game::empty();
    let mut door = cube([0.0; 3]);
    door["Joint"] = json!({"kind": "hinge", "target": id("Post").to_string()});
    let prefab = snapshot(&json!({"World": {"Light": {}}, "Post": {"RigidBody": {"kind": "static"}}, "Door": door}));
    game.simulation.add_template("Prefabs/Gate.usda", prefab);
    game.run(
        "local gates = { world:spawn('Prefabs/Gate.usda'), world:spawn('Gate', { position = { 5, 0, 0 } }) }
        wait(30)
        for index, gate in ipairs(gates) do
          equal({ gate.parent, world:has_component(gate, 'Light') }, { World, true })
          equal(world:get(world:find_name('Door', gate), 'Joint', 'target'), world:find_name('Post', gate))
          near(position(world:find_name('Door', gate)), { 5 * index - 5, 0, 0 }, 0.05)
        end",
    );
}

#[test]
fn spawn_makes_a_body_that_can_be_driven_at_once() {
    Game::new(&json!({"Bullet": floating([0.0; 3])})).run(
        "local shot = world:spawn(Bullet, { position = { 0, 5, 0 } })
        world:set_linear_velocity(shot, 6, 0, 0)
        wait(30)
        near(position(shot), { 3, 5, 0 }, 0.01)",
    );
}

#[test]
fn destroy_takes_the_descendants_unless_told_and_is_alive_follows() {
    workshop().run(
        "local lamp, shade, copy = Lamp, Shade, world:spawn(Lamp)
        local unborn = world:spawn(Lamp)
        world:destroy(unborn)
        world:destroy(lamp)
        world:destroy(lamp)
        equal(world:is_alive(lamp), true)
        wait()
        equal({ world:is_alive(lamp), world:is_alive(shade) }, { false, false })
        equal({ world:is_alive(unborn), world:is_alive(nil) }, { false, false })
        shade = world:children(copy)[1]
        world:destroy(copy, false)
        wait()
        equal({ world:is_alive(copy), world:is_alive(shade) }, { false, true })
        near(position(shade), { 1, 3, 3 })",
    );
}

#[test]
fn destroy_after_counts_game_time() {
    workshop().run(
        "local lamp = Lamp
        world:destroy_after(lamp, 1)
        wait(58)
        equal(world:is_alive(lamp), true)
        wait(4)
        equal(world:is_alive(lamp), false)
        refuses('destroy_after', Shelf, 0 / 0)",
    );
}

use serde_json::json;

use crate::game::{Game, character, cube, floating, floor};

fn range() -> Game {
    Game::new(&json!({"Floor": floor(), "Crate": floating([0.0, 3.0, 0.0])}))
}

#[test]
fn raycast_gives_the_nearest_hit_or_nil() {
    range().run(
        "local hit = world:raycast({ 0, 10, 0 }, { 0, -2, 0 }, 100)
        equal(hit.entity, Crate)
        near(hit, { position = { 0, 3.5, 0 }, normal = { y = 1 }, distance = 6.5 }, 1e-4)
        equal(world:raycast({ 0, 10, 0 }, { 0, -1, 0 }, 100, Crate).entity, Floor)
        equal(world:raycast({ 0, 10, 0 }, { 0, -1, 0 }, 6), nil)
        equal(world:raycast({ 0, 10, 0 }, { 0, 1, 0 }, math.huge), nil)
        world:translate(Crate, 5, 0, 0)
        wait()
        equal(world:raycast({ 5, 10, 0 }, { 0, -1, 0 }, 100).entity, Crate)",
    );
}

#[test]
fn sweep_box_stops_where_the_box_would() {
    range().run(
        "local function sweep(x, rotation, ignore)
          return world:sweep_box({ x, 10, 0 }, { 2, 0.5, 0.1 }, rotation, { 0, -20, 0 }, ignore)
        end
        local hit = sweep(2, { 0, 0, 0 })
        equal(hit.entity, Crate)
        near(hit, { distance = 6, normal = { 0, 1, 0 }, position = { y = 3.5 } }, 0.01)
        equal(sweep(2, { 0, 90, 0 }).entity, Floor)
        near(sweep(2, { 0, 0, 0 }, Crate).distance, 9.5, 0.01)
        equal(sweep(500, { 0, 0, 0 }), nil)",
    );
}

#[test]
fn is_on_ground_probes_below_the_body() {
    Game::new(&json!({"Floor": floor(), "Resting": cube([0.0, 0.5, 0.0]), "Hovering": floating([5.0, 0.8, 0.0])})).run(
        "wait(10)
        equal(world:is_on_ground(Resting), true)
        equal({ world:is_on_ground(Hovering), world:is_on_ground(Hovering, 0.4) }, { false, true })",
    );
}

#[test]
fn get_linear_velocity_and_get_angular_velocity_start_as_authored() {
    let body = json!({"velocity": [1, 0, 0], "angularVelocity": [0, 90, 0], "angularDamping": 0});
    Game::new(&json!({"Crate": {"RenderShape": {}, "RigidBody": body}})).run(
        "near(world:get_linear_velocity(Crate), { 1, 0, 0 })
        wait(60)
        near(world:get_linear_velocity(Crate), { x = 1, y = -9.81, z = 0 }, 0.01)
        near(world:get_angular_velocity(Crate), { 0, 90, 0 }, 0.01)",
    );
}

#[test]
fn set_linear_velocity_and_set_angular_velocity_take_numbers_or_a_vector() {
    range().run(
        "world:set_linear_velocity(Crate, 2, 0, 0)
        world:set_angular_velocity(Crate, { 0, 90, 0 })
        wait(60)
        near(position(Crate), { 2, 3, 0 }, 0.01)
        near(facing(Crate), { -1, 0, 0 }, 0.01)
        world:set_linear_velocity(Crate, { z = 1 })
        world:set_angular_velocity(Crate, 0, 0, 0)
        wait(60)
        near(position(Crate), { 2, 3, 1 }, 0.01)
        near(facing(Crate), { -1, 0, 0 }, 0.01)",
    );
}

#[test]
fn apply_impulse_and_apply_angular_impulse_act_once_and_add_up() {
    range().set("Crate", "RigidBody.mass", &json!(2)).run(
        "world:apply_impulse(Crate, 4, 0, 0)
        world:apply_impulse(Crate, { 2, 0, 0 })
        world:apply_angular_impulse(Crate, 0, 0.1, 0)
        wait()
        local turning = world:get_angular_velocity(Crate).y
        assert(turning > 0)
        wait(10)
        near(world:get_linear_velocity(Crate), { 3, 0, 0 }, 1e-3)
        world:apply_angular_impulse(Crate, { y = 0.1 })
        wait(10)
        near(world:get_angular_velocity(Crate), { 0, 2 * turning, 0 }, turning * 1e-3)",
    );
}

#[test]
fn set_velocity_2d_keeps_the_axis_that_is_nil() {
    range().run(
        "world:set_velocity_2d(Crate, 1, 2)
        wait()
        world:set_velocity_2d(Crate, nil, 5)
        wait()
        near(world:get_linear_velocity(Crate), { 1, 5, 0 }, 1e-4)
        world:set_velocity_2d(Crate, -3, nil)
        wait()
        near(world:get_linear_velocity(Crate), { -3, 5, 0 }, 1e-4)",
    );
}

/// A ledge of 0.5 m begins at an x of 2.
fn ledge() -> Game {
    let ledge = json!({"at": [12, 0.25, 0], "Collider": {"shape": "box", "size": [20, 0.5, 20]}});
    Game::new(&json!({"Floor": floor(), "Ledge": ledge, "Hero": character()}))
}

#[test]
fn set_character_velocity_walks_until_something_is_in_the_way() {
    ledge().run(
        "world:set_character_velocity(Hero, 0, 0, 2)
        wait(60)
        near(position(Hero), { 0, 1, 2 }, 0.06)
        world:set_character_velocity(Hero, 3, 0, 0)
        wait(120)
        near(position(Hero), { 1.6, 1, 2 }, 0.1)",
    );
}

#[test]
fn set_character_movement_changes_what_it_can_climb() {
    ledge().run(
        "world:set_character_movement(Hero, { step_height = 0.6 })
        world:set_character_velocity(Hero, 3, 0, 0)
        wait(120)
        near(position(Hero).y, 1.5, 0.06)
        assert(position(Hero).x > 4)
        refuses('set_character_movement', Hero, { max_slope_degrees = 0 / 0 })",
    );
}

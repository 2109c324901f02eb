use serde_json::json;

use crate::game::{Game, cube, floor};

/// The arm's -Z is the world's -X, and the hand is at (8, 0, 0).
fn arm() -> Game {
    Game::new(&json!({
        "Arm": {"at": [10, 0, 0], "Transform": {"rotation": [0, 90, 0], "scale": [2, 2, 2]}},
        "Arm/Hand": {"at": [0, 0, -1]},
        "Ball": {"at": [8, 3, 4]},
    }))
}

#[test]
fn get_transform_and_get_world_transform_give_the_running_pose() {
    arm().run(
        "local own, whole, half = world:get_transform(Hand), world:get_world_transform(Hand), math.sqrt(0.5)
        near(own, { position = { x = 0, y = 0, z = -1 }, scale = { 1, 1, 1 } })
        near(own.rotation_quaternion, { w = 1, x = 0, y = 0, z = 0 })
        near(whole, { position = { 8, 0, 0 }, scale = { 2, 2, 2 } })
        near(whole.rotation_quaternion, { w = half, x = 0, y = half, z = 0 })",
    );
}

#[test]
fn set_transform_sets_the_fields_given_and_never_the_authored_ones() {
    let mut game = arm();
    game.run(
        "world:set_transform(Arm, { position = { y = 5 } })
        near(position(Hand), { -2, 5, 0 })
        world:set_transform(Arm, { rotation = { 0, 180, 0 }, scale = { 1, 1, 3 } })
        wait(3)
        near(position(Hand), { 0, 5, 3 })
        world:set_transform(Ball, world:get_transform(Arm))
        near(world:transform_point(Ball, { 0, 0, -1 }), { 0, 5, 3 })",
    );
    assert_eq!(game.value("Arm", "Transform.translation")[0].as_f64(), Some(10.0));
}

#[test]
fn set_world_transform_undoes_the_parent() {
    arm().run(
        "world:set_world_transform(Hand, { position = { 10, 4, 0 } })
        near(world:get_transform(Hand).position, { 0, 2, 0 })
        near(facing(Hand), { -1, 0, 0 })
        world:set_world_transform(Hand, { rotation = { 0, 0, 0 }, scale = { 1, 1, 1 } })
        near(world:transform_point(Hand, { 1, 2, 3 }), { 11, 6, 3 })",
    );
}

#[test]
fn transform_point_and_transform_direction_go_both_ways() {
    arm().run(
        "near(world:transform_point(Arm, { 0, 1, -1 }), { 8, 2, 0 })
        near(world:transform_point(Arm, { 8, 2, 0 }, true), { 0, 1, -1 })
        near(world:transform_direction(Arm, { 0, 0, -1 }), { -1, 0, 0 })
        near(world:transform_direction(Arm, { -1, 0, 0 }, true), { 0, 0, -1 })",
    );
}

#[test]
fn translate_rotate_and_scale_by_add_up() {
    arm().run(
        "for _ = 1, 2 do
          world:translate(Ball, 1, -1, 0.5)
          world:rotate(Ball, 0, 45, 0)
          world:scale_by(Ball, 2, 1, 3)
          wait()
        end
        near(position(Ball), { 10, 1, 5 })
        near(facing(Ball), { -1, 0, 0 })
        near(world:get_transform(Ball).scale, { 4, 1, 9 })",
    );
}

#[test]
fn translate_moves_a_dynamic_body_which_falls_on_from_there() {
    Game::new(&json!({"Floor": floor(), "Crate": cube([0.0, 0.5, 0.0]), "Crate/Label": {"at": [0, 1, 0]}})).run(
        "wait(200)
        world:translate(Crate, 5, 2, 0)
        wait(120)
        near(position(Crate), { 5, 0.5, 0 }, 0.02)
        near(position(Label), { 5, 1.5, 0 }, 0.02)",
    );
}

#[test]
fn look_at_faces_an_entity_or_a_point() {
    arm().run(
        "world:look_at(Hand, Ball)
        near(facing(Hand), { 0, 0.6, 0.8 })
        near(world:transform_direction(Hand, { 1, 0, 0 }).y, 0)
        world:look_at(Hand, { 8, 9, 0 })
        near(facing(Hand), { 0, 1, 0 })
        world:look_at(Hand, Hand)
        near(facing(Hand), { 0, 1, 0 })",
    );
}

#[test]
fn distance_is_in_the_world() {
    arm().run("near(world:distance(Hand, Ball), 5) near(world:distance(Ball, Ball), 0)");
}

#[test]
fn a_runtime_transform_has_fields_and_methods() {
    Game::new(&json!({"Lamp": {"at": [1, 2, 3], "Light": {}}})).run(
        "for _, _, pose in world:view('Light', 'RuntimeTransform') do
          near({ pose.translation_x, pose.translation_y, pose.translation_z }, { 1, 2, 3 })
          near({ pose.scale_y, pose.rotation_w }, { 1, 1 })
          pose.translation_z, pose.scale_x = 0, 4
          pose:translate(1, 1, 1)
          pose:rotate(0, 180, 0)
          near(math.abs(pose.rotation_y), 1)
          equal(pcall(function() pose.translation_x = 0 / 0 end), false)
        end
        wait()
        near(world:transform_point(Lamp, { 1, 0, 0 }), { -2, 3, 1 })",
    );
}

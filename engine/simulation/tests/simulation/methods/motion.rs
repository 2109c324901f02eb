use serde_json::json;

use crate::game::{Game, floating};

fn stage() -> Game {
    Game::new(&json!({"Box": {"at": [2, 0, 0]}, "Sun": {"at": [0, 0, 0]}, "Crate": floating([0.0, 9.0, 0.0])}))
}

#[test]
fn tween_transform_eases_to_its_goal_and_stays() {
    for (easing, quarter) in [("linear", 0.25), ("smooth", 0.15625), ("ease_in", 0.0625), ("ease_out", 0.4375)] {
        stage().run(&format!(
            "world:tween_transform(Box, {{
              position = {{ 2, 8, 0 }}, rotation = {{ 0, 90, 0 }}, scale = {{ 3, 1, 1 }},
              duration = 1, easing = '{easing}',
            }})
            wait(15)
            near(position(Box), {{ 2, 8 * {quarter}, 0 }})
            near(world:get_transform(Box).scale, {{ 1 + 2 * {quarter}, 1, 1 }})
            near(facing(Box).x, -math.sin(math.rad(90 * {quarter})))
            wait(45)
            near({{ position(Box), facing(Box) }}, {{ {{ 2, 8, 0 }}, {{ -1, 0, 0 }} }})
            world:translate(Box, 1, 0, 0)
            wait(5)
            near(position(Box), {{ 3, 8, 0 }})"
        ));
    }
}

#[test]
fn tween_transform_carries_on_when_asked_again_and_starts_anew_for_another_goal() {
    stage().run(
        "for _, goal in ipairs({ { 12, 7 }, { 1, 4 } }) do
          for _ = 1, 30 do
            world:tween_transform(Box, { position = { goal[1], 0, 0 }, duration = 1, easing = 'linear' })
            wait()
          end
          near(position(Box).x, goal[2])
        end",
    );
}

#[test]
fn follow_comes_after_physics_and_ends_with_its_target() {
    stage().run(
        "world:set_linear_velocity(Crate, 6, 0, 0)
        world:set_transform(Crate, { rotation = { 0, 90, 0 } })
        world:follow(Box, Crate, { offset = { 0, 0, 5 }, response = 0, look_at = true })
        world:follow(Sun, Crate, { offset = { 0, 0, 5 }, response = 0, local_offset = true, copy_rotation = true })
        wait(10)
        local x = position(Crate).x
        near(x, 1, 1e-3)
        near({ position(Box), facing(Box) }, { { x, 9, 5 }, { 0, 0, -1 } })
        near({ position(Sun), facing(Sun) }, { { x + 5, 9, 0 }, { -1, 0, 0 } }, 1e-5)
        world:destroy(Crate)
        wait(5)
        near(position(Box), { x, 9, 5 })",
    );
}

#[test]
fn follow_closes_the_gap_at_its_response() {
    stage().run("world:follow(Box, Sun, { response = 3 }) wait(60) near(position(Box), { 2 * math.exp(-3), 0, 0 })");
}

#[test]
fn spin_goes_on_alone_and_no_faster_for_being_asked_again() {
    stage().run(
        "world:spin(Box, { axis = { 0, 5, 0 }, degrees_per_second = 90 })
        for _ = 1, 60 do
          world:spin(Sun, { axis = { 1, 0, 0 }, degrees_per_second = 90 })
          wait()
        end
        near({ facing(Box), facing(Sun) }, { { -1, 0, 0 }, { 0, 1, 0 } })
        refuses('spin', Box, { axis = { 0, 0, 0 } })",
    );
}

#[test]
fn orbit_circles_an_entity_or_a_point() {
    stage().run(
        "world:orbit(Box, Sun, { degrees_per_second = 90, look_at = true })
        wait(60)
        near({ position(Box), facing(Box) }, { { 0, 0, -2 }, { 0, 0, 1 } })
        world:translate(Sun, 0, 5, 0)
        wait(60)
        near(position(Box), { -2, 5, 0 })
        world:orbit(Sun, { 0, 0, 0 }, { axis = { 0, 0, 1 }, radius = 3, degrees_per_second = 180 })
        wait(30)
        near(position(Sun), { -3, 0, 0 })",
    );
}

#[test]
fn ping_pong_goes_there_and_back() {
    stage().run(
        "for _, y in ipairs({ 2, 4, 2, 0, 2 }) do
          for _ = 1, 15 do
            world:ping_pong(Box, { offset = { 0, 4, 0 }, duration = 0.5 })
            wait()
          end
          near(position(Box), { 2, y, 0 })
        end",
    );
}

#[test]
fn pulse_swells_from_the_scale_that_it_had() {
    stage().run(
        "world:scale_by(Box, 2, 1, 1)
        world:pulse(Box, { scale = 1.5, duration = 1 })
        wait(30)
        near(world:get_transform(Box).scale, { 3, 1.5, 1.5 })
        wait(30)
        near(world:get_transform(Box).scale, { 2, 1, 1 })",
    );
}

#[test]
fn stop_motion_ends_all_of_an_entity_s_motions_where_they_are() {
    stage().run(
        "world:spin(Box, { degrees_per_second = 180 })
        world:ping_pong(Box, { offset = { 0, 4, 0 }, duration = 1 })
        world:pulse(Box, { scale = 2, duration = 1 })
        wait(30)
        world:stop_motion(Box)
        wait(20)
        near({ position(Box), facing(Box) }, { { 2, 2, 0 }, { -1, 0, 0 } })
        near(world:get_transform(Box).scale, { 2, 2, 2 })",
    );
}

use serde_json::{Value as Json, json};

use crate::game::{Game, cube, expect_one, id};

fn track(target: &str, field: &str, keys: &[(f64, Json, &str)]) -> Json {
    let keys = Vec::from_iter(
        keys.iter().map(|(time, value, easing)| json!({"time": time, "value": value, "easing": easing})),
    );
    json!({"Track": {"target": id(target), "field": field, "keys": keys}})
}

fn rise(target: &str) -> Json {
    track(target, "Transform.translation", &[(0.0, json!([0, 0, 0]), "linear"), (2.0, json!([0, 4, 0]), "linear")])
}

fn show(autoplay: bool) -> Game {
    Game::new(&json!({
        "Lift": {"Light": {}},
        "Wide": {"Camera": {}},
        "Close": {"Camera": {"active": false}},
        "Show": {"Timeline": {"duration": 2, "autoplay": autoplay}},
        "Show/Rise": rise("Lift"),
        "Show/Glow": track("Lift", "Light.intensity", &[(0.0, json!(0), "ease_in"), (1.0, json!(8), "step"), (2.0, json!(1), "linear")]),
        "Show/Cut": track("Close", "cut", &[(1.0, json!(1), "linear")]),
    }))
}

#[test]
fn a_timeline_eases_fields_and_cuts_cameras_from_the_start() {
    let mut game = show(true);
    game.tick(30).expect_at("Lift", [0.0, 1.0, 0.0], 1e-9);
    assert!((game.value("Lift", "Light.intensity").as_f64().unwrap() - 2.0).abs() < 1e-9);
    assert_eq!(game.world().game_camera(), Some(id("Wide")));
    assert_eq!(game.tick(60).value("Lift", "Light.intensity"), json!(8));
    assert_eq!(game.world().game_camera(), Some(id("Close")));
    game.run("await('timeline.finished', Show) near(position(Lift).y, 4)");
    assert_eq!(game.world().game_camera(), Some(id("Wide")));
}

#[test]
fn play_timeline_pause_timeline_seek_timeline_stop_timeline_and_timeline_time_agree() {
    show(false).run(
        "wait(5) equal({ world:timeline_time(Show) }, { 0.0, false })
        world:play_timeline(Show, 2) wait(15) near(position(Lift).y, 1)
        world:pause_timeline(Show) wait(15) near(world:timeline_time(Show), 0.5)
        world:seek_timeline(Show, 1.5) wait() near(position(Lift).y, 3)
        world:play_timeline(Show, -1) wait(30) near(position(Lift).y, 2)
        world:stop_timeline(Show) wait() equal({ world:timeline_time(Show) }, { 0.0, false })
        refuses('play_timeline', Lift)",
    );
}

#[test]
fn a_track_on_the_pose_of_a_dynamic_body_is_refused_with_the_reason() {
    let mut game = Game::new(&json!({"Crate": cube([0.0; 3]), "Show": {"Timeline": {}}, "Show/Rise": rise("Crate")}));
    expect_one(&game.errors_in(30), "the track /World/Show/Rise", "dynamic body");
    assert!(game.position("Crate").y < -1.0);
}

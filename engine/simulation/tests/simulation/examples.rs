//! The scripts that "New script" offers do what they say.

use serde_json::json;
use weft_script::EXAMPLES;

use crate::game::{Game, character, cube, floor, holding, id};

fn with_examples(scene: &serde_json::Value) -> Game {
    let mut game = Game::new(scene);
    for example in EXAMPLES {
        game.write(example.name, example.text);
    }
    game
}

#[test]
fn each_runs_with_no_error_under_any_name_on_whatever_is_selected() {
    for example in EXAMPLES {
        for mut selected in [json!({}), cube([0.0; 3]), character(), json!({"Camera": {}})] {
            selected["runs"] = json!("Mine");
            let mut game = Game::new(&json!({"Selected": selected}));
            game.input = holding([1.0, 0.0], &["jump"]);
            assert_eq!(game.write("Mine", example.text).errors_in(70), [""; 0], "{}", example.name);
        }
    }
}

#[test]
fn the_default_greets_once() {
    let mut game = with_examples(&json!({"Box": {"runs": "Behavior"}}));
    assert_eq!(game.messages_in(3), ["Scripts/Behavior.lua:9: Hello from Box"]);
}

#[test]
fn spin_turns_a_quarter_in_a_second() {
    with_examples(&json!({"Box": {"runs": "Spin"}})).tick(60).run("near(facing(Box), { -1, 0, 0 })");
}

#[test]
fn the_player_collects_a_pickup_while_the_camera_follows() {
    let mut hero = character();
    hero["runs"] = json!("Player");
    let target = json!({"properties": {"target": {"entity": id("Hero").to_string()}}});
    let mut game = with_examples(&json!({
        "Floor": floor(),
        "Hero": hero,
        "Coin": {"at": [0, 1, -3], "runs": "Pickup", "Collider": {"shape": "sphere", "sensor": true}},
        "Eye": {"runs": "FollowCamera", "Script": target, "Camera": {"active": false}},
    }));
    game.input = holding([0.0, 1.0], &[]);
    game.tick(60).input = holding([0.0; 2], &[]);
    game.tick(120).expect_at("Eye", [0.0, 5.0, 3.0], 0.1);
    assert_eq!((game.number("score"), game.world().game_camera()), (1.0, Some(id("Eye"))));
    assert!(!game.world().tree().contains(id("Coin")));
}

#[test]
fn the_spawner_drops_a_copy_each_second() {
    let mut game = with_examples(&json!({"Template": cube([0.0; 3]), "Spawner": {"runs": "Spawner"}}));
    assert_eq!(game.tick(190).world().tree().len(), 3 + 3);
}

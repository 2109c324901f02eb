use serde_json::json;
use weft_format::{Asset, AssetId, Edit, Snapshot};
use weft_simulation::Request;

use crate::game::{Game, expect_one, floating, id, snapshot, system};

#[test]
fn set_camera_chooses_the_view() {
    let mut game = Game::new(&json!({"First": {"Camera": {}}, "Second": {"Camera": {"active": false}}, "Rock": {}}));
    assert_eq!(game.world().game_camera(), Some(id("First")));
    game.run("world:set_camera(Second) refuses('set_camera', Rock)");
    assert_eq!(game.world().game_camera(), Some(id("Second")));
    game.run("world:destroy(Second)");
    assert_eq!(game.world().game_camera(), Some(id("First")));
}

#[test]
fn lock_pointer_lasts_until_it_is_undone() {
    let mut game = Game::empty();
    assert!(!game.simulation.is_pointer_locked());
    assert!(game.run("world:lock_pointer(true)").tick(2).simulation.is_pointer_locked());
    assert!(!game.run("world:lock_pointer(false)").simulation.is_pointer_locked());
}

#[test]
fn set_time_scale_slows_time_and_physics_and_scripts_still_run_at_zero() {
    let mut game = Game::new(&json!({"Crate": floating([0.0; 3])}));
    game.run(
        "world:set_linear_velocity(Crate, 1, 0, 0)
        for _, scale in ipairs({ 0, 2, 0.5 }) do
          world:set_time_scale(scale)
          wait()
          local time, x = world:time(), position(Crate).x
          wait(60)
          near({ world:time() - time, position(Crate).x - x }, { scale, scale }, 1e-3)
        end
        refuses('set_time_scale', -1)
        refuses('set_time_scale', 0 / 0)",
    );
    assert_eq!(game.simulation.time_scale(), 0.5);
}

#[test]
fn quit_ends_the_game_after_that_tick() {
    let mut game = Game::empty();
    game.attach("A", &system("{}", "if world:state_get('ticks') == 2 then world:quit() end"));
    game.attach("B", &system("{}", "world:state_add('ticks', 1, 0)"));
    assert!(!game.tick(2).simulation.has_quit());
    assert!(game.tick(5).simulation.has_quit());
    assert_eq!(game.number("ticks"), 3.0);
}

#[test]
fn load_scene_keeps_the_current_one_until_the_next_is_ready() {
    let mut game = Game::new(&json!({"Old": {}}));
    game.run("world:state_set('score', 3) world:load_scene('Scenes/Next.usda') wait(3) assert(Old)");
    assert_eq!(game.simulation.take_requests(), [Request::Scene("Scenes/Next.usda".into())]);

    let (gameplay, ticks) = (game.world().gameplay().clone(), game.simulation.ticks());
    game.simulation.load_scene(Snapshot { gameplay, ..snapshot(&json!({"New": floating([0.0; 3])})) }).unwrap();
    assert_eq!(game.simulation.ticks(), ticks);
    game.run(
        "equal({ world:state_get('score'), world:find_name('Old') == nil }, { 3, true })
        equal(world:raycast({ 0, 5, 0 }, { 0, -1, 0 }, 10).entity, New)",
    );
}

#[test]
fn load_scene_takes_only_scenes_of_the_project_and_survives_a_failure() {
    let mut game = Game::new(&json!({"Old": {}}));
    game.run(
        "for _, path in ipairs({ '', '/etc/Game.usda', '../Other/Scenes/Game.usda', 'Scenes/../../Game.usda' }) do
          refuses('load_scene', path)
        end
        world:load_scene('Scenes/Missing.usda')",
    );
    assert_eq!(game.simulation.take_requests().len(), 1);
    game.simulation.refuse("there is no such scene");
    expect_one(&game.errors_in(1), "Scripts/Test.lua:4: ", "there is no such scene");

    let mut damaged = snapshot(&json!({"New": {}}));
    damaged.entities.push(damaged.entities[1].clone());
    assert!(game.simulation.load_scene(damaged).is_err());
    game.run("assert(Old)");
}

#[test]
fn preload_asset_and_release_asset_take_an_id_a_path_or_a_short_name() {
    let (mut game, id) = (Game::empty(), AssetId([7; 8]));
    game.apply(&Edit::Asset { id, asset: Some(Asset { path: "Assets/Props/Crate.glb".into(), ..Asset::default() }) });
    for name in [&id.to_string(), "Assets/Props/Crate.glb", "Crate"] {
        game.run(&format!("world:preload_asset('{name}') wait() world:release_asset('{name}')"));
        assert_eq!(game.simulation.take_requests(), [Request::Preload(id), Request::Release(id)]);
    }
    game.run("refuses('preload_asset', 'Barrel')");
}

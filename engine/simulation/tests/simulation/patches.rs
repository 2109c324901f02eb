//! People's edits to a scene that is being played.

use fastrand::Rng;
use serde_json::json;
use weft_format::{Edit, EntityId, Patch, PatchError, Revision, Scene, schema::ComponentId};

use crate::game::{Game, behavior, cube, entity, field, floor, id, snapshot};

fn falling() -> Game {
    let mut game = Game::new(&json!({"Crate": cube([0.0, 100.0, 0.0]), "Crate/Label": {}}));
    game.tick(30);
    game
}

#[test]
fn a_patch_changes_only_what_it_names_so_a_crate_falls_on() {
    let undisturbed = falling().tick(30).position("Crate").into();
    let fields = [
        ("RenderShape.color", json!([1, 0, 0])),
        ("RenderShape.size", json!([2, 2, 2])),
        ("RigidBody.mass", json!(50)),
        ("Transform.scale", json!([2, 2, 2])),
        ("Transform.rotation", json!([0, 45, 0])),
    ];
    for (name, value) in fields {
        let mut game = falling();
        game.set("Crate", name, &value).tick(30).expect_at("Label", undisturbed, 1e-3);
        assert_eq!(field(name).kind().from_json(&game.value("Crate", name)), field(name).kind().from_json(&value));
    }
    let others = [
        Edit::Rename { entity: id("Crate"), name: "Box".into(), suffix: None },
        Edit::Component { entity: id("Crate"), component: ComponentId::Collider, present: true },
    ];
    for edit in others {
        falling().apply(&edit).tick(30).expect_at("Label", undisturbed, 1e-3);
    }
}

#[test]
fn a_new_position_moves_a_body_at_once() {
    let mut game = falling();
    game.set("Crate", "Transform.translation", &json!([7, 200, 0])).expect_at("Label", [7.0, 200.0, 0.0], 0.0);
    game.tick(1).expect_at("Crate", [7.0, 200.0, 0.0], 0.1);
}

#[test]
fn an_edit_leaves_the_other_fields_that_a_script_set() {
    let mut game = Game::new(&json!({"Lamp": {"Light": {}}}));
    game.run("world:set(Lamp, 'Light', 'range', 3) world:rotate(Lamp, 0, 90, 0)");
    game.set("Lamp", "Light.intensity", &json!(5)).set("Lamp", "Transform.translation", &json!([1, 2, 3])).run(
        "equal({ world:get(Lamp, 'Light', 'range'), world:get(Lamp, 'Light', 'intensity') }, { 3, 5 })
        near({ position(Lamp), facing(Lamp) }, { { 1, 2, 3 }, { -1, 0, 0 } })",
    );
}

#[test]
fn what_is_added_takes_part_and_what_is_removed_does_not() {
    let mut game = Game::empty();
    game.write("Count", &behavior("{}", "world:state_add('count', 1, 0)")).tick(2);
    game.add("Floor", &floor()).add("Crate", &cube([0.0, 1.0, 0.0])).add("Counter", &json!({"runs": "Count"}));
    game.tick(200).expect_at("Crate", [0.0, 0.5, 0.0], 0.01);
    game.apply(&Edit::Remove { entity: id("Floor") }).apply(&Edit::Remove { entity: id("Counter") }).tick(60);
    assert!(game.position("Crate").y < -3.0);
    assert_eq!(game.number("count"), 200.0);
}

#[test]
fn a_renamed_entity_is_found_by_its_new_name() {
    let rename = Edit::Rename { entity: id("Crate"), name: "Box".into(), suffix: None };
    falling()
        .apply(&rename)
        .run("equal({ Label.path, world:find_name('Crate') == nil, Box.name }, { '/World/Box/Label', true, 'Box' })");
}

#[test]
fn a_patch_must_follow_the_last_one() {
    let mut game = falling();
    let patch = Patch::new(game.simulation.revision(), Revision([1; 16]), vec![Edit::Remove { entity: id("Label") }]);
    assert_eq!((game.simulation.patch(&patch), game.simulation.revision()), (Ok(()), Revision([1; 16])));
    assert_eq!(game.simulation.patch(&patch), Err(PatchError::OtherRevision));
}

#[test]
fn an_edit_does_not_bring_back_what_the_game_destroyed() {
    let mut game = falling();
    game.run("world:destroy(Crate)")
        .set("Label", "Transform.translation", &json!([1, 0, 0]))
        .add("Crate/Lid", &json!({}));
    game.run("equal(names(world:children(World, true)), 'TestRunner')");
}

/// Scripts destroy, move and copy entities while people add, remove, restore and move them.
#[test]
fn every_edit_that_fits_the_authored_scene_fits_the_game() {
    let meddle = "local all = world:children(world:find_path('/World'), true, true)
        local one, other, deed = all[math.random(#all)], all[math.random(#all)], math.random(8)
        if one == entity or other == entity then return end
        if deed == 1 then world:destroy(one, math.random(2) == 1)
        elseif deed == 2 then world:spawn(one, { parent = other, include_children = false, lifetime = 0.2 })
        elseif deed == 3 then world:set_enabled(one, not one.enabled_self)
        else pcall(world.reparent, world, one, other) end";
    for seed in 0..20 {
        let (mut random, scene) = (Rng::with_seed(seed), json!({"Meddler": {"runs": "Meddle"}}));
        let (mut game, mut authored) = (Game::new(&scene), Scene::from_snapshot(snapshot(&scene)).unwrap());
        game.write("Meddle", &behavior("{}", meddle));
        for step in 0..300 {
            let name = format!("E{}", random.u8(..12));
            let parent = if random.bool() { EntityId::WORLD } else { id(&format!("E{}", random.u8(..12))) };
            let place = authored.tree().end_of(Some(parent));
            let mut new =
                entity(&name, &if random.bool() { cube([random.f64(); 3]) } else { json!({}) }, place.order.clone());
            new.place = place.clone();
            let edit = match random.u8(..6) {
                0 => Edit::Remove { entity: new.id },
                1 | 2 => Edit::Move { entity: new.id, place },
                3 => Edit::Component { entity: new.id, component: ComponentId::RigidBody, present: random.bool() },
                _ => Edit::Spawn(new),
            };
            if authored.apply(&edit).is_ok() {
                assert_eq!(game.simulation.apply(&edit), Ok(()), "seed {seed}, step {step}: {edit:?}");
            }
            game.tick(1);
        }
    }
}

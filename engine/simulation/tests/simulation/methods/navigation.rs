use serde_json::{Value as Json, json};

use crate::game::{Game, character, expect_one, id};

fn block(at: [f64; 3], size: [f64; 3]) -> Json {
    json!({"at": at, "Collider": {"shape": "box", "size": size}})
}

/// A floor of 16 m with a wall across it along Z. The wall's one gap is at a Z of 6.
fn yard() -> Game {
    Game::new(&json!({
        "World": {"NavMesh": {}},
        "Floor": block([0.0, -0.5, 0.0], [16.0, 1.0, 16.0]),
        "Wall": block([0.0, 1.0, -2.0], [0.5, 2.0, 12.0]),
        "Guard": {"at": [-4, 0, 0], "NavAgent": {}},
    }))
}

#[test]
fn nav_path_and_nav_nearest_keep_a_radius_from_walls() {
    yard().run(
        "local path = world:nav_path({ -4, 0, 0 }, { 4, 0, 0 })
        assert(#path >= 3 and path[2].z > 4 and path[2].z < 4.8, tostring(path[2]))
        near(path[#path], { 4, 0, 0 }, 0.15)
        equal(#world:nav_path({ -4, 0, 0 }, { -4, 0, -6 }), 2)
        equal(world:nav_path({ -4, 0, 0 }, { 40, 0, 0 }), nil)
        near(world:nav_nearest({ 0.3, 0, 0 }), { 0.75, 0, 0 }, 0.2)
        equal(world:nav_nearest({ 40, 0, 0 }), nil)",
    );
    Game::empty().run("assert(tostring(refuses('nav_path', World, World)):find('NavMesh'))");
}

#[test]
fn the_mesh_follows_its_settings_and_the_geometry() {
    let mut game = yard();
    let reaches_the_step = "wait() equal(world:nav_path(Guard, { -5, 0.6, -5 }) ~= nil, WANTED)";
    game.add("Step", &block([-5.0, 0.3, -5.0], [4.0, 0.6, 4.0])).run(&reaches_the_step.replace("WANTED", "false"));
    game.set("World", "NavMesh.stepHeight", &json!(0.8)).run(&reaches_the_step.replace("WANTED", "true"));
    game.run("world:destroy(Wall) wait(2) equal(#world:nav_path(Guard, { 4, 0, 0 }), 2)");
    game.add("Beam", &block([0.0, 1.7, 0.0], [1.0, 1.0, 20.0]))
        .run("wait() equal(world:nav_path(Guard, { 4, 0, 0 }), nil)");
    game.set("World", "NavMesh.height", &json!(0.9)).run("wait() assert(world:nav_path(Guard, { 4, 0, 0 }))");
}

#[test]
fn set_destination_agent_status_and_stop_agent_walk_an_agent_round_a_wall() {
    yard().run(
        "equal(world:agent_status(Guard).state, 'idle')
        world:set_destination(Guard, { 4, 0, 0 }) wait(30)
        local status = world:agent_status(Guard)
        equal(status.state, 'moving') near(status.speed, 3, 0.01) near(status.remaining, 11, 1)
        await('nav.arrived', Guard) near(position(Guard), { 4, 0, 0 }, 0.15)
        world:set_destination(Guard, { 4, 0, -7 }) wait(30) world:stop_agent(Guard) wait(30)
        equal(world:agent_status(Guard).speed, 0) refuses('set_destination', Wall, Guard)",
    );
}

#[test]
fn a_door_that_shuts_stops_an_agent_until_it_opens() {
    let mut game = yard();
    let door =
        json!({"at": [0, 4, 6], "Collider": {"shape": "box", "size": [0.5, 2, 4]}, "RigidBody": {"kind": "kinematic"}});
    game.add("Door", &door).run("world:set_destination(Guard, { 4, 0, 0 }) world:translate(Door, 0, -3, 0)");
    expect_one(&game.messages_in(300), "/World/Guard cannot reach (4.0, 0.0, 0.0)", "no way leads there");
    assert!(game.position("Guard").x < 0.0);
    game.run("equal(world:agent_status(Guard).state, 'unreachable') world:translate(Door, 0, 3, 0) await('nav.arrived', Guard)");
}

#[test]
fn agents_that_cross_keep_apart_and_all_arrive_alike_in_each_run() {
    let run = || {
        let mut game =
            Game::new(&json!({"World": {"NavMesh": {}}, "Floor": block([0.0, -0.5, 0.0], [16.0, 1.0, 16.0])}));
        let starts = [[5.0, 0.0], [-5.0, 0.0], [0.0, 5.0], [0.0, -5.0], [3.5, 3.5], [-3.5, -3.5]];
        let names = Vec::from_iter((0..starts.len()).map(|index| format!("A{index}")));
        for (name, [x, z]) in names.iter().zip(starts) {
            let goal = format!("{name}Goal");
            game.add(&goal, &json!({"at": [-x, 0, -z]}));
            game.add(name, &json!({"at": [x, 0, z], "NavAgent": {"target": id(&goal)}}));
        }
        for _ in 0..600 {
            game.tick(1);
            let places = Vec::from_iter(names.iter().map(|name| game.position(name)));
            let pairs =
                places.iter().enumerate().flat_map(|(index, one)| places[..index].iter().map(|it| it.distance(*one)));
            let nearest = pairs.fold(f64::INFINITY, f64::min);
            assert!(nearest > 0.7, "two agents are {nearest} m apart");
        }
        names.iter().zip(starts).for_each(|(name, [x, z])| game.expect_at(name, [-x, 0.0, -z], 0.4));
        game.simulation.state_hash()
    };
    assert_eq!(run(), run());
}

#[test]
fn can_see_and_perceived_need_range_field_of_view_and_line_of_sight() {
    let mut game = yard();
    game.add("Hero", &character()).set("Hero", "Transform.translation", &json!([-4, 1, 3]));
    game.add("Eye", &json!({"at": [-4, 1, 0], "Perception": {"range": 6}})).run(
        "local function sees_at(x, z)
          world:set_transform(Hero, { position = { x, 1, z } }) wait(2)
          return world:can_see(Eye, Hero)
        end
        assert(not sees_at(-4, 3) and not sees_at(-4, -7) and not sees_at(0.9, -3.44))
        equal(world:perceived(Eye), {})
        world:set_transform(Hero, { position = { -3, 1, -4 } })
        equal(await('perception.seen', Eye).source, Hero) equal(world:perceived(Eye), { Hero })
        assert(not sees_at(-4, 3)) near(select(2, await('perception.lost', Eye)), 30, 8)",
    );
}

//! What guests see.

use serde_json::json;
use weft_format::schema::{ComponentId, Light, UiSlider, UiText, Value};
use weft_room::Deed;

use super::{
    arena, content,
    network::{Network, position},
};
use crate::harness::ops::*;

fn body(path: &str, at: [f64; 3], more: serde_json::Value) -> serde_json::Value {
    let mut components = json!({ "Transform": { "translation": at }, "RenderShape": {}, "RigidBody": { "linearDamping": 2, "angularDamping": 4 } });
    components.as_object_mut().unwrap().extend(more.as_object().cloned().unwrap());
    add_with(path, components)
}

#[test]
fn over_a_bad_link_ones_own_movement_answers_in_the_next_tick_and_everyone_settles() {
    let rules = "if world:time() < 4 and world:every('drop', 0.5) then
          world:spawn('/World/Crate', { position = { -9, 2, world:time() * 4 }, lifetime = world:time() < 2 and 1 or 0 })
          world:set(world:find_name('Lamp', nil, true), 'Light', 'range', world:time())
          world:set_enabled(world:find_name('Lamp', nil, true), false)
        end";
    let hinge = json!({ "Joint": { "kind": "hinge", "anchor": [1, 0, 0], "axis": [0, 0, 1] } });
    let project = arena(
        rules,
        &[
            body("/World/Crate", [3.0, 0.5, -9.0], json!({})),
            body("/World/Swing", [-20.0, 5.0, 0.0], hinge),
            add_with("/World/Lamp", json!({ "Light": {} })),
        ],
    );
    let mut network = Network::new(content(&project));
    (network.delay, network.loss) = (3, 0.05);
    let [ada, ben] = ["Ada", "Ben"].map(|name| network.join(name));
    network.run(60).hold(ada, "w", true).hold(ben, "d", true);

    let mut last = position(network.shown(ada), "/World/Ada")[2];
    for tick in 0..60 {
        let now = position(network.run(1).shown(ada), "/World/Ada")[2];
        assert!((last - now - 5.0 / 60.0).abs() < 0.005, "in tick {tick} it went from {last} to {now}");
        last = now;
    }
    assert!(position(network.hosted(), "/World/Ada")[2] > last + 0.2, "the host is behind");
    network.run(90).hold(ada, "w", false).hold(ben, "d", false).run(30);
    let late = network.join("Cy");
    network.run(900).assert_settled();

    assert!(position(network.shown(late), "/World/Crate")[2] < -10.0, "the crate was pushed");
    assert!(position(network.shown(late), "/World/Swing")[1] < 4.2);
    let range = |index| network.shown(index).world().get::<Light>(network.find("/World/Lamp")).unwrap().range;
    assert!([ada, late].into_iter().all(|index| range(index) > 3.0));
    let before = network.guests[ada].bytes;
    assert!(network.run(60).guests[ada].bytes - before < 4000, "a still scene sends only the player's own character");
}

#[test]
fn a_guest_plays_the_clips_sounds_and_particles_that_the_hosts_scripts_start() {
    let project = arena("", &[]);
    for file in ["animation/Assets/Robot.glb", "sound/Assets/Tune.wav"] {
        project.json(&["import", &format!("{}/../examples/{file}", env!("CARGO_MANIFEST_DIR"))]);
    }
    let contents =
        "return weft.behavior('', { writes = { 'AnimationPlayback', 'ParticleEmitter' } }, function(world, robot)
      if world:after('go', 1) then
        world:play_animation(robot, 'Wave', 0)
        world:play_sound('Tune')
        world:set(robot, 'ParticleEmitter', 'emitting', true)
      end
    end)";
    project.apply(&[
        add_with(
            "/World/Robot",
            json!({ "MeshAsset": { "asset": "Robot" }, "ParticleEmitter": { "emitting": false } }),
        ),
        json!({ "op": "script", "module": "Show", "contents": contents, "attach": ["/World/Robot"] }),
    ]);
    let mut network = Network::new(content(&project));
    let (ada, robot) = (network.join("Ada"), network.find("/World/Robot"));
    let mut seen = |ticks| {
        let game = &mut network.run(ticks).guests[ada].visitor.game;
        let sprays = game.effects([64, 64]).sprays.unwrap_or_default();
        let has_sprites = sprays.iter().any(|spray| !spray.sprites.is_empty());
        (game.world().drawable(robot).unwrap().posture, game.soundscape().voices.len(), has_sprites)
    };
    assert_eq!(seen(1), (None, 0, false));
    let [(early, voices, has_sprites), (late, ..)] = [seen(80), seen(10)];
    assert!(early.is_some() && early != late && voices == 1 && has_sprites);
}

#[test]
fn a_rider_stays_on_a_moving_platform_for_everyone() {
    let rules = "world:set_transform(world:find_name('Lift'), { position = { 3 + math.sin(world:time()) * 2, math.max(world:time() - 1, 0) - 0.1, 0 } })";
    let lift = json!({ "Transform": { "translation": [3, -0.1, 0] }, "RenderShape": { "size": [3, 0.3, 3] }, "RigidBody": { "kind": "kinematic" } });
    let mut network = Network::new(content(&arena(rules, &[add_with("/World/Lift", lift)])));
    (network.delay, network.loss) = (3, 0.05);
    let guests = ["Ada", "Ben"].map(|name| network.join(name));
    let offset = |network: &Network, index| {
        [0, 1].map(|axis| {
            position(network.shown(index), "/World/Ada")[axis] - position(network.shown(index), "/World/Lift")[axis]
        })
    };
    let start = offset(network.run(120), guests[0]);
    for tick in 0..180 {
        network.run(1);
        for now in guests.map(|index| offset(&network, index)) {
            assert!(
                (now[0] - start[0]).hypot(now[1] - start[1]) < 0.05,
                "in tick {tick} it is at {now:?}, and was at {start:?}"
            );
        }
    }
    assert!(position(network.shown(guests[0]), "/World/Ada")[1] > 4.0);
}

#[test]
fn a_players_own_state_and_ui_reach_nobody_else() {
    let rules = "for join in world:events('player.join') do
          local hand = world:spawn('Prefabs/Hand.usda', { name = join.value .. 'Hand' })
          world:set_owner(hand, join.player)
          world:ui_set_text(world:children(hand)[1], 'card of ' .. join.value)
          world:player_state_set(join.player, 'secret', 'of ' .. join.value)
        end
        for press in world:events('ui.action') do world:state_set('played', press.value .. press.player) end";
    let card = json!({ "UiLayout": { "anchor": "center", "width": 300, "height": 300 }, "UiText": {}, "UiInteraction": { "action": "play" } });
    let hand = [
        add_with("/World/Hand", json!({ "UiCanvas": {} })),
        add_with("/World/Hand/Card", card),
        make_prefab("/World/Hand"),
        delete("/World/Hand"),
    ];
    let mut network = Network::new(content(&arena(rules, &hand)));
    let [ada, ben] = ["Ada", "Ben"].map(|name| network.join(name));
    let cards = ["Ada", "Ben"].map(|name| network.run(9).find(&format!("/World/{name}Hand/Card")));
    for (index, name) in [(ada, "Ada"), (ben, "Ben")] {
        let shown = network.shown(index);
        let texts =
            Vec::from_iter(cards.iter().filter_map(|&card| Some(shown.world().get::<UiText>(card)?.text.to_string())));
        assert_eq!(
            (texts, &shown.own_state()["secret"]),
            (vec![format!("card of {name}")], &json!(format!("of {name}")))
        );
        assert_eq!(
            (shown.world().with_component(ComponentId::Script).len(), shown.world().gameplay().scripts.len()),
            (0, 0)
        );
    }

    network.guests[ben].visitor.act(Deed::Press(cards[0]));
    assert_eq!(network.run(9).guests[ben].visitor.take_refusals(), ["that is not on your screen"]);
    network.hold(ben, "mouse_left", true).run(2).hold(ben, "mouse_left", false).run(12);
    assert_eq!(network.shown(ada).state("played"), "play2");
}

#[test]
fn the_host_holds_a_guests_values_to_an_inputs_length_and_a_sliders_range() {
    let rules = "for sent in world:events('ui.submit') do world:state_set('sent', sent.value) end";
    let form = [
        add_with("/World/Form", json!({ "UiCanvas": {} })),
        add_with("/World/Form/Name", json!({ "UiText": {}, "UiTextInput": { "maxLength": 3 }, "UiInteraction": {} })),
        add_with("/World/Form/Volume", json!({ "UiSlider": { "max": 10 }, "UiInteraction": {} })),
    ];
    let mut network = Network::new(content(&arena(rules, &form)));
    let ada = network.join("Ada");
    let [name, volume] = ["Name", "Volume"].map(|it| network.run(9).find(&format!("/World/Form/{it}")));
    let visitor = &mut network.guests[ada].visitor;
    visitor.act(Deed::Change(name, Value::Text("Zoë Long".into())));
    visitor.act(Deed::Change(volume, Value::Number(99.0)));
    visitor.act(Deed::Submit(name, "日本語です".into()));
    let shown = network.run(20).shown(ada);
    assert_eq!(&*shown.world().get::<UiText>(name).unwrap().text, "Zoë");
    assert_eq!(shown.world().get::<UiSlider>(volume).unwrap().value, 10.0);
    assert_eq!(shown.state("sent"), "日本語");
}

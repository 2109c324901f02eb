use std::sync::Arc;

use glam::{DAffine3, DVec3, Vec3};
use serde_json::{Value as Json, json};
use weft_format::{Channel, Clip, Cooked, Drawable, Interpolation, Mesh, Model, ModelNode, Morph, Property};

use crate::game::{Game, asset, expect_one, id};

const FILE: &str = "Assets/Arm.glb";

/// Its `Hand` rests at a height of 1. `Reach` takes it along X at 1 m/s for 2 s, and `Lift` holds it at 3.
fn arm(animator: Option<Json>) -> Game {
    let clip = |name: &str, values: Vec<f32>| {
        let (property, interpolation) = (Property::Translation, Interpolation::Linear);
        Clip {
            name: name.into(),
            channels: vec![Channel { node: 1, property, interpolation, times: vec![0.0, 2.0], values }],
        }
    };
    let positions = vec![Vec3::ZERO, Vec3::X, Vec3::Y];
    let smile = Morph { name: "Smile".into(), positions: positions.clone(), normals: Vec::new() };
    let model = Model {
        nodes: vec![
            ModelNode { name: "Base".into(), meshes: vec![0], ..ModelNode::default() },
            ModelNode {
                name: "Hand".into(),
                parent: Some(0),
                transform: DAffine3::from_translation(DVec3::Y),
                ..ModelNode::default()
            },
        ],
        meshes: vec![Mesh { positions, morphs: vec![smile], ..Mesh::default() }],
        clips: vec![
            clip("Reach", vec![0.0, 1.0, 0.0, 2.0, 1.0, 0.0]),
            clip("Lift", vec![0.0, 3.0, 0.0, 0.0, 3.0, 0.0]),
        ],
        ..Model::default()
    };
    let mut components = json!({"MeshAsset": {"asset": asset(FILE)}});
    animator.into_iter().for_each(|animator| components["Animator"] = animator);
    let mut game = Game::empty();
    game.load(FILE, Cooked::Model(Arc::new(model.into())))
        .add("Arm", &components)
        .add("Cup", &json!({"RenderShape": {}}));
    game
}

#[test]
fn an_animator_plays_its_clip_at_its_speed_and_follows_edits() {
    let mut game = arm(Some(json!({"speed": 2})));
    game.run("wait(30) near(position(world:find_bone(Arm, 'Hand')), { 1, 1, 0 }, 0.04)");
    game.set("Arm", "Animator.clip", &json!("Lift"));
    game.run("wait(13) near(position(world:find_bone(Arm, 'Hand')), { 0, 3, 0 })");
}

#[test]
fn play_animation_cross_fades_and_does_not_restart_the_clip_that_plays() {
    arm(None).run(
        "local hand = world:find_bone(Arm, 'Hand')
        for _ = 1, 30 do world:play_animation(Arm, 'Reach', 0) wait() end
        near(position(hand), { 0.5, 1, 0 })
        world:play_animation(Arm, 'Lift', 1) wait(30)
        near(position(hand), { 0.5, 2, 0 })
        near(world:get(Arm, 'AnimationPlayback', 'transition_alpha'), 0.5)
        wait(30) near(position(hand), { 0, 3, 0 })",
    );
}

#[test]
fn a_clip_loops_or_else_says_that_it_has_finished() {
    arm(None).run(
        "local hand = world:find_bone(Arm, 'Hand')
        world:play_animation(Arm, 'Reach', 0) wait(150) near(position(hand), { 0.5, 1, 0 })
        world:stop_animation(Arm, true) wait()
        world:play_animation(Arm, 'Reach', 0, false, 4)
        local event, ticks = await('animation.finished', Arm)
        equal(event.value, 'Reach') near(ticks, 30, 1) near(position(hand), { 2, 1, 0 })",
    );
}

#[test]
fn play_animation_clip_range_and_play_animation_range_keep_within_their_frames() {
    arm(None).run(
        "local hand = world:find_bone(Arm, 'Hand')
        world:play_animation_clip_range(Arm, 'Reach', 30, 45, 0) wait(36) near(position(hand), { 1.1, 1, 0 })
        world:play_animation_range(Arm, 2, 5, 10, false) wait(60) near(position(hand), { 0.5, 1, 0 })
        refuses('play_animation_range', Arm, 5, 2) refuses('play_animation_range', Arm, 0, 2, 0)",
    );
}

#[test]
fn pause_animation_resume_animation_and_stop_animation_hold_go_on_and_reset() {
    arm(None).run(
        "local hand = world:find_bone(Arm, 'Hand')
        world:play_animation(Arm, 'Reach', 0) wait(6)
        world:pause_animation(Arm) wait(20) near(position(hand).x, 0.1)
        world:resume_animation(Arm) wait(6) near(position(hand).x, 0.2)
        world:stop_animation(Arm) wait(6) near(position(hand).x, 0.2)
        world:stop_animation(Arm, true) wait() near(position(hand), { 0, 1, 0 })",
    );
}

#[test]
fn an_unknown_clip_is_named_once_and_the_game_goes_on() {
    let mut game = arm(Some(json!({"clip": "Raech"})));
    expect_one(&game.errors_in(20), "/World/Arm cannot be animated", "Reach");
    game.run(
        "assert(tostring(refuses('play_animation', Arm, 'Lfit')):find('Lift')) refuses('play_animation', Cup, 'Lift')",
    );
}

#[test]
fn find_bone_and_attach_to_bone_carry_an_entity_with_a_clip() {
    arm(Some(json!({}))).run(
        "equal(world:find_bone(Arm, 'Foot'), nil) refuses('attach_to_bone', Cup, Arm, 'Foot')
        world:attach_to_bone(Cup, Arm, 'Hand', { position = { 0, 0, 1 } })
        wait(60) near(position(Cup), { 1, 1, 1 }, 0.02)",
    );
}

#[test]
fn a_model_that_has_an_entity_for_each_node_moves_those() {
    let mut game = arm(Some(json!({})));
    let node = |name: &str| json!({"at": [0, 0, 0], "MeshAsset": {"asset": asset(FILE), "node": name}});
    game.set("Arm", "MeshAsset.node", &json!("/")).add("Arm/Base", &node("Base")).add("Base/Palm", &node("Hand"));
    game.run("equal(world:find_bone(Arm, 'Hand'), Palm) wait(60) near(position(Palm), { 1, 1, 0 })");
}

#[test]
fn set_morph_weight_overrules_the_component_until_it_is_given_back() {
    let mut game = arm(None);
    let weight = |game: &Game| {
        let Drawable { posture, morphs, .. } = game.world().drawable(id("Arm")).unwrap();
        posture.and_then(|it| it.morphs.get("Smile").copied()).or(morphs.first().map(|it| it.1))
    };
    game.add("Arm/Face", &json!({"MorphWeight": {"morph": "Smile", "weight": 0.25}})).tick(1);
    assert_eq!(weight(&game), Some(0.25));
    assert_eq!(
        weight(game.run("world:set_morph_weight(Arm, 'Smile', 0.75) refuses('set_morph_weight', Arm, 'Frown', 1)")),
        Some(0.75)
    );
    assert_eq!(weight(game.run("world:set_morph_weight(Arm, 'Smile', nil)")), Some(0.25));
}

#[test]
fn tween_uv_and_stop_uv_animation_move_the_textures_and_put_them_back() {
    let mut game = arm(None);
    game.run("world:tween_uv(Cup, { offset = { 1, 2 }, duration = 1 }) wait(29) refuses('tween_uv', Cup, {})");
    assert!((game.value("Cup", "UvTransform.offsetV").as_f64().unwrap() - 1.0).abs() < 1e-9);
    game.run("world:stop_uv_animation(Cup, true)").tick(5);
    assert_eq!(game.value("Cup", "UvTransform.offsetV"), json!(0));
}

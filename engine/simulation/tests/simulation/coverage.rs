//! No method is without a test, a row of the reference or a definition.

use std::collections::BTreeSet;

use weft_simulation::{api, definitions, reference};

use crate::{game::Game, methods::SOURCES};

/// Games depend on these names.
const PROMISED: &str = "view query query_count query_first has_component find_path find_name find_transform_overlap \
    get set set_camera pointer pointer_ray lock_pointer action set_time_scale quit \
    parent children root reparent set_enabled is_enabled add_to_group remove_from_group is_in_group \
    spawn spawn_effect destroy destroy_after is_alive emit events \
    state_get state_set state_add state_toggle entity_state_get entity_state_set tunable time after every cancel_timer \
    get_transform set_transform get_world_transform set_world_transform transform_point transform_direction \
    translate rotate scale_by look_at distance tween_transform follow spin orbit ping_pong pulse stop_motion \
    input_axis input look_delta primary_down primary_pressed jump_pressed key_down tilt touch \
    move_by_input move_by_input_3d move_by_input_2d \
    raycast sweep_box is_on_ground get_linear_velocity get_angular_velocity \
    set_linear_velocity set_angular_velocity apply_impulse apply_angular_impulse set_velocity_2d \
    set_character_velocity set_character_movement load_scene preload_asset release_asset \
    play_animation play_animation_clip_range play_animation_range pause_animation resume_animation stop_animation \
    tween_uv stop_uv_animation play_sound set_loop_sound ui_set_text ui_set_visible ui_set_enabled";

fn methods() -> Vec<&'static str> {
    api().world_methods().map(|method| method.name).collect()
}

fn has_test(method: &str) -> bool {
    let tests = SOURCES.iter().flat_map(|source| source.split("#[test]\nfn ").skip(1));
    let mut tests = tests.filter_map(|test| test.split_once('('));
    tests.any(|(name, body)| {
        format!("_{name}_").contains(&format!("_{method}_")) && body.contains(&format!("world:{method}("))
    })
}

#[test]
fn every_promised_method_is_described_once_and_is_bound() {
    let methods = methods();
    let described = BTreeSet::from_iter(methods.iter().copied());
    assert_eq!(described.len(), methods.len());
    assert_eq!(Vec::from_iter(PROMISED.split(' ').filter(|name| !described.contains(name))), [""; 0]);
    Game::empty().run(&format!(
        "for name in ('{}'):gmatch('%S+') do equal(type(world[name]), 'function') end",
        methods.join(" ")
    ));
}

#[test]
fn every_method_has_a_test() {
    assert_eq!(Vec::from_iter(methods().into_iter().filter(|method| !has_test(method))), [""; 0]);
    assert!(!has_test("play_dead"));
}

#[test]
fn every_method_has_help_in_the_reference_and_the_definitions() {
    let (reference, definitions) = (reference(), definitions());
    for method in api().world_methods() {
        let name = method.name;
        assert!(method.help.ends_with('.'), "{name} has no help");
        assert!(reference.contains(&format!("| `world:{name}(")), "{name} is not in the reference");
        assert!(definitions.contains(&format!("function World:{name}(")), "{name} is not in the definitions");
    }
    mlua::Lua::new().load(&definitions).exec().unwrap();
}

#[test]
fn every_type_that_the_definitions_name_is_defined() {
    let definitions = definitions();
    let after = |tag: &'static str| definitions.lines().filter_map(move |line| line.strip_prefix(tag));
    let defined: BTreeSet<_> =
        after("---@class ").chain(after("---@alias ")).filter_map(|it| it.split([' ', ':']).next()).collect();
    let types = after("---@param ")
        .chain(after("---@return "))
        .chain(after("---@field "))
        .filter_map(|it| it.split(" # ").next());
    let unquoted = types.flat_map(|it| it.split('"').step_by(2));
    let named = unquoted.flat_map(|it| it.split(|letter: char| !letter.is_alphanumeric()));
    let undefined: BTreeSet<_> =
        named.filter(|word| word.starts_with(char::is_uppercase) && !defined.contains(word)).collect();
    assert_eq!(undefined, BTreeSet::new());
}

#[test]
fn the_checks_that_these_tests_rest_on_can_fail() {
    let wrong = [
        "equal(1, 2)",
        "equal({ 1 }, { 1, 2 })",
        "equal({ World }, { TestRunner })",
        "near(0 / 0, 0)",
        "near({ { 1, 2 } }, { { 1, 2.001 } })",
        "wait(2) refuses('time')",
    ];
    for check in wrong {
        Game::empty().run(&format!("assert(not pcall(function() {check} end))"));
    }
}

//! Keys, as part of a project.

use serde_json::{Value, json};

use super::{CRATE, HERO, is_at, tick, yard};
use crate::harness::{
    Project, assert_error, list,
    ops::{add, make_prefab, move_to, place, reparent},
    wait_until_level,
};

const SHOW: &str = "/World/Show";
const TRACK: &str = "/World/Show/Hero_translation";

fn key(entity: &str, time: f64, height: f64) -> Value {
    json!({ "op": "key", "timeline": SHOW, "entity": entity, "field": "Transform.translation", "time": time, "value": [0, height, 0] })
}

fn keyed() -> Project {
    let project = yard();
    project.apply(&[add(SHOW), key(HERO, 0.0, 0.0), key(HERO, 1.0, 4.0)]);
    project
}

fn times(project: &Project) -> Vec<f64> {
    list(&project.entity(TRACK)["components"]["Track"]["keys"])
        .iter()
        .map(|key| key["time"].as_f64().unwrap())
        .collect()
}

#[test]
fn keys_play_move_undo_and_are_edited_in_the_usd_file() {
    let project = keyed();
    project.passes(&[tick(30), is_at(HERO, [0.0, 2.0, 0.0])]);
    let mut moving = key(HERO, 1.0, 4.0);
    moving["to"] = json!(8);
    project.apply(&[moving]);
    assert_eq!(
        (times(&project), project.entity(SHOW)["components"]["Timeline"]["duration"].as_f64()),
        (vec![0.0, 8.0], Some(8.0))
    );
    project.json(&["undo"]);
    assert_eq!(times(&project), [0.0, 1.0]);

    project.edit("Scenes/Main.usda", |text| text.replace(r#"t60 = "0 4 0 linear""#, r#"t120 = "0 8 8""#));
    assert_eq!(times(&project), [0.0, 2.0]);
    project.passes(&[tick(60), is_at(HERO, [0.0, 4.0, 4.0])]);
}

#[test]
fn keying_the_pose_of_a_dynamic_body_or_a_text_is_refused_with_the_reason() {
    let project = keyed();
    assert_error(&project.try_apply(&[key(CRATE, 0.0, 1.0)]), "refused", &["Crate is a dynamic body", "kinematic"]);
    let mut text = key(CRATE, 0.0, 1.0);
    text["field"] = json!("RenderShape.shape");
    assert_error(&project.try_apply(&[text]), "invalid", &["RenderShape.shape cannot be keyed"]);
}

#[test]
fn each_instance_of_a_prefab_plays_its_own_parts() {
    let project = keyed();
    project.apply(&[
        reparent(HERO, SHOW),
        make_prefab(SHOW),
        place("Show", "/World/Other"),
        move_to("/World/Other", [7.0, 0.0, 0.0]),
    ]);
    project.passes(&[
        tick(30),
        is_at("/World/Show/Hero", [0.0, 2.0, 0.0]),
        is_at("/World/Other/Hero", [7.0, 2.0, 0.0]),
    ]);
}

#[test]
fn two_people_who_begin_one_track_while_apart_end_with_both_their_keys() {
    let project = yard();
    project.apply(&[add(SHOW)]);
    let server = project.serve();
    let teammate = project.teammate();
    drop(server);
    project.apply(&[key(HERO, 1.0, 1.0)]);
    teammate.apply(&[key(HERO, 2.0, 2.0)]);
    let _servers = [project.serve(), teammate.serve()];
    wait_until_level(&project, &teammate);
    assert_eq!((times(&teammate), &project.status()["conflicts"]), (vec![1.0, 2.0], &json!(0)));
}

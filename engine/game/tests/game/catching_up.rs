//! Taking a fresh snapshot without a restart.

use std::sync::Arc;

use serde_json::json;
use weft_format::{Edit, GameSettings, Scene, schema::ComponentId};
use weft_game::difference;

use crate::support::{advance, id, position, scene, script, start, state, yard};

#[test]
fn the_difference_turns_either_scene_into_the_other() {
    let one = scene(&json!({
        "/World/Outer": { "Light": { "intensity": 2 } },
        "/World/Outer/Inner": {},
        "/World/Shelf": {},
        "/World/Shelf/Kept": { "Transform": { "scale": [2, 2, 2] } },
        "/World/Shelf/Lost": {},
    }));
    let mut other = scene(&json!({
        "/World/Inner": { "Camera": {} },
        "/World/Inner/New": {},
        "/World/Inner/New/Outer": {},
        "/World/Kept": {},
    }));
    let settings = GameSettings { bindings: [(Arc::from("dash"), Vec::new())].into(), ..GameSettings::default() };
    let rename = Edit::Rename { entity: id("Kept"), name: "Saved".into(), suffix: None };
    [script(""), Edit::Settings(Arc::new(settings)), rename].iter().for_each(|edit| other.apply(edit).unwrap());

    for (from, to) in [(&one, &other), (&other, &one)] {
        let mut patched = from.clone();
        difference(from, to).iter().for_each(|edit| patched.apply(edit).unwrap());
        assert_eq!(patched.snapshot(), to.snapshot());
        assert_eq!(difference(&patched, to), []);
    }
}

#[test]
fn a_game_that_catches_up_keeps_its_poses_and_its_state() {
    let before = Scene::from_snapshot(yard("world:state_add('count', 1)")).unwrap();
    let mut after = Scene::from_snapshot(yard("world:state_add('count', 100)")).unwrap();
    let field = ComponentId::RenderShape.find_field("color").unwrap();
    let value = field.kind().from_json(&json!([1, 0, 0])).ok();
    after.apply(&Edit::Set { entity: id("Crate"), field, value }).unwrap();

    let [mut edited, mut untouched] = [(); 2].map(|()| start(before.snapshot()));
    advance(&mut edited, 20);
    difference(&before, &after).iter().for_each(|edit| edited.apply(edit).unwrap());
    advance(&mut edited, 1);
    advance(&mut untouched, 21);
    assert_eq!(position(&edited, "Crate"), position(&untouched, "Crate"));
    assert_eq!(state(&mut edited, "count"), 120.0);
    assert_eq!(edited.world().report(id("Crate")).unwrap().components["RenderShape"]["color"][0].as_f64(), Some(1.0));
}

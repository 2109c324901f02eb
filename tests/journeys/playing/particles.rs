//! Particles, as pixels.

use serde_json::{Value, json};

use super::darkness;
use crate::harness::{
    has_graphics,
    ops::{add_with, set},
};

const MIDDLE: [usize; 2] = [80, 60];

/// One dot that stays in place.
fn dot(z: f64, color: [f64; 3], blend: &str) -> Value {
    let emitter = json!({
        "rate": 0, "burst": 1, "speed": 0, "lifetime": 2, "variation": 0, "size": 2, "endSize": 2,
        "color": color, "endColor": color, "endOpacity": 1, "blend": blend,
    });
    json!({ "Transform": { "translation": [0, 0, z] }, "ParticleEmitter": emitter })
}

#[test]
fn particles_add_or_cover_are_hidden_by_what_is_in_front_and_change_over_their_life() {
    if !has_graphics() {
        return;
    }
    let project = darkness();
    let middle_at = |seconds: &str| project.render_with(&["--play", seconds]).at(MIDDLE).map(|channel| channel > 128);
    project.apply(&[
        add_with("/World/Far", dot(-1.0, [1.0, 0.0, 0.0], "blended")),
        add_with("/World/Near", dot(1.0, [0.0, 1.0, 0.0], "additive")),
    ]);
    assert_eq!(middle_at("0.1"), [true, true, false]);
    project.apply(&[set("/World/Near", "ParticleEmitter", json!({ "blend": "blended", "endColor": [0, 0, 1] }))]);
    assert_eq!(middle_at("0.05"), [false, true, false]);
    assert_eq!(middle_at("1.95"), [false, false, true]);
    assert_eq!(middle_at("2.1"), [false; 3]);

    project.apply(&[set("/World/Near", "ParticleEmitter", json!({ "endSize": 0 }))]);
    let green = |seconds: &str| project.render_with(&["--play", seconds]).find(|[_, green, _]| green > 60).len();
    assert!(green("0.1") > 3 * green("1.1") && green("1.1") > 20);
    project.apply(&[add_with("/World/Wall", json!({ "Transform": { "translation": [0, 0, 3] }, "RenderShape": {} }))]);
    assert_eq!(middle_at("0.1"), [false; 3]);
}

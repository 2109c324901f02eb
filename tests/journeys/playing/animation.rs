//! Clips of real characters, as pictures.

use serde_json::json;

use super::{behavior, tick};
use crate::harness::{Picture, Project, corpus, has_graphics, ops::add_with};

fn difference(one: &Picture, other: &Picture) -> usize {
    let differs =
        |(one, other): &(&[u8; 3], &[u8; 3])| (0..3).any(|channel| one[channel].abs_diff(other[channel]) > 24);
    one.pixels.iter().zip(&other.pixels).filter(differs).count()
}

#[test]
fn the_fox_and_the_knight_play_their_clips_and_fade_from_one_to_another() {
    let Some(corpus) = corpus().filter(|_| has_graphics()) else { return };
    let cast = [
        ("gltf/Fox/glTF-Binary/Fox.glb", 0.02, ["Survey", "Run"]),
        ("kit/character/Knight.glb", 1.0, ["Idle", "Cheer"]),
    ];
    for (file, scale, [first, second]) in cast {
        let project = Project::empty();
        let asset = project.json(&["import", corpus.join(file).to_str().unwrap()])["asset"].clone();
        let actor = json!({ "MeshAsset": { "asset": asset }, "Transform": { "scale": [scale, scale, scale], "rotation": [0, 50, 0] } });
        let camera = json!({ "Camera": {}, "Transform": { "translation": [0, 1, 4] } });
        project.apply(&[add_with("/World/Actor", actor), add_with("/World/Camera", camera)]);
        let after = |ticks: u32, body: String| {
            let mut script = behavior("Actor", "/World/Actor", &body);
            script["contents"] =
                script["contents"].as_str().unwrap().replace("RuntimePhysicsControl", "AnimationPlayback").into();
            project.apply(&[script]);
            project.passes(&[tick(ticks)]);
            project.render_with(&["--play", &(f64::from(ticks) / 60.0).to_string()])
        };
        let alone = |clip| format!("world:play_animation(entity, '{clip}', 0)");
        let changing = |fade| {
            format!(
                "if world:time() < 0.5 then {} else world:play_animation(entity, '{second}', {fade}) end",
                alone(first)
            )
        };

        assert!(difference(&after(10, alone(second)), &after(35, alone(second))) > 100, "{file} does not move");
        let [before, midway, cut] = [alone(first), changing(1.0), changing(0.0)].map(|body| after(60, body));
        let [early, late, whole] =
            [(&before, &midway), (&midway, &cut), (&before, &cut)].map(|(a, b)| difference(a, b));
        assert!(
            early > 100 && late > 100 && early.min(late) < whole,
            "{file}: {early}, {late} and {whole} pixels differ"
        );
        assert_eq!(difference(&after(100, changing(1.0)), &after(100, changing(0.0))), 0, "{file}");
    }
}

//! Editing one field of a prefab, until a world that follows the scene has it.

use anyhow::{Result, ensure};
use serde_json::{Value as Json, json};
use tokio::runtime::Runtime;
use weft_core::{Project, Target, commands::Command, transaction::Transaction};
use weft_runtime::World;

use crate::{
    report::{Report, Samples},
    scene,
};

const PARTS: usize = 5;

pub(crate) fn run(report: &mut Report) -> Result<()> {
    let [small] = time(1000, [100])?;
    let [few, some, many] = time(100_000, [100, 1000, 10_000])?;
    report.at_most("100 instances, in 100000 entities over 1000", few / small, 2.0);
    report.at_most("10000 instances over 1000, for each instance", many / some / 10.0, 1.5);
    Ok(())
}

/// The median for each number of instances, in a scene that has `entities` besides.
fn time<const N: usize>(entities: usize, counts: [usize; N]) -> Result<[f64; N]> {
    let (folder, runtime) = (tempfile::tempdir()?, Runtime::new()?);
    let project = scene::project(folder.path(), entities, &runtime)?;
    let apply = |project: &std::sync::Arc<Project>, scene: Option<&str>, ops: Vec<Json>| {
        let target = Target { workspace: None, scene: scene.map(str::to_owned) };
        Transaction::from_json(json!({ "ops": ops }))?.run(project, &target)
    };
    let parts = (0..PARTS).map(
        |part| json!({ "op": "add", "path": format!("/World/Lamp/P{part}"), "components": { "RenderShape": {} } }),
    );
    let make = json!({ "op": "prefab", "action": "make", "entity": "/World/Lamp" });
    apply(
        &project,
        None,
        [json!({ "op": "add", "path": "/World/Lamp" })].into_iter().chain(parts).chain([make]).collect(),
    )?;

    let (mut medians, mut placed, mut random) = ([0.0; N], 1, fastrand::Rng::with_seed(3));
    for (median, count) in medians.iter_mut().zip(counts) {
        let place = |index| json!({ "op": "add", "path": format!("/World/Lamp{index}"), "prefab": "Lamp" });
        apply(&project, None, (std::mem::replace(&mut placed, count)..count).map(place).collect())?;
        let mut editor = project.editor()?;
        let location = editor.locate(&Target::default())?;
        let ((snapshot, mut feed), mut world) = (editor.follow(location)?, World::default());
        drop(editor);
        world.load(snapshot)?;

        let samples = Samples::take(100, |_| {
            let data = json!({ "color": [random.f64(), random.f64(), random.f64()] });
            let set = json!({ "op": "set", "entity": "/Lamp/P0", "component": "RenderShape", "data": data });
            apply(&project, Some("Prefabs/Lamp.usda"), vec![set])?;
            let patch = feed.try_recv()?;
            ensure!(patch.edits.len() == count, "the patch does not have one edit for each instance");
            Ok(world.patch(&patch)?)
        })?;
        *median = samples.show(&format!("a prefab's field, {count} instances, {entities} entities"));
    }
    Ok(medians)
}

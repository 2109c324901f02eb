//! Selecting, scrolling the outliner and editing a field, in a small scene and in a large one.

use anyhow::Result;
use serde_json::json;
use tokio::runtime::Runtime;
use weft_core::Target;
use weft_format::EntityId;

use crate::{
    report::{Report, Samples},
    scene,
    window::{SIZE, Window},
};

const SAMPLES: usize = 300;
/// As many as the page asks for in a window 1080 pixels tall.
const ROWS: usize = 160;
const FIGURES: [&str; 5] =
    ["selecting a row", "clicking in the viewport", "scrolling the outliner", "editing a field", "the largest message"];

pub(crate) fn run(report: &mut Report) -> Result<()> {
    let (few, many) = (measure(1000)?, measure(100_000)?);
    for (index, what) in FIGURES.into_iter().enumerate() {
        let limit = if index + 1 < FIGURES.len() { 2.0 } else { 1.05 };
        report.at_most(&format!("{what}, 100000 entities over 1000"), many[index] / few[index], limit);
    }
    Ok(())
}

/// Every entity has a row.
fn measure(entities: usize) -> Result<[f64; 5]> {
    let (folder, runtime) = (tempfile::tempdir()?, Runtime::new()?);
    let project = scene::project(folder.path(), entities, &runtime)?;
    let mut editor = project.editor()?;
    let location = editor.locate(&Target::default())?;
    let all: Vec<(EntityId, usize)> = editor.stage(location)?.scene().tree().walk(None).collect();
    drop(editor);
    let (mut window, _) = Window::open(project)?;
    window.send(json!({ "type": "outline", "offset": 0, "count": ROWS }))?;
    for (group, _) in all.iter().filter(|(_, depth)| *depth == 1) {
        window.send(json!({ "type": "expand", "entity": group, "open": true }))?;
    }
    let leaves: Vec<EntityId> = all.iter().filter(|(_, depth)| *depth == 2).map(|&(entity, _)| entity).collect();

    let mut random = fastrand::Rng::with_seed(7);
    let time = |what: &str, run: &mut dyn FnMut() -> Result<()>| {
        Samples::take(SAMPLES, |_| run()).map(|samples| samples.show(&format!("{what}, {entities} entities")))
    };
    let selecting = time(FIGURES[0], &mut || {
        window.send(json!({ "type": "select", "entity": random.choice(&leaves), "mode": "replace" })).map(drop)
    })?;
    window.send(json!({ "type": "tools", "toolbox": { "tool": "select" } }))?;
    let clicking = time(FIGURES[1], &mut || {
        let pixel = SIZE.map(|side| f64::from(side) * (0.4 + 0.2 * random.f64()));
        ["down", "up"].into_iter().try_for_each(|phase| window.pointer(phase, 0, pixel).map(drop))
    })?;
    let scrolling = time(FIGURES[2], &mut || {
        window.send(json!({ "type": "outline", "offset": random.usize(..entities - ROWS), "count": ROWS })).map(drop)
    })?;
    window.send(json!({ "type": "select", "entity": leaves[0], "mode": "replace" }))?;
    let editing = time(FIGURES[3], &mut || {
        let op = json!({ "op": "set", "entity": leaves[0], "component": "Transform", "data": { "translation": [random.f64(), 0, 0] } });
        window.send(json!({ "type": "apply", "transaction": { "ops": [op] } })).map(drop)
    })?;
    println!("{}, {entities} entities: {} bytes", FIGURES[4], window.largest_event);
    Ok([selecting, clicking, scrolling, editing, window.largest_event as f64])
}

//! Selecting, scrolling the outliner and editing a field, in a small scene and in a large one.

use std::{path::Path, time::Instant};

use anyhow::Result;
use fastrand::Rng;
use serde_json::json;
use tokio::runtime::Runtime;
use weft_core::Target;
use weft_format::EntityId;

use crate::{
    report::{PAUSE, Report, Samples},
    scene,
    window::{SIZE, Window},
};

const SIZES: [usize; 2] = [1000, 100_000];
const SAMPLES: usize = 500;
/// As many as the page asks for in a window 1080 pixels tall.
const ROWS: usize = 160;

type Step = fn(&mut Editor, &mut Rng) -> Result<()>;

const STEPS: [(&str, Step); 4] = [
    ("selecting a row", Editor::select),
    ("clicking in the viewport", Editor::click),
    ("scrolling the outliner", Editor::scroll),
    ("editing a field", Editor::edit),
];

pub(crate) fn run(report: &mut Report) -> Result<()> {
    let (folder, runtime, mut random) = (tempfile::tempdir()?, Runtime::new()?, Rng::with_seed(7));
    let open = |entities: usize| Editor::open(&folder.path().join(entities.to_string()), entities, &runtime);
    let mut editors = [open(SIZES[0])?, open(SIZES[1])?];
    for (what, step) in STEPS {
        let mut times = [Vec::new(), Vec::new()];
        // They take turns, so that a change in the machine's speed falls on both.
        for index in (0..SAMPLES).flat_map(|_| 0..2) {
            std::thread::sleep(PAUSE);
            let started = Instant::now();
            step(&mut editors[index], &mut random)?;
            times[index].push(started.elapsed());
        }
        let [few, many] = times.map(Samples::of);
        let (few, many) = (few.show(&format!("{what}, 1000 entities")), many.show(&format!("{what}, 100000 entities")));
        report.at_most(&format!("{what}, 100000 over 1000"), many / few, 2.0);
    }
    let [few, many] = editors.map(|editor| editor.window.largest_event);
    println!("the largest message has {few} bytes with 1000 entities, and {many} with 100000");
    // The names in the larger scene have two more digits.
    report.at_most("the largest message, 100000 over 1000", many as f64 / few as f64, 1.05);
    Ok(())
}

/// Every entity has a row.
struct Editor {
    window: Window,
    leaves: Vec<EntityId>,
}

impl Editor {
    fn open(folder: &Path, entities: usize, runtime: &Runtime) -> Result<Self> {
        let project = scene::project(folder, entities, runtime)?;
        let mut editor = project.editor()?;
        let location = editor.locate(&Target::default())?;
        let all = editor.stage(location)?.scene().tree().walk(None).skip(1);
        let (groups, leaves): (Vec<_>, Vec<_>) = all.partition(|&(_, depth)| depth == 1);
        drop(editor);

        let (mut window, _) = Window::open(project)?;
        window.send(json!({ "type": "tools", "toolbox": { "tool": "select" } }))?;
        window.send(json!({ "type": "outline", "offset": 0, "count": ROWS }))?;
        for (group, _) in groups {
            window.send(json!({ "type": "expand", "entity": group, "open": true }))?;
        }
        Ok(Self { window, leaves: leaves.into_iter().map(|(entity, _)| entity).collect() })
    }

    fn select(&mut self, random: &mut Rng) -> Result<()> {
        self.window
            .send(json!({ "type": "select", "entity": random.choice(&self.leaves), "mode": "replace" }))
            .map(drop)
    }

    fn click(&mut self, random: &mut Rng) -> Result<()> {
        let pixel = SIZE.map(|side| f64::from(side) * (0.4 + 0.2 * random.f64()));
        ["down", "up"].into_iter().try_for_each(|phase| self.window.pointer(phase, 0, pixel).map(drop))
    }

    /// Anywhere in the list, as a drag of the scroll bar does.
    fn scroll(&mut self, random: &mut Rng) -> Result<()> {
        let offset = random.usize(..self.leaves.len() - ROWS);
        self.window.send(json!({ "type": "outline", "offset": offset, "count": ROWS })).map(drop)
    }

    fn edit(&mut self, random: &mut Rng) -> Result<()> {
        let data = json!({ "translation": [random.f64(), 0, 0] });
        let op = json!({ "op": "set", "entity": self.leaves[0], "component": "Transform", "data": data });
        self.window.send(json!({ "type": "select", "entity": self.leaves[0], "mode": "replace" }))?;
        self.window.send(json!({ "type": "apply", "transaction": { "ops": [op] } })).map(drop)
    }
}

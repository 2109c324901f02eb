//! The processor's part of a frame while orbiting, with and without a tile layer.

use std::{
    path::Path,
    time::{Duration, Instant},
};

use anyhow::{Context, Result};
use serde_json::json;
use tokio::runtime::Runtime;
use weft_core::{
    Target,
    commands::Command,
    transaction::Transaction,
    view::{Picture, Setting},
};
use weft_render::{Gpu, Renderer, Shot, bench::Easel};

use crate::{
    report::{Report, Samples},
    scene,
    window::{SIZE, Window},
};

const FRAMES: u32 = 150;

pub(crate) fn run(report: &mut Report) -> Result<()> {
    let (gpu, runtime, folder) = (Gpu::headless()?, Runtime::new()?, tempfile::tempdir()?);
    let easel = Easel::new(&gpu, SIZE);
    let open = |name, is_tiled| Orbiting::new(&gpu, &folder.path().join(name), is_tiled, &runtime);
    let mut scenes = [open("plain", false)?, open("tiled", true)?];
    // They take turns, so that a change in the machine's speed falls on both.
    for frame in 1..=FRAMES {
        scenes.iter_mut().try_for_each(|scene| scene.frame(&easel, frame))?;
    }
    let [plain, tiled] = scenes.map(|scene| Samples::of(scene.times));
    let (plain, tiled) = (plain.show("an orbiting frame, 1000 entities"), tiled.show("the same with 100 x 100 tiles"));
    report.at_most("with the tiles over without", tiled / plain, 1.1);
    Ok(())
}

struct Orbiting {
    window: Window,
    renderer: Renderer,
    times: Vec<Duration>,
}

impl Orbiting {
    fn new(gpu: &Gpu, folder: &Path, is_tiled: bool, runtime: &Runtime) -> Result<Self> {
        let project = scene::project(folder, 1000, runtime)?;
        let mut ops = vec![
            json!({ "op": "add", "path": "/World/Slab", "components": { "RenderShape": { "size": [1, 0.2, 1] } } }),
            json!({ "op": "prefab", "action": "make", "entity": "/World/Slab" }),
            json!({ "op": "add", "path": "/World/Ground" }),
        ];
        let area = [[100, -1, -50], [199, -1, 49]];
        ops.extend(
            is_tiled.then(|| json!({ "op": "tiles", "entity": "/World/Ground", "prefab": "Slab", "area": area })),
        );
        Transaction::from_json(json!({ "ops": ops }))?.run(&project, &Target::default())?;

        let ((mut window, first), mut renderer) = (Window::open(project)?, Renderer::new(gpu));
        first.inspect(|picture| renderer.update(&picture.loaded, &picture.changes));
        window.pointer("down", 1, [0.0; 2])?;
        Ok(Self { window, renderer, times: Vec::new() })
    }

    /// From the pointer's move to a recorded frame. Drawing it is not timed.
    fn frame(&mut self, easel: &Easel, number: u32) -> Result<()> {
        let started = Instant::now();
        let picture = self.window.pointer("move", 1, [f64::from(number) * 7.0, 0.0])?;
        let Picture { changes, setting, loaded } = picture.context("orbiting gave no picture")?;
        let Setting { viewpoint, size, environment, overlay, .. } = setting;
        self.renderer.update(&loaded, &changes);
        let prepared = easel.frame(&mut self.renderer, &Shot { overlay, ..Shot::new(viewpoint, size, environment) })?;
        self.times.push(started.elapsed());
        Ok(prepared.draw()?)
    }
}

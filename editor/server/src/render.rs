//! Drawing a scene to a file.

use std::{fs, path::PathBuf, sync::Arc};

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use weft_core::{Error, ErrorCode, Result, Still, When, command, from_json};
use weft_format::{Image, Loaded, Revision, Shading, Viewpoint, schema::Quality};
use weft_render::{Gpu, RenderError, Renderer, Shot};
use weft_runtime::World;
use weft_trace::{Film, Tracer};

const MOST_SAMPLES: u32 = 16_384;
/// The most pixels along either side of a traced picture.
const LARGEST_TRACE: u32 = 4096;

#[derive(Default, Serialize, Deserialize, TS)]
pub struct Render {
    /// An absolute path for the PNG.
    pub output: PathBuf,
    pub size: [u32; 2],
    /// The entity whose camera to look through. Else the game's camera, or a view of everything.
    #[ts(optional = nullable)]
    pub camera: Option<String>,
    /// The entity to fill the picture with.
    #[ts(optional = nullable)]
    pub frame: Option<String>,
    /// Path traces it, with this many samples to a pixel: at most 16,384, and at most 4,096 pixels a side.
    #[ts(optional = nullable)]
    pub trace: Option<u32>,
    #[ts(optional = nullable)]
    pub shading: Option<Shading>,
    /// Low, medium or high. Else the scene's, where auto is high on any machine.
    #[ts(optional = nullable)]
    pub quality: Option<String>,
    /// Runs the game for this many seconds first.
    #[ts(optional = nullable)]
    pub play: Option<f64>,
    /// Plays this scenario first, and shows how it ends.
    #[ts(optional = nullable)]
    pub scenario: Option<String>,
    /// Shows this capsule: an absolute path, or a link to a moment.
    #[ts(optional = nullable)]
    pub from: Option<String>,
    /// Shows the running game with this id. An empty one is the only game.
    #[ts(optional = nullable)]
    pub runtime: Option<String>,
}

#[derive(Debug, Serialize, Deserialize, TS)]
pub struct Rendered {
    pub output: PathBuf,
    pub width: u32,
    pub height: u32,
    pub revision: Revision,
    pub warnings: Vec<String>,
}

command!("render": Render => Rendered, |render, project, target| {
    render.check_trace()?;
    let still = project.still(target, &render.when(), render.size)?;
    let (revision, warnings) = (still.revision, still.warnings.clone());
    let png = render.png(still)?;
    let Render { output, size: [width, height], .. } = render;
    fs::write(&output, png).map_err(|error| Error::io(&output, error))?;
    Ok(Rendered { output, width, height, revision, warnings })
});

impl Render {
    pub(crate) fn png(&self, Still { mut world, loaded, effects, .. }: Still) -> Result<Vec<u8>> {
        let quality = self.quality.as_deref().map(|name| from_json(name.into(), "quality")).transpose()?;
        let mut shot = Shot::new(self.viewpoint(&world, &loaded)?, self.size, world.environment());
        (shot.effects, shot.shading) = (effects, self.shading.unwrap_or_default());
        shot.environment.finish.quality = match quality.unwrap_or(shot.environment.finish.quality) {
            Quality::Auto => Quality::High,
            chosen => chosen,
        };

        // The renderer finishes a traced picture too, and its absence should not come to light after a long trace.
        let mut renderer = renderer().map_err(graphics)?;
        match self.trace {
            Some(samples) => shot.traced = Some(Arc::new(trace(&world, &loaded, &shot, samples))),
            None => renderer.update(&loaded, &world.take_changed()),
        }
        renderer.render(&shot).and_then(|frame| frame.png()).map_err(graphics)
    }

    fn when(&self) -> When {
        let running = self.runtime.clone().map(|id| When::Runtime(Some(id).filter(|id| !id.is_empty())));
        let played = self.scenario.clone().map(When::Scenario).or(self.play.map(When::After));
        running.or(self.from.clone().map(When::Capsule)).or(played).unwrap_or(When::Authored)
    }

    fn check_trace(&self) -> Result<()> {
        let Some(samples) = self.trace else { return Ok(()) };
        if !(1..=MOST_SAMPLES).contains(&samples) {
            return Err(Error::invalid(format!("a trace takes from 1 to {MOST_SAMPLES} samples, not {samples}")));
        }
        if !self.size.iter().all(|side| (1..=LARGEST_TRACE).contains(side)) {
            return Err(Error::invalid(format!("each side of a traced picture must be from 1 to {LARGEST_TRACE}")));
        }
        if self.shading.is_some_and(|shading| shading != Shading::Lit) {
            return Err(Error::invalid("a traced picture is always lit; leave out the trace or the shading"));
        }
        Ok(())
    }

    fn viewpoint(&self, world: &World, loaded: &Loaded) -> Result<Viewpoint> {
        let aspect = f64::from(self.size[0].max(1)) / f64::from(self.size[1].max(1));
        let camera = self.camera.as_deref().map(|path| camera_at(world, path)).transpose()?;
        Ok(match &self.frame {
            Some(path) => {
                let (center, distance) = Viewpoint::fit(world.bounds(Some(world.tree().find(path)?), loaded), aspect);
                Viewpoint::looking_at(center, camera.map_or(Viewpoint::DEFAULT_DIRECTION, |it| it.forward()), distance)
            }
            None => camera
                .or_else(|| world.viewpoint(world.game_camera()?))
                .unwrap_or_else(|| Viewpoint::framing(world.overview(loaded), aspect)),
        })
    }
}

fn trace(world: &World, loaded: &Loaded, shot: &Shot, samples: u32) -> Image {
    let tracer = Tracer::new(&world.drawables(), loaded, &shot.environment);
    let mut film = Film::new(shot.viewpoint, shot.size);
    (0..samples).for_each(|_| tracer.expose(&mut film));
    film.image()
}

fn camera_at(world: &World, path: &str) -> Result<Viewpoint> {
    world.viewpoint(world.tree().find(path)?).ok_or_else(|| Error::refused(format!("{path} has no Camera component")))
}

pub(crate) fn graphics(error: RenderError) -> Error {
    Error::new(ErrorCode::Graphics, error)
}

/// Each renderer has a device of its own, so a fault in one takes no other with it.
pub(crate) fn renderer() -> Result<Renderer, RenderError> {
    Ok(Renderer::new(&Gpu::headless()?))
}

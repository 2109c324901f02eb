//! Drawing a scene to a file.

use std::{fs, path::PathBuf};

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use weft_core::{Error, ErrorCode, Result, command};
use weft_format::{Overlay, Revision, Viewpoint};
use weft_render::{Gpu, RenderError, Renderer};
use weft_runtime::World;

#[derive(Serialize, Deserialize, TS)]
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
}

#[derive(Debug, Serialize, Deserialize, TS)]
pub struct Rendered {
    pub output: PathBuf,
    pub width: u32,
    pub height: u32,
    pub revision: Revision,
    pub warnings: Vec<String>,
}

command!("render": Render => Rendered, |Render { output, size, camera, frame }, project, target| {
    let (mut world, _) = project.world(target, None)?;
    let (models, warnings) = project.models(&world, None);
    let aspect = f64::from(size[0].max(1)) / f64::from(size[1].max(1));
    let viewpoint = match (camera.map(|path| camera_at(&world, &path)).transpose()?, frame) {
        (camera, Some(path)) => {
            let (center, distance) = Viewpoint::fit(world.bounds(Some(world.tree().find(&path)?), &models), aspect);
            Viewpoint::looking_at(center, camera.map_or(Viewpoint::DEFAULT_DIRECTION, |it| it.forward()), distance)
        }
        (camera, None) => camera
            .or_else(|| world.viewpoint(world.game_camera()?))
            .unwrap_or_else(|| Viewpoint::framing(world.bounds(None, &models), aspect)),
    };

    let mut draw = || {
        let mut renderer = renderer()?;
        renderer.update(&models, &world.take_changed());
        renderer.render(&viewpoint, &Overlay::default(), size)?.png()
    };
    let png = draw().map_err(|error| Error::new(ErrorCode::Graphics, error))?;
    fs::write(&output, png).map_err(|error| Error::io(&output, error))?;
    Ok(Rendered { output, width: size[0], height: size[1], revision: world.revision(), warnings })
});

fn camera_at(world: &World, path: &str) -> Result<Viewpoint> {
    world.viewpoint(world.tree().find(path)?).ok_or_else(|| Error::refused(format!("{path} has no Camera component")))
}

/// Each renderer has a device of its own, so a fault in one takes no other with it.
pub(crate) fn renderer() -> Result<Renderer, RenderError> {
    Ok(Renderer::new(&Gpu::headless()?))
}

//! A scene, a run of it and a picture of that, all of one revision.

use serde::{Deserialize, Serialize};
use serde_json::Value as Json;
use ts_rs::TS;
use weft_core::{ErrorCode, command, commands::agent::Sighting};

use crate::Render;

#[derive(Serialize, Deserialize, TS)]
pub struct Observe {
    /// A scenario, or the name of one in `Tests/`.
    pub scenario: Json,
    pub path: Option<String>,
    /// These three are as for `render`.
    pub size: [u32; 2],
    pub camera: Option<String>,
    pub frame: Option<String>,
}

#[derive(Debug, Serialize, Deserialize, TS)]
pub struct Observed {
    pub sighting: Sighting,
    /// In Base64. Null on a machine that cannot draw.
    pub png: Option<String>,
}

command!("observe": Observe => Observed, |Observe { scenario, path, size, camera, frame }, project, target| {
    let (mut sighting, still) = project.sight(target, scenario, path.as_deref(), size)?;
    let png = match (Render { size, camera, frame, ..Render::default() }).png(still) {
        Err(error) if error.code == ErrorCode::Graphics => {
            sighting.lacks.push(error.message);
            None
        }
        png => Some(data_encoding::BASE64.encode(&png?)),
    };
    Ok(Observed { sighting, png })
});

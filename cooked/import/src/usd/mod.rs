//! OpenUSD: layers as text or binary, packages and zipped trees.
//!
//! The `openusd` crate composes the stage. It sees only bytes in memory that have passed [`layer::open`], and all that
//! is known of a composed prim comes through [`prim::Prim`].

mod animation;
mod archive;
mod binary;
mod binding;
mod blend;
mod branch;
mod composition;
mod files;
mod fixture;
mod gather;
mod images;
mod influences;
mod instancer;
mod isolate;
mod layer;
mod material;
mod mesh;
mod motion;
mod network;
mod numbers;
mod palette;
mod paths;
mod polygons;
mod prim;
mod primvar;
mod root;
mod sampler;
mod scene;
mod shape;
mod skeleton;
mod surfaces;
mod text;
mod track;
mod transform;

use std::{cell::RefCell, fmt::Display, rc::Rc};

pub(crate) use self::gather::gather;
use self::{composition::Composition, files::Files, isolate::isolated, paths::Kind};
use crate::{
    Progress, Sources,
    cook::Cooked,
    error::{Problem, Result},
    limits::{Budget, MAX_DECODED_BYTES, MAX_PLACEMENTS},
    rig::Timeline,
    warnings::Warnings,
};

/// Whether a file of this name is imported as USD.
pub(crate) fn is_usd(name: &str) -> bool {
    matches!(Kind::of(name), Some(Kind::Layer | Kind::Package)) || paths::is_zip(name)
}

/// `name` is that of the first source.
pub(crate) fn cook(name: &str, sources: &Sources, progress: &Progress) -> Result<Cooked> {
    isolated(|| {
        let mut warnings = Warnings::default();
        let files = Rc::new(Files::unpack(sources)?);
        let composition = Composition::open(&files, root::layer(&files, name, &mut warnings)?)?;
        let context = Context {
            files: &files,
            progress,
            timeline: scene::timeline(&composition.stage),
            memory: Budget::new(MAX_DECODED_BYTES, "bytes once decoded"),
            placements: Budget::new(MAX_PLACEMENTS, "nodes and placed meshes"),
            warnings: RefCell::default(),
        };
        let model = scene::cook(&context, &composition.stage);
        // Layers load as the scene is walked, and a fault in one explains whatever else went wrong.
        composition.report(&mut warnings)?;
        let model = model?;
        if model.meshes.is_empty() && model.fixtures.is_empty() {
            warnings.add("the scene has no triangles, so nothing is drawn");
        }
        for warning in context.warnings.take().into_list() {
            warnings.add(warning);
        }
        Ok(Cooked { model, warnings: warnings.into_list() })
    })
}

/// What every part of cooking shares.
struct Context<'a> {
    files: &'a Files,
    progress: &'a Progress,
    timeline: Timeline,
    memory: Budget,
    placements: Budget,
    warnings: RefCell<Warnings>,
}

impl Context<'_> {
    fn warn(&self, warning: impl Into<String>) {
        self.warnings.borrow_mut().add(warning);
    }
}

/// An error of the library's, with its causes.
fn unreadable(error: impl Display) -> Problem {
    Problem::Malformed(format!("its USD cannot be read: {error:#}"))
}

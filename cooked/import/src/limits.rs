//! How much one model may ask for. A few bytes can declare gigabytes, so work is paid for before it is done.

use std::cell::Cell;

use crate::error::{Problem, Result};

/// The most bytes in a model's files together, and again in what its archives unpack to.
pub(crate) const MAX_SOURCE_BYTES: u64 = 1 << 30;
/// The most buffers, layers and images in a model, embedded or not.
pub(crate) const MAX_FILES: u64 = 10_000;
/// The most objects and lists in a model's JSON.
pub(crate) const MAX_JSON_OBJECTS: u64 = 2_000_000;
/// The most bytes of vertices, indices and pixels that cooking one model decodes, temporary copies included.
pub(crate) const MAX_DECODED_BYTES: u64 = 3 << 29;
/// The most nodes and placed meshes together, every instance counted.
pub(crate) const MAX_PLACEMENTS: u64 = 1_000_000;
/// The most levels of brackets in a USD layer, of prims or FBX nodes, and of point instancers within each other.
pub(crate) const MAX_NESTING: u64 = 256;
/// The most lights and cameras that are kept. Each becomes an entity wherever the model is placed.
pub(crate) const MAX_FIXTURES: usize = 1000;
/// The most triangles that a model draws, every instance counted.
pub(crate) const MAX_TRIANGLES: u64 = 100_000_000;
/// The longest that Blender may take to export a `.blend`.
pub(crate) const MAX_BLENDER_SECONDS: u64 = 600;
pub(crate) const MAX_SOUND_SECONDS: u64 = 3600;
pub(crate) const MAX_FONT_BYTES: u64 = 64 << 20;

/// What is left under one limit.
pub(crate) struct Budget {
    limit: u64,
    unit: &'static str,
    left: Cell<u64>,
}

impl Budget {
    pub(crate) fn new(limit: u64, unit: &'static str) -> Self {
        Self { limit, unit, left: Cell::new(limit) }
    }

    pub(crate) fn spend(&self, amount: u64) -> Result<()> {
        let left = self.left.get().checked_sub(amount);
        self.left.set(left.ok_or(Problem::TooLarge { limit: self.limit, unit: self.unit })?);
        Ok(())
    }

    /// Spends the bytes that `count` values of `T` take.
    pub(crate) fn reserve<T>(&self, count: usize) -> Result<()> {
        self.spend((count as u64).saturating_mul(size_of::<T>() as u64))
    }
}

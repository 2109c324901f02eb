//! A progressive path tracer for the CPU.
//!
//! A [`Tracer`] is a scene at one moment, and a [`Film`] collects its light from one viewpoint. What shows is decided
//! by the rules in `weft-format`, which the rasteriser follows too. Exposure, tone mapping and overlays are left to
//! the rasteriser: this crate knows of no GPU.
//!
//! Lines and points are not traced. Glass is a thin sheet, which does not refract. Glowing surfaces light only the
//! paths that happen to meet them, so a small bright one takes many samples.

mod bsdf;
mod film;
mod held;
mod lamps;
mod paint;
mod path;
mod ray;
mod sampler;
mod scene;
mod sky;
#[cfg(test)]
mod tests;
mod texture;
mod tracer;

pub use film::Film;
pub use tracer::Tracer;

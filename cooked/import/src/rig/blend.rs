//! Blend shapes as morphs. A shape with in-betweens is several morphs that one slider drives.

use glam::Vec3;
use weft_format::Morph;

use crate::{
    error::{Problem, Result},
    limits::Budget,
};

/// One morph, by the file's points.
pub(crate) struct Target {
    pub(crate) name: String,
    pub(crate) offsets: Vec<Offset>,
}

pub(crate) struct Offset {
    pub(crate) point: usize,
    pub(crate) position: Vec3,
    pub(crate) normal: Vec3,
}

/// Turns one value into the weights of its morphs. Each morph is full at its own stop, and gone at the next.
pub(crate) struct Slider {
    /// In order, each with its morph. There is one at zero, which has none.
    stops: Vec<(f64, Option<usize>)>,
    morphs: usize,
}

impl Slider {
    /// From the stop of each morph.
    pub(crate) fn new(values: impl Iterator<Item = f64>) -> Self {
        let values: Vec<f64> = values.collect();
        let morphs = values.len();
        let valid = values.into_iter().enumerate().filter(|(_, value)| value.is_normal());
        let mut stops: Vec<_> = valid.map(|(morph, value)| (value, Some(morph))).chain([(0.0, None)]).collect();
        stops.sort_by(|first, second| first.0.total_cmp(&second.0));
        stops.dedup_by_key(|&mut (value, _)| value);
        Self { stops, morphs }
    }

    /// Beyond the outer stops, the last two go on blending. A weight that would not be finite is zero.
    pub(crate) fn weights(&self, value: f64) -> Vec<f32> {
        let mut weights = vec![0.0; self.morphs];
        let passed = self.bends().take_while(|&bend| bend <= value).count();
        if let Some(&[(from, lower), (to, upper)]) = self.stops.get(passed..passed + 2) {
            let along = ((value - from) / (to - from)) as f32;
            for (morph, weight) in [(lower, 1.0 - along), (upper, along)] {
                if let Some(morph) = morph.filter(|_| weight.is_finite()) {
                    weights[morph] = weight;
                }
            }
        }
        weights
    }

    pub(super) fn morphs(&self) -> usize {
        self.morphs
    }

    /// The values at which the weights change course.
    pub(super) fn bends(&self) -> impl Iterator<Item = f64> {
        self.stops[..self.stops.len() - 1].iter().skip(1).map(|&(value, _)| value)
    }
}

/// The morphs of a mesh whose vertices were made from these of the file's points.
pub(crate) fn morphs(targets: &[Target], points: &[usize], memory: &Budget) -> Result<Vec<Morph>> {
    if targets.is_empty() {
        return Ok(Vec::new());
    }
    let mut vertices: Vec<(usize, usize)> = points.iter().copied().zip(0..).collect();
    vertices.sort_unstable();
    targets.iter().map(|target| morph(target, &vertices, memory)).collect()
}

/// `vertices` has each point with a vertex of its own, in order.
fn morph(target: &Target, vertices: &[(usize, usize)], memory: &Budget) -> Result<Morph> {
    memory.reserve::<u8>(size_of::<Morph>() + target.name.len() + target.offsets.len())?;
    let mut morph = Morph { name: target.name.clone(), ..Morph::default() };
    for offset in &target.offsets {
        if !offset.position.is_finite() || !offset.normal.is_finite() {
            return Err(Problem::NotFinite(format!("the blend shape {:?}", target.name)));
        }
        let first = vertices.partition_point(|&(point, _)| point < offset.point);
        for &(_, vertex) in vertices[first..].iter().take_while(|&&(point, _)| point == offset.point) {
            for (values, value) in [(&mut morph.positions, offset.position), (&mut morph.normals, offset.normal)] {
                if value == Vec3::ZERO {
                    continue;
                }
                if values.is_empty() {
                    memory.reserve::<Vec3>(vertices.len())?;
                    values.resize(vertices.len(), Vec3::ZERO);
                }
                values[vertex] = value;
            }
        }
    }
    Ok(morph)
}

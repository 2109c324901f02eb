//! The `BlendShape` prims that a mesh is bound to.

use std::iter;

use glam::DVec3;

use super::{Context, prim::Prim};
use crate::{
    error::Result,
    rig::{Offset, Slider, Target},
};

pub(super) struct BlendShape {
    /// As the mesh and its animation call it.
    pub(super) name: String,
    pub(super) prim: Prim,
    /// Each one's name, and the weight at which it is reached.
    inbetweens: Vec<(String, f64)>,
}

impl BlendShape {
    pub(super) fn all(context: &Context, mesh: &Prim) -> Result<Vec<Self>> {
        let (names, paths) = (mesh.texts("skel:blendShapes")?, mesh.targets("skel:blendShapeTargets")?);
        if names.len() != paths.len() {
            let path = mesh.path();
            context.warn(format!("the blend shapes of {path} are left out, because their names and targets disagree"));
            return Ok(Vec::new());
        }
        context.placements.spend(names.len() as u64)?;
        names.into_iter().zip(paths).map(|(name, path)| Self::read(name, mesh.at(&path)?)).collect()
    }

    pub(super) fn slider(&self) -> Slider {
        Slider::new(iter::once(1.0).chain(self.inbetweens.iter().map(|&(_, weight)| weight)))
    }

    /// The shape itself, and then its in-betweens.
    pub(super) fn targets(&self, context: &Context, points: usize) -> Result<Vec<Target>> {
        let mut indices = self.prim.indices("pointIndices")?;
        if indices.is_empty() {
            indices.extend(0..points);
        }
        let offsets = self.offsets(context, &indices, "offsets", "normalOffsets")?;
        let mut targets = vec![Target { name: self.name.clone(), offsets }];
        for (name, _) in &self.inbetweens {
            let attribute = format!("inbetweens:{name}");
            let offsets = self.offsets(context, &indices, &attribute, &format!("{attribute}:normalOffsets"))?;
            targets.push(Target { name: format!("{} {name}", self.name), offsets });
        }
        Ok(targets)
    }

    fn read(name: String, prim: Prim) -> Result<Self> {
        let mut inbetweens = Vec::new();
        for attribute in prim.properties() {
            if let Some(name) = attribute.strip_prefix("inbetweens:").filter(|name| !name.contains(':'))
                && let Some(weight) = prim.property_number(attribute, "weight")?
            {
                inbetweens.push((name.to_owned(), weight));
            }
        }
        Ok(Self { name, prim, inbetweens })
    }

    fn offsets(&self, context: &Context, points: &[usize], positions: &str, normals: &str) -> Result<Vec<Offset>> {
        let (positions, normals) = (self.prim.list::<3>(positions)?, self.prim.list::<3>(normals)?);
        context.memory.reserve::<Offset>(points.len().max(positions.len()).max(normals.len()))?;
        if positions.len() != points.len() {
            // A shape that moves nothing is often written without arrays.
            if !positions.is_empty() || self.prim.schema() != "BlendShape" {
                let path = self.prim.path();
                context.warn(format!("the blend shape {path} is left out, because its offsets and points disagree"));
            }
            return Ok(Vec::new());
        }
        let vector = |list: &[[f64; 3]], index: usize| list.get(index).copied().map_or(DVec3::ZERO, DVec3::from);
        let offset = |(index, &point): (usize, &usize)| Offset {
            point,
            position: vector(&positions, index).as_vec3(),
            normal: vector(&normals, index).as_vec3(),
        };
        Ok(points.iter().enumerate().map(offset).collect())
    }
}

//! Rapier's shapes, from what an entity draws or its `Collider` says.

mod simple;
mod soup;

use std::collections::HashMap;

use glam::{DVec3, Vec3};
use rapier3d::geometry::SharedShape;
use weft_format::{
    AssetId, Loaded,
    schema::{ColliderKind, Shape},
};

pub(crate) use self::soup::{MAX_TRIANGLES, Soup};
use crate::{space::Stretch, warnings::Flaw};

/// Half of what a flat shape is thickened to, in metres.
pub(crate) const THINNEST: f32 = 5e-4;

/// A shape in its entity's space.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Form {
    /// With its size and its centre.
    Simple(Shape, DVec3, DVec3),
    Model(ModelForm),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct ModelForm {
    pub(crate) asset: AssetId,
    /// `None` is the whole model.
    pub(crate) node: Option<usize>,
    pub(crate) kind: ColliderKind,
}

/// A form at its size in the world.
#[derive(Clone)]
pub(crate) struct Solid {
    pub(crate) shape: SharedShape,
    /// From the entity's origin to the shape's.
    pub(crate) offset: Vec3,
}

impl Form {
    /// `None` for a model that has no triangles.
    pub(crate) fn solid(self, loaded: &Loaded, stretch: Stretch) -> Result<Option<Solid>, Flaw> {
        match self {
            Self::Simple(shape, size, center) => simple::solid(shape, size, center, stretch).map(Some),
            Self::Model(form) => {
                let solid = |soup: Soup| match form.kind {
                    ColliderKind::Mesh => soup.mesh(),
                    ColliderKind::Hull | ColliderKind::Box | ColliderKind::None => soup.hull(),
                };
                Soup::of_model(loaded, form, stretch).map(solid).transpose()
            }
        }
    }
}

/// The last solid that was made of each model, so that its instances share one.
#[derive(Default)]
pub(crate) struct Solids(HashMap<ModelForm, (Stretch, Result<Option<Solid>, Flaw>)>);

impl Solids {
    pub(crate) fn get(&mut self, loaded: &Loaded, form: Form, stretch: Stretch) -> Result<Option<Solid>, Flaw> {
        let Form::Model(model) = form else { return form.solid(loaded, stretch) };
        if let Some((_, solid)) = self.0.get(&model).filter(|(made_for, _)| made_for.is_same(stretch)) {
            return solid.clone();
        }
        let solid = form.solid(loaded, stretch);
        self.0.insert(model, (stretch, solid.clone()));
        solid
    }

    pub(crate) fn forget(&mut self, assets: &[AssetId]) {
        self.0.retain(|form, _| !assets.contains(&form.asset));
    }
}

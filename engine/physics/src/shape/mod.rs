//! Rapier's shapes, from what an entity draws or its `Collider` says.

mod simple;
mod soup;

use std::collections::HashMap;

use glam::{DVec3, Vec3};
use rapier3d::geometry::SharedShape;
use serde::{Deserialize, Serialize};
use weft_format::{
    AssetId, Loaded,
    schema::{ColliderKind, Shape},
};

pub(crate) use self::soup::{MAX_TRIANGLES, Soup};
use crate::{space::Stretch, warnings::Flaw};

/// Half of what a flat shape is thickened to, in metres.
pub(crate) const THINNEST: f32 = 5e-4;

/// A shape in its entity's space.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Form {
    /// With its size and its centre.
    Simple(Shape, DVec3, DVec3),
    Model(ModelForm),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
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
pub(crate) struct Solids(pub(crate) HashMap<ModelForm, Made>);

/// With the stretch that it was made for.
pub(crate) type Made = (Stretch, Result<Option<Solid>, Flaw>);

impl Solids {
    pub(crate) fn get(&mut self, loaded: &Loaded, form: Form, stretch: Stretch) -> Made {
        let Form::Model(model) = form else { return (stretch, form.solid(loaded, stretch)) };
        if let Some(made) = self.0.get(&model).filter(|(made_for, _)| made_for.is_same(stretch)) {
            return made.clone();
        }
        self.0.entry(model).insert_entry((stretch, form.solid(loaded, stretch))).get().clone()
    }

    pub(crate) fn forget(&mut self, assets: &[AssetId]) {
        self.0.retain(|form, _| !assets.contains(&form.asset));
    }
}

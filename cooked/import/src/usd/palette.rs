//! The model's materials, each cooked when something first draws with it.

use std::collections::HashMap;

use openusd::sdf::Path;
use weft_format::{Alpha, Material, Model};

use super::{Context, binding, images::Images, material::Look, prim::Prim, primvar::Names};
use crate::error::Result;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct LookId(usize);

#[derive(Default)]
pub(super) struct Palette {
    looks: Vec<Look>,
    looks_by_path: HashMap<Option<Path>, LookId>,
    /// Each reference to a model brings copies of its materials. Floats do not hash, so their text stands in.
    looks_by_text: HashMap<String, LookId>,
    materials: Vec<Material>,
    /// By look, and whether the mesh is double-sided and translucent.
    finished: HashMap<(LookId, bool, bool), usize>,
    images: Images,
}

impl Palette {
    /// Of the material that `prim` is bound to.
    pub(super) fn look(&mut self, context: &Context, prim: &Prim) -> Result<LookId> {
        let material = binding::material(prim)?;
        let path = material.as_ref().map(Prim::shared_path).transpose()?;
        if let Some(&id) = self.looks_by_path.get(&path) {
            return Ok(id);
        }
        let look = match material {
            Some(material) => Look::read(context, &mut self.images, &material)?,
            None => Look::plain(),
        };
        let id = *self.looks_by_text.entry(format!("{look:?}")).or_insert_with(|| {
            self.looks.push(look);
            LookId(self.looks.len() - 1)
        });
        self.looks_by_path.insert(path, id);
        Ok(id)
    }

    pub(super) fn primvars(&self, look: LookId) -> &Names {
        &self.looks[look.0].primvars
    }

    /// The model's index for a look on a mesh with these vertex colours.
    pub(super) fn material(&mut self, look: LookId, double_sided: bool, colors: &[[f32; 4]]) -> usize {
        let is_translucent = colors.iter().any(|&[.., opacity]| opacity < 1.0);
        *self.finished.entry((look, double_sided, is_translucent)).or_insert_with(|| {
            let material = self.looks[look.0].material.clone();
            let alpha = if is_translucent && material.alpha == Alpha::Opaque { Alpha::Blend } else { material.alpha };
            self.materials.push(Material { alpha, double_sided, ..material });
            self.materials.len() - 1
        })
    }

    /// With materials and images alone.
    pub(super) fn into_model(self) -> Model {
        Model { materials: self.materials, images: self.images.packed, ..Model::default() }
    }
}

//! The materials that a model's meshes use.

use std::collections::BTreeSet;

use weft_format::{Map, Material, Mesh, Model};

use super::{
    ROOT,
    network::{is_shown, material_prim},
    statements::define,
    textures::file_name,
};
use crate::syntax::Printer;

/// The child of the default prim that holds the materials.
pub(super) const SCOPE: &str = "Materials";

/// A material as a mesh uses it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Look {
    index: Option<usize>,
    /// A preview surface cannot multiply two inputs, so vertex colours give way to a colour texture.
    has_vertex_colors: bool,
}

impl Look {
    pub(super) fn of(model: &Model, mesh: &Mesh) -> Self {
        let has_color_texture = mesh.material.is_some_and(|index| model.materials[index].texture(Map::Color).is_some());
        Self { index: mesh.material, has_vertex_colors: !mesh.colors.is_empty() && !has_color_texture }
    }

    pub(super) fn material(self, model: &Model) -> Material {
        let mut material = self.index.map_or_else(Material::default, |index| model.materials[index].clone());
        let is_unlit = material.unlit;
        for map in Map::ALL.into_iter().filter(|&map| !is_shown(map, is_unlit)) {
            material.textures[map as usize] = None;
        }
        material
    }

    pub(super) fn images(self, model: &Model) -> impl Iterator<Item = usize> + use<> {
        self.material(model).textures.into_iter().flatten().map(|texture| texture.image)
    }

    pub(super) fn path(self) -> String {
        format!("/{ROOT}/{SCOPE}/{}", self.name())
    }

    pub(super) fn name(self) -> String {
        let name = self.index.map_or_else(|| "Default".to_owned(), |index| format!("Material{index}"));
        if self.has_vertex_colors { name + "_VertexColors" } else { name }
    }
}

/// Prints into the open block.
pub(super) fn print(printer: &mut Printer, model: &Model, looks: &BTreeSet<Look>, folder: &str) {
    if looks.is_empty() {
        return;
    }
    let (depth, file) = (printer.depth(), |image| format!("./{folder}/{}", file_name(image)));
    printer.open_prim(&define("Scope", SCOPE, Vec::new()));
    for &look in looks {
        printer.open_prim(&material_prim(&look.path(), &look.material(model), look.has_vertex_colors, &file));
        printer.close_to(depth + 1);
    }
    printer.close_to(depth);
}

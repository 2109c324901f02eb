//! `Mesh` prims. One that is drawn many times is written once, in a class, and referenced.

use std::iter;

use glam::{Vec3, Vec4};
use weft_format::{Mesh, Model};

use super::{
    materials::{Look, is_translucent},
    statements::{Float, Floats, array, define, set, text, uniform},
};
use crate::syntax::{ListOp, Metadatum, Prim, Printer, Property, Specifier, Value};

/// The root prim that holds shared meshes.
const SHARED: &str = "Meshes";

const UNTINTED: &[[f32; 4]] = &[[1.0; 4]];

pub(super) struct Meshes<'a> {
    model: &'a Model,
    /// How often each is drawn: never, if it has no triangles.
    uses: Vec<usize>,
}

impl<'a> Meshes<'a> {
    pub(super) fn of(model: &'a Model) -> Self {
        let mut uses = vec![0; model.meshes.len()];
        for &index in model.nodes.iter().flat_map(|node| &node.meshes) {
            uses[index] += usize::from(!model.meshes[index].indices.is_empty());
        }
        Self { model, uses }
    }

    pub(super) fn is_drawn(&self, index: usize) -> bool {
        self.uses[index] > 0
    }

    pub(super) fn drawn(&self) -> impl Iterator<Item = &Mesh> {
        (0..self.uses.len()).filter(|&index| self.is_drawn(index)).map(|index| &self.model.meshes[index])
    }

    /// One use of a mesh. It binds the material itself, since a target outside a referenced prim may not be followed.
    pub(super) fn prim(&self, index: usize, name: &str) -> Prim {
        let mut prim = define("Mesh", name, Vec::new());
        let schemas = Value::List(vec![text("MaterialBindingAPI")]);
        prim.metadata.push(Metadatum::new(ListOp::Prepend, "apiSchemas", schemas));
        if self.is_shared(index) {
            let shared = Value::Path(format!("/{SHARED}/{}", shared_name(index)));
            prim.metadata.push(Metadatum::new(ListOp::Prepend, "references", shared));
        } else {
            prim.properties = self.properties(index);
        }
        let look = Look::of(self.model, &self.model.meshes[index]);
        prim.properties.push(set("rel", "material:binding", Value::Path(look.path())));
        prim
    }

    pub(super) fn print_shared(&self, printer: &mut Printer) {
        let shared: Vec<usize> = (0..self.uses.len()).filter(|&index| self.is_shared(index)).collect();
        if shared.is_empty() {
            return;
        }
        printer.open_prim(&Prim { specifier: Specifier::Class, name: SHARED.to_owned(), ..Prim::default() });
        let depth = printer.depth();
        for index in shared {
            printer.open_prim(&define("Mesh", &shared_name(index), self.properties(index)));
            printer.close_to(depth);
        }
        printer.close_to(depth - 1);
    }

    fn is_shared(&self, index: usize) -> bool {
        self.uses[index] > 1
    }

    fn properties(&self, index: usize) -> Vec<Property> {
        let mesh = &self.model.meshes[index];
        let material = Look::of(self.model, mesh).material(self.model);
        let least = mesh.positions.iter().copied().fold(Vec3::INFINITY, Vec3::min);
        let greatest = mesh.positions.iter().copied().fold(Vec3::NEG_INFINITY, Vec3::max);
        let mut properties = vec![
            uniform("token", "subdivisionScheme", text("none")),
            uniform("bool", "doubleSided", Value::Word(material.double_sided.to_string().into())),
            set("float3[]", "extent", vectors(&[least, greatest])),
            set("int[]", "faceVertexCounts", array(iter::repeat_n(3, mesh.indices.len() / 3))),
            set("int[]", "faceVertexIndices", array(&mesh.indices)),
            set("point3f[]", "points", vectors(&mesh.positions)),
            primvar("normal3f[]", "normals", "vertex", vectors(&mesh.normals)),
        ];
        if !mesh.uvs.is_empty() {
            // USD's images start at the bottom.
            let flipped = mesh.uvs.iter().map(|&[across, down]| Floats([across, 1.0 - down]));
            properties.push(primvar("texCoord2f[]", "primvars:st", "vertex", array(flipped)));
        }

        let (interpolation, tints) =
            if mesh.colors.is_empty() { ("constant", UNTINTED) } else { ("vertex", mesh.colors.as_slice()) };
        let colors = || tints.iter().map(|&tint| Vec4::from_array(tint) * Vec4::from_array(material.color));
        let rgb = array(colors().map(|color| Floats(color.truncate().to_array())));
        properties.push(primvar("color3f[]", "primvars:displayColor", interpolation, rgb));
        if is_translucent(&material) {
            let alpha = array(colors().map(|color| Float(color.w)));
            properties.push(primvar("float[]", "primvars:displayOpacity", interpolation, alpha));
        }
        properties
    }
}

fn shared_name(index: usize) -> String {
    format!("Mesh{index}")
}

fn vectors(vectors: &[Vec3]) -> Value {
    array(vectors.iter().map(|vector| Floats(vector.to_array())))
}

fn primvar(kind: &'static str, name: &'static str, interpolation: &'static str, values: Value) -> Property {
    let metadata = vec![Metadatum::new(ListOp::Set, "interpolation", text(interpolation))];
    Property { metadata, ..set(kind, name, values) }
}

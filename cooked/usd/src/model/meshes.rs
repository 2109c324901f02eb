//! `Mesh` prims, as they are at rest. Each is written once, in a class, and referenced.

use std::{collections::HashMap, iter};

use glam::{DAffine3, Vec3, Vec4};
use weft_format::{AssetId, Collision, Drawable, Loaded, Mesh, Model, Surface, Topology, schema::MeshAsset};

use super::{
    materials::Look,
    network::is_translucent,
    statements::{Float, Floats, array, define, set, text, uniform},
};
use crate::syntax::{ListOp, Metadatum, Prim, Printer, Property, Specifier, Value};

/// The id that the model is loaded under.
pub(super) const ASSET: AssetId = AssetId([0; _]);

/// The root prim that holds the meshes.
const SHARED: &str = "Meshes";

const UNTINTED: &[[f32; 4]] = &[[1.0; 4]];

pub(super) struct Meshes<'a> {
    model: &'a Model,
    /// One for each way that a mesh is bent.
    distinct: Vec<Surface<'a>>,
    /// By node.
    uses: Vec<Vec<Use>>,
}

/// A mesh, as a node draws it.
#[derive(Clone, Copy)]
pub(super) struct Use {
    /// A position among the distinct meshes.
    index: usize,
    pub(super) look: Look,
    /// Whether a skin places it, so that it is in the model's space and not the node's.
    pub(super) is_skinned: bool,
}

impl<'a> Meshes<'a> {
    /// Lines and points are left out.
    pub(super) fn of(model: &'a Model, loaded: &'a Loaded) -> Self {
        let whole = MeshAsset { asset: Some(ASSET), ..MeshAsset::default() };
        let whole = Drawable { world: DAffine3::IDENTITY, model: Some(whole), ..Drawable::default() };
        let (mut surfaces, mut positions) = (whole.surfaces(loaded).into_iter(), HashMap::new());
        let mut meshes = Self { model, distinct: Vec::new(), uses: vec![Vec::new(); model.nodes.len()] };
        // The surfaces come node by node.
        for (node, uses) in model.nodes.iter().zip(&mut meshes.uses).filter(|it| it.0.collision != Collision::Only) {
            let has_faces = |it: &Surface<'_>| it.mesh.topology == Topology::Triangles && !it.mesh.indices.is_empty();
            for surface in surfaces.by_ref().take(node.meshes.len()).filter(has_faces) {
                let (look, bend) = (Look::of(model, surface.mesh), surface.deformation.as_ref());
                let is_skinned = bend.is_some_and(|bend| !bend.joints.is_empty());
                let weights = bend.map(|bend| Vec::from_iter(bend.weights.iter().map(|weight| weight.to_bits())));
                let index =
                    *positions.entry((surface.key, node.skin.filter(|_| is_skinned), weights)).or_insert_with(|| {
                        meshes.distinct.push(surface);
                        meshes.distinct.len() - 1
                    });
                uses.push(Use { index, look, is_skinned });
            }
        }
        meshes
    }

    pub(super) fn of_node(&self, node: usize) -> &[Use] {
        &self.uses[node]
    }

    pub(super) fn looks(&self) -> impl Iterator<Item = Look> {
        self.uses.iter().flatten().map(|used| used.look)
    }

    pub(super) fn print(&self, printer: &mut Printer) {
        if self.distinct.is_empty() {
            return;
        }
        printer.open_prim(&Prim { specifier: Specifier::Class, name: SHARED.to_owned(), ..Prim::default() });
        for (index, surface) in self.distinct.iter().enumerate() {
            printer.open_prim(&define("Mesh", &shared_name(index), self.properties(&surface.posed())));
            printer.close_to(1);
        }
        printer.close_to(0);
    }

    fn properties(&self, mesh: &Mesh) -> Vec<Property> {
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
        let sets = [("primvars:st", &mesh.uvs), ("primvars:st1", &mesh.second_uvs)];
        for (name, uvs) in sets.into_iter().filter(|(_, uvs)| !uvs.is_empty()) {
            // USD's images start at the bottom.
            let flipped = uvs.iter().map(|&[across, down]| Floats([across, 1.0 - down]));
            properties.push(primvar("texCoord2f[]", name, "vertex", array(flipped)));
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

impl Use {
    /// It binds the material itself, since a target outside a referenced prim is not followed.
    pub(super) fn prim(self, name: &str, material: String) -> Prim {
        let metadata = vec![
            Metadatum::new(ListOp::Prepend, "apiSchemas", Value::List(vec![text("MaterialBindingAPI")])),
            Metadatum::new(
                ListOp::Prepend,
                "references",
                Value::Path(format!("/{SHARED}/{}", shared_name(self.index))),
            ),
        ];
        Prim { metadata, ..define("Mesh", name, vec![set("rel", "material:binding", Value::Path(material))]) }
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

//! The tree of nodes, and the meshes that each one places.

use std::collections::{HashMap, hash_map::Entry};

use glam::DAffine3;
use ufbx::{ElementType, InheritMode};
use weft_format::{Mesh, Model, ModelNode};

use super::{
    Input,
    material::Palette,
    mesh::{self, affine},
};
use crate::{
    error::{Problem, Result},
    limits::{Budget, MAX_PLACEMENTS, MAX_TRIANGLES},
    warnings::Warnings,
};

pub(super) fn cook(scene: &ufbx::Scene, input: &Input, warnings: &mut Warnings) -> Result<Model> {
    let mut builder = Builder {
        input,
        warnings,
        placements: Budget::new(MAX_PLACEMENTS, "nodes and placed meshes"),
        triangles: Budget::new(MAX_TRIANGLES, "drawn triangles"),
        nodes: Vec::new(),
        meshes: Vec::new(),
        cooked_nodes: HashMap::new(),
        cooked_parts: HashMap::new(),
        palette: Palette::default(),
    };
    // ufbx lists parents first.
    for node in &scene.nodes {
        builder.add(node)?;
    }
    let Builder { nodes, meshes, palette, .. } = builder;
    Ok(Model { nodes, meshes, materials: palette.materials, images: palette.images.cooked, ..Model::default() })
}

/// Instances of one mesh may each have materials of their own.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Part {
    mesh: u32,
    slot: usize,
    material: Option<usize>,
}

struct Builder<'a> {
    input: &'a Input<'a>,
    warnings: &'a mut Warnings,
    placements: Budget,
    triangles: Budget,
    nodes: Vec<ModelNode>,
    meshes: Vec<Mesh>,
    /// From the file's ids to the model's indices.
    cooked_nodes: HashMap<u32, usize>,
    cooked_parts: HashMap<Part, Option<usize>>,
    palette: Palette,
}

impl Builder<'_> {
    fn add(&mut self, node: &ufbx::Node) -> Result<()> {
        let Some(above) = node.parent.as_deref() else { return Ok(()) };
        let parent = self.cooked_nodes.get(&above.element.typed_id).copied();
        let is_parent_left_out = parent.is_none() && !above.is_root;
        if is_parent_left_out || is_coarser_level(node, above) {
            return Ok(());
        }
        let name = node.element.name.to_string();
        let meshes = self.place(node)?;
        let index = self.push(ModelNode { name: name.clone(), parent, transform: transform(node, above), meshes })?;
        self.cooked_nodes.insert(node.element.typed_id, index);
        // A geometric transform moves the node's meshes, but not its children.
        if node.has_geometry_transform && !self.nodes[index].meshes.is_empty() {
            let meshes = std::mem::take(&mut self.nodes[index].meshes);
            let transform = affine(&node.geometry_to_node);
            self.push(ModelNode { name: format!("{name} geometry"), parent: Some(index), transform, meshes })?;
        }
        Ok(())
    }

    fn push(&mut self, node: ModelNode) -> Result<usize> {
        if !node.transform.is_finite() {
            return Err(Problem::NotFinite(format!("the node {:?}", node.name)));
        }
        self.placements.spend(1 + node.meshes.len() as u64)?;
        self.nodes.push(node);
        Ok(self.nodes.len() - 1)
    }

    fn place(&mut self, node: &ufbx::Node) -> Result<Vec<usize>> {
        let mut placed = Vec::new();
        let Some(source) = node.mesh.as_deref() else { return Ok(placed) };
        if !node.visible {
            self.warnings.add(format!("the hidden mesh {:?} is left out", node.element.name));
            return Ok(placed);
        }
        for (slot, faces) in source.material_parts.iter().enumerate().filter(|(_, faces)| faces.num_triangles > 0) {
            self.triangles.spend(faces.num_triangles as u64)?;
            let material = match node.materials.get(slot) {
                Some(material) => Some(self.palette.material(self.input, material, self.warnings)?),
                None => None,
            };
            let part = Part { mesh: source.element.typed_id, slot, material };
            if let Entry::Vacant(entry) = self.cooked_parts.entry(part) {
                let cooked = mesh::cook(source, faces, &node.element.name, &self.input.memory)?;
                let index = (!cooked.indices.is_empty()).then_some(self.meshes.len());
                self.meshes.extend(index.map(|_| Mesh { material, ..cooked }));
                entry.insert(index);
            }
            placed.extend(self.cooked_parts.get(&part).copied().flatten());
        }
        Ok(placed)
    }
}

fn transform(node: &ufbx::Node, parent: &ufbx::Node) -> DAffine3 {
    // The root holds the change of units and axes, and is not one of the model's nodes.
    if parent.is_root {
        return affine(&node.node_to_world);
    }
    // FBX has ways to inherit scale that are not a product of matrices.
    let derived = (node.inherit_mode != InheritMode::Normal)
        .then(|| affine(&parent.node_to_world).inverse() * affine(&node.node_to_world));
    derived.filter(|matrix| matrix.is_finite()).unwrap_or_else(|| affine(&node.node_to_parent))
}

fn is_coarser_level(node: &ufbx::Node, parent: &ufbx::Node) -> bool {
    parent.attrib_type == ElementType::LodGroup
        && parent.children.first().is_some_and(|first| first.element.typed_id != node.element.typed_id)
}

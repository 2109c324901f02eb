//! The tree of nodes, and the meshes that each one places.

use std::collections::{HashMap, hash_map::Entry};

use ufbx::ElementType;
use weft_format::{Joint, Mesh, Model, ModelNode, Skin};

use super::{
    Input,
    clip::{self, Cast},
    deform::{self, Deformers},
    material::Palette,
    math::affine,
    mesh::Geometry,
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
        places: HashMap::new(),
        drawn: Vec::new(),
        cooked_parts: HashMap::new(),
        palette: Palette::default(),
    };
    let steps = (scene.nodes.len() + scene.anim_stacks.len()) as f32;
    // ufbx lists parents first.
    for (step, node) in scene.nodes.iter().enumerate() {
        input.progress.advance(step as f32 / steps)?;
        builder.add(node)?;
    }
    let skins = builder.bind()?;
    let Builder { nodes, meshes, places, drawn, palette, .. } = builder;
    let (cast, mut clips) = (Cast { nodes: &nodes, places: &places, drawn: &drawn }, Vec::new());
    for (step, stack) in (scene.nodes.len()..).zip(&scene.anim_stacks) {
        input.progress.advance(step as f32 / steps)?;
        clips.extend(clip::cook(scene, stack, &cast, &input.memory)?);
    }
    let (materials, images) = (palette.materials, palette.images.cooked);
    Ok(Model { nodes, meshes, materials, images, skins, clips, ..Model::default() })
}

/// Instances of one mesh may each have materials and a geometric transform of their own.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Part {
    mesh: u32,
    slot: usize,
    material: Option<usize>,
    matrix_bits: [u64; 12],
}

struct Builder<'a> {
    input: &'a Input<'a>,
    warnings: &'a mut Warnings,
    placements: Budget,
    triangles: Budget,
    nodes: Vec<ModelNode>,
    meshes: Vec<Mesh>,
    /// From the file's ids to the model's indices.
    places: HashMap<u32, usize>,
    /// The nodes that draw, with their meshes.
    drawn: Vec<(usize, &'a ufbx::Mesh)>,
    cooked_parts: HashMap<Part, Option<usize>>,
    palette: Palette,
}

impl<'a> Builder<'a> {
    fn add(&mut self, node: &'a ufbx::Node) -> Result<()> {
        let Some(above) = node.parent.as_deref() else { return Ok(()) };
        let parent = self.places.get(&above.element.typed_id).copied();
        let is_parent_left_out = parent.is_none() && !above.is_root;
        if is_parent_left_out || is_coarser_level(node, above) || is_bare_fixture(node) {
            return Ok(());
        }
        // ufbx adds such a node where children must not inherit a scale, and moves the mesh onto it.
        let (name, is_visible) = if node.is_scale_helper {
            (format!("{} scale", above.element.name), above.visible)
        } else {
            (node.element.name.to_string(), node.visible)
        };
        let mut cooked = ModelNode { name, parent, transform: affine(&node.node_to_parent), ..ModelNode::default() };
        if !cooked.transform.is_finite() {
            return Err(Problem::NotFinite(format!("the node {:?}", cooked.name)));
        }
        match node.mesh.as_deref() {
            Some(_) if !is_visible => self.warnings.add(format!("the hidden mesh {:?} is left out", cooked.name)),
            Some(source) => cooked.meshes = self.place(node, source)?,
            None => {}
        }
        if let Some(source) = node.mesh.as_deref().filter(|_| !cooked.meshes.is_empty()) {
            for channel in deform::channels(source) {
                self.placements.spend(1 + channel.keyframes.len() as u64)?;
                cooked.weights.extend(deform::slider(channel).weights(channel.weight));
            }
            self.drawn.push((self.nodes.len(), source));
        }
        self.placements.spend(1 + cooked.meshes.len() as u64)?;
        self.places.insert(node.element.typed_id, self.nodes.len());
        self.nodes.push(cooked);
        Ok(())
    }

    fn place(&mut self, node: &ufbx::Node, source: &ufbx::Mesh) -> Result<Vec<usize>> {
        let (memory, matrix) = (&self.input.memory, affine(&node.geometry_to_node));
        let matrix_bits = matrix.to_cols_array().map(f64::to_bits);
        let second_uvs = source.uv_sets.get(1).map(|set| &*set.name);
        let (mut placed, mut geometry) = (Vec::new(), None);
        for (slot, faces) in source.material_parts.iter().enumerate().filter(|(_, faces)| faces.num_triangles > 0) {
            self.input.progress.check()?;
            self.triangles.spend(faces.num_triangles as u64)?;
            let material = match node.materials.get(slot) {
                Some(material) => Some(self.palette.material(self.input, material, second_uvs, self.warnings)?),
                None => None,
            };
            let part = Part { mesh: source.element.typed_id, slot, material, matrix_bits };
            if let Entry::Vacant(entry) = self.cooked_parts.entry(part) {
                let geometry: &Geometry = match &mut geometry {
                    Some(geometry) => geometry,
                    unread => {
                        let deformers = Deformers::read(source, matrix.matrix3, memory)?;
                        unread.insert(Geometry { source, name: &node.element.name, matrix, deformers })
                    }
                };
                let cooked = geometry.cook(faces, memory)?;
                let index = (!cooked.indices.is_empty()).then_some(self.meshes.len());
                self.meshes.extend(index.map(|_| Mesh { material, ..cooked }));
                entry.insert(index);
            }
            placed.extend(self.cooked_parts.get(&part).copied().flatten());
        }
        Ok(placed)
    }

    /// Gives the nodes their skins, now that every joint has its place.
    fn bind(&mut self) -> Result<Vec<Skin>> {
        let needs: Vec<usize> = self.meshes.iter().map(Mesh::joints_needed).collect();
        let mut skins = Vec::new();
        for &(index, source) in &self.drawn {
            let needed = self.nodes[index].meshes.iter().map(|&mesh| needs[mesh]).max().unwrap_or(0);
            let place = |bone: &ufbx::Node| self.places.get(&bone.element.typed_id).copied();
            if let Some(skin) = deform::skin(source, index, needed, place)? {
                self.input.memory.reserve::<Joint>(skin.joints.len())?;
                self.nodes[index].skin = Some(skins.len());
                skins.push(skin);
            }
        }
        Ok(skins)
    }
}

fn is_coarser_level(node: &ufbx::Node, parent: &ufbx::Node) -> bool {
    parent.attrib_type == ElementType::LodGroup
        && parent.children.first().is_some_and(|first| first.element.typed_id != node.element.typed_id)
}

/// Lights and cameras are not imported, so their nodes would be empty.
fn is_bare_fixture(node: &ufbx::Node) -> bool {
    matches!(node.attrib_type, ElementType::Camera | ElementType::Light) && node.children.is_empty()
}

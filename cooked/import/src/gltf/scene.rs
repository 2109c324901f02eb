//! Places the scene's nodes in a model, cooking each mesh and skin once.

use std::{
    collections::{HashMap, HashSet},
    ops::Range,
};

use glam::{DVec3, DVec4};
use weft_format::{Mesh, Model, ModelNode};

use super::{
    Input,
    accessor::Accessor,
    clip::{self, Placement},
    fixture,
    hierarchy::{Hierarchy, compose, local_transform},
    json::{Document, Instancing, Node},
    materials::{Palette, UvSets},
    primitive, skin,
};
use crate::{
    error::{Problem, Result, lookup},
    limits::{Budget, MAX_PLACEMENTS, MAX_TRIANGLES},
    warnings::Warnings,
};

pub(super) fn cook(input: &Input, warnings: &mut Warnings) -> Result<Model> {
    let hierarchy = Hierarchy::new(input.document)?;
    let mut builder = Builder {
        input,
        hierarchy: &hierarchy,
        warnings,
        placements: Budget::new(MAX_PLACEMENTS, "nodes and placed meshes"),
        triangles: Budget::new(MAX_TRIANGLES, "drawn triangles"),
        model: Model::default(),
        palette: Palette::default(),
        placed: vec![None; input.document.nodes.len()],
        shapes: HashMap::new(),
        rigs: HashMap::new(),
    };
    let (shown, animated) = (hierarchy.shown()?, animated(input.document));
    for &index in &shown {
        if animated.contains(&index) || !only_holds_fixture(&input.document.nodes[index]) {
            builder.place(index)?;
        }
    }
    builder.place_joints()?;
    let Builder { mut model, palette, placed, .. } = builder;
    (model.materials, model.images) = (palette.materials, palette.images);
    model.clips = clip::cook(input, &placed)?;
    model.fixtures = fixture::cook(input, &hierarchy, &shown, &model, warnings)?;
    Ok(model)
}

struct Builder<'a> {
    input: &'a Input<'a>,
    hierarchy: &'a Hierarchy<'a>,
    warnings: &'a mut Warnings,
    placements: Budget,
    triangles: Budget,
    model: Model,
    palette: Palette,
    /// By the file's index.
    placed: Vec<Option<Placement>>,
    /// By the file's index, and whether a skin mirrors it.
    shapes: HashMap<(usize, bool), Shape>,
    /// By the file's index.
    rigs: HashMap<usize, Rig>,
}

/// One of the file's meshes: a mesh of the model for each primitive.
#[derive(Clone)]
struct Shape {
    meshes: Range<usize>,
    morphs: usize,
    joints_needed: usize,
}

/// One of the file's skins.
#[derive(Clone, Copy)]
struct Rig {
    skin: usize,
    mirrors: bool,
}

impl Builder<'_> {
    fn place(&mut self, index: usize) -> Result<()> {
        self.input.progress.check()?;
        let json = &self.input.document.nodes[index];
        let Some(mesh) = json.mesh else { return self.place_bare(index).map(drop) };
        let (drawing, morphs) = self.drawing(index, mesh)?;
        let mut bare = self.bare(index);
        if bare.name.is_empty() {
            bare.name = self.input.document.meshes[mesh].name.clone().unwrap_or_default();
        }

        let node = self.model.nodes.len();
        let first_drawing = match &json.extensions.instancing {
            Some(instancing) if drawing.skin.is_none() && !drawing.meshes.is_empty() => {
                self.add(bare)?;
                self.add_instances(instancing, &ModelNode { parent: Some(node), ..drawing })?;
                node + 1
            }
            instancing => {
                if instancing.is_some() && drawing.skin.is_some() {
                    self.warnings.add(format!("node {index} is drawn once, because joints place all its instances"));
                }
                self.add(ModelNode { name: bare.name, parent: bare.parent, transform: bare.transform, ..drawing })?
            }
        };
        self.placed[index] = Some(Placement { node, drawing: first_drawing..self.model.nodes.len(), morphs });
        Ok(())
    }

    /// Returns the model's index for the node.
    fn place_bare(&mut self, index: usize) -> Result<usize> {
        let node = self.add(self.bare(index))?;
        self.placed[index] = Some(Placement { node, drawing: 0..0, morphs: 0 });
        Ok(node)
    }

    /// Points the skins at the model's nodes. A joint that is outside the scene is added, with those above it.
    fn place_joints(&mut self) -> Result<()> {
        let mut skins = std::mem::take(&mut self.model.skins);
        for joint in skins.iter_mut().flat_map(|skin| &mut skin.joints) {
            let ancestry = std::iter::successors(Some(joint.node), |&node| self.hierarchy.parent(node));
            let missing: Vec<usize> = ancestry.take_while(|&node| self.placed[node].is_none()).collect();
            let mut node = self.node_of(joint.node).unwrap_or_default();
            for index in missing.into_iter().rev() {
                node = self.place_bare(index)?;
            }
            joint.node = node;
        }
        self.model.skins = skins;
        Ok(())
    }

    fn node_of(&self, index: usize) -> Option<usize> {
        self.placed[index].as_ref().map(|placement| placement.node)
    }

    /// A node's name and place.
    fn bare(&self, index: usize) -> ModelNode {
        let json = &self.input.document.nodes[index];
        ModelNode {
            name: json.name.clone().unwrap_or_default(),
            parent: self.hierarchy.parent(index).and_then(|parent| self.node_of(parent)),
            transform: local_transform(json),
            ..ModelNode::default()
        }
    }

    /// What a node draws, and how many morphs that has.
    fn drawing(&mut self, index: usize, mesh: usize) -> Result<(ModelNode, usize)> {
        let document = self.input.document;
        let json = &document.nodes[index];
        let rig = json.skin.map(|skin| self.rig(skin)).transpose()?;
        let Shape { meshes, morphs, joints_needed } = self.shape(mesh, rig.is_some_and(|rig| rig.mirrors))?;
        let skin = rig.map(|rig| rig.skin).filter(|_| joints_needed > 0);
        if skin.is_some_and(|skin| self.model.skins[skin].joints.len() < joints_needed) {
            return Err(Problem::OutOfRange { kind: "joint", index: joints_needed - 1 });
        }
        let weights = json.weights.as_ref().unwrap_or(&document.meshes[mesh].weights);
        let weights: Vec<f32> = weights.iter().copied().take(morphs).collect();
        if !weights.iter().all(|weight| weight.is_finite()) {
            return Err(Problem::NotFinite(format!("a morph weight of node {index}")));
        }
        Ok((ModelNode { meshes: meshes.collect(), skin, weights, ..ModelNode::default() }, morphs))
    }

    /// They have no names, which makes them parts of their parent when collision is marked.
    fn add_instances(&mut self, instancing: &Instancing, each: &ModelNode) -> Result<()> {
        let input = self.input;
        let open = |name: &str, width: usize| Accessor::attribute(input, &instancing.attributes, name, width..=width);
        let (translations, rotations, scales) = (open("TRANSLATION", 3)?, open("ROTATION", 4)?, open("SCALE", 3)?);
        let count = [&translations, &rotations, &scales].into_iter().flatten().map(Accessor::count).max();
        for instance in 0..count.unwrap_or(1) {
            let transform = compose(
                element::<3>(translations.as_ref(), instance)?.map(DVec3::from_array),
                element::<4>(rotations.as_ref(), instance)?.map(DVec4::from_array),
                element::<3>(scales.as_ref(), instance)?.map(DVec3::from_array),
            );
            self.add(ModelNode { transform, ..each.clone() })?;
        }
        Ok(())
    }

    fn add(&mut self, node: ModelNode) -> Result<usize> {
        self.placements.spend(1 + node.meshes.len() as u64)?;
        self.input.memory.reserve::<u8>(node.name.len() + size_of_val(node.weights.as_slice()))?;
        let meshes = node.meshes.iter().map(|&mesh| &self.model.meshes[mesh]);
        // A line or a point costs about as much to draw as a triangle.
        self.triangles.spend(meshes.map(|mesh| (mesh.indices.len() / mesh.topology.corners()) as u64).sum())?;
        self.model.nodes.push(node);
        Ok(self.model.nodes.len() - 1)
    }

    fn rig(&mut self, index: usize) -> Result<Rig> {
        if let Some(&rig) = self.rigs.get(&index) {
            return Ok(rig);
        }
        let skin = skin::cook(self.input, index)?;
        let rig = Rig { skin: self.model.skins.len(), mirrors: skin::mirrors(&skin, self.hierarchy) };
        self.model.skins.push(skin);
        self.rigs.insert(index, rig);
        Ok(rig)
    }

    fn shape(&mut self, index: usize, is_mirrored: bool) -> Result<Shape> {
        if let Some(shape) = self.shapes.get(&(index, is_mirrored)) {
            return Ok(shape.clone());
        }
        let input = self.input;
        let json = lookup(&input.document.meshes, "mesh", index)?;
        let first = self.model.meshes.len();
        for part in &json.primitives {
            input.next_step()?;
            // Even a primitive or a target that comes to nothing takes time.
            input.memory.reserve::<Mesh>(1 + part.targets.len())?;
            let uv_sets = UvSets::of(input.document, part.material)?;
            let Some(mut mesh) = primitive::cook(input, json, part, uv_sets, self.warnings)? else { continue };
            mesh.material =
                part.material.map(|index| self.palette.material(input, index, self.warnings)).transpose()?;
            if is_mirrored && !mesh.influences.is_empty() {
                turn_inside_out(&mut mesh);
            }
            self.model.meshes.push(mesh);
        }
        let shape = Shape {
            meshes: first..self.model.meshes.len(),
            morphs: json.primitives.iter().map(|part| part.targets.len()).max().unwrap_or(0),
            joints_needed: self.model.meshes[first..].iter().map(Mesh::joints_needed).max().unwrap_or(0),
        };
        self.shapes.insert((index, is_mirrored), shape.clone());
        Ok(shape)
    }
}

fn animated(document: &Document) -> HashSet<usize> {
    let channels = document.animations.iter().flat_map(|animation| &animation.channels);
    channels.filter_map(|channel| channel.target.node).collect()
}

/// The fixture stands for such a node, which would only show beside it as an empty twin.
fn only_holds_fixture(node: &Node) -> bool {
    let has_fixture = node.camera.is_some() || node.extensions.punctual.light.is_some();
    has_fixture && node.mesh.is_none() && node.children.is_empty()
}

/// A mirror in the joints is one that the renderer cannot see and make up for.
fn turn_inside_out(mesh: &mut Mesh) {
    mesh.indices.reverse();
    mesh.tangents.iter_mut().for_each(|[.., sign]| *sign = -*sign);
}

fn element<const N: usize>(accessor: Option<&Accessor>, position: u32) -> Result<Option<[f64; N]>> {
    accessor.map(|accessor| accessor.get::<N>(position).map(|numbers| numbers.map(f64::from))).transpose()
}

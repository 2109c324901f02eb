//! Places the scene's nodes in a model, cooking each mesh once for each pose that it is drawn in.

use std::{collections::HashMap, ops::Range};

use glam::{DAffine3, DVec3, DVec4};
use weft_format::{Mesh, Model, ModelNode};

use super::{
    Input,
    accessor::Accessor,
    deform::{Pose, joint_matrices},
    fixture,
    hierarchy::{Hierarchy, compose, local_transform},
    json::{Instancing, Node},
    materials::Palette,
    primitive,
};
use crate::{
    error::{Result, lookup},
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
        nodes: Vec::new(),
        meshes: Vec::new(),
        posed_meshes: HashMap::new(),
        palette: Palette::default(),
    };
    let mut placed: Vec<Option<usize>> = vec![None; input.document.nodes.len()];
    let shown = hierarchy.shown()?;
    for &index in &shown {
        let parent = hierarchy.parent(index).and_then(|parent| placed[parent]);
        placed[index] = Some(builder.place(&input.document.nodes[index], parent)?);
    }
    let Builder { nodes, meshes, palette, .. } = builder;
    let fixtures = fixture::cook(input, &hierarchy, &shown, warnings)?;
    Ok(Model { nodes, meshes, materials: palette.materials, images: palette.images, fixtures })
}

struct Builder<'a> {
    input: &'a Input<'a>,
    hierarchy: &'a Hierarchy<'a>,
    warnings: &'a mut Warnings,
    placements: Budget,
    triangles: Budget,
    nodes: Vec<ModelNode>,
    meshes: Vec<Mesh>,
    posed_meshes: HashMap<PosedMesh, Range<usize>>,
    palette: Palette,
}

#[derive(PartialEq, Eq, Hash)]
struct PosedMesh {
    mesh: usize,
    skin: Option<usize>,
    /// The bits of the node's own morph weights.
    weights: Option<Vec<u32>>,
}

impl Builder<'_> {
    /// Returns the model's index for the node.
    fn place(&mut self, node: &Node, parent: Option<usize>) -> Result<usize> {
        let (name, transform) = (node.name.clone().unwrap_or_default(), local_transform(node));
        let meshes = self.meshes_of(node)?;
        if meshes.is_empty() || (node.skin.is_none() && node.extensions.instancing.is_none()) {
            return self.add(name, parent, transform, meshes);
        }
        let index = self.add(name.clone(), parent, transform, 0..0)?;
        // Joints alone place a skinned mesh, so its vertices are in the model's space already.
        let parent = node.skin.is_none().then_some(index);
        match &node.extensions.instancing {
            Some(instancing) => self.add_instances(instancing, parent, meshes)?,
            None => _ = self.add(name, parent, DAffine3::IDENTITY, meshes)?,
        }
        Ok(index)
    }

    fn add_instances(&mut self, instancing: &Instancing, parent: Option<usize>, meshes: Range<usize>) -> Result<()> {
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
            self.add(format!("Instance {instance}"), parent, transform, meshes.clone())?;
        }
        Ok(())
    }

    fn add(&mut self, name: String, parent: Option<usize>, transform: DAffine3, meshes: Range<usize>) -> Result<usize> {
        self.placements.spend(1 + meshes.len() as u64)?;
        self.triangles.spend(self.meshes[meshes.clone()].iter().map(|mesh| mesh.triangles().len() as u64).sum())?;
        self.nodes.push(ModelNode { name, parent, transform, meshes: meshes.collect() });
        Ok(self.nodes.len() - 1)
    }

    fn meshes_of(&mut self, node: &Node) -> Result<Range<usize>> {
        let Some(mesh) = node.mesh else { return Ok(0..0) };
        let weights = node.weights.as_ref().map(|weights| weights.iter().map(|weight| weight.to_bits()).collect());
        let key = PosedMesh { mesh, skin: node.skin, weights };
        if let Some(meshes) = self.posed_meshes.get(&key) {
            return Ok(meshes.clone());
        }
        let input = self.input;
        let json = lookup(&input.document.meshes, "mesh", mesh)?;
        let pose = Pose {
            weights: node.weights.as_ref().unwrap_or(&json.weights),
            joints: node.skin.map(|skin| joint_matrices(input, self.hierarchy, skin)).transpose()?,
        };
        let first = self.meshes.len();
        for part in &json.primitives {
            // Even a primitive or a target that comes to nothing takes time.
            input.memory.reserve::<Mesh>(1 + part.targets.len())?;
            let Some(mesh) = primitive::cook(input, part, &pose, self.warnings)? else { continue };
            let material = part.material.map(|index| self.palette.material(input, index, self.warnings)).transpose()?;
            self.meshes.push(Mesh { material, ..mesh });
        }
        self.posed_meshes.insert(key, first..self.meshes.len());
        Ok(first..self.meshes.len())
    }
}

fn element<const N: usize>(accessor: Option<&Accessor>, position: u32) -> Result<Option<[f64; N]>> {
    accessor.map(|accessor| accessor.get::<N>(position).map(|numbers| numbers.map(f64::from))).transpose()
}

//! The nodes as a forest, checked and then walked without recursion.

use glam::{DAffine3, DMat4, DQuat, DVec3, DVec4};

use super::json::{Document, Node};
use crate::error::{Problem, Result, lookup};

pub(super) struct Hierarchy<'a> {
    document: &'a Document,
    parents: Vec<Option<usize>>,
    worlds: Vec<DAffine3>,
}

impl<'a> Hierarchy<'a> {
    pub(super) fn new(document: &'a Document) -> Result<Self> {
        let parents = parents(&document.nodes)?;
        let mut hierarchy = Self { document, parents, worlds: vec![DAffine3::IDENTITY; document.nodes.len()] };
        let order = hierarchy.walk(hierarchy.parentless());
        // Every node has one parent at most, so those that no root leads to are in a cycle or below one.
        if order.len() < document.nodes.len() {
            return Err(Problem::Malformed("its nodes form a cycle".to_owned()));
        }
        for index in order {
            let above = hierarchy.parent(index).map_or(DAffine3::IDENTITY, |parent| hierarchy.worlds[parent]);
            let world = above * local_transform(&document.nodes[index]);
            // The renderer works in 32 bits.
            if !world.to_cols_array().iter().all(|&number| (number as f32).is_finite()) {
                return Err(Problem::NotFinite(format!("the transform of node {index}")));
            }
            hierarchy.worlds[index] = world;
        }
        Ok(hierarchy)
    }

    /// The nodes of the default scene, or else of the first, or else all of them. Parents come first.
    pub(super) fn shown(&self) -> Result<Vec<usize>> {
        let Document { scene, scenes, .. } = self.document;
        if scenes.is_empty() {
            return Ok(self.walk(self.parentless()));
        }
        let roots = &lookup(scenes, "scene", scene.unwrap_or(0))?.nodes;
        let mut placed: Vec<bool> = self.parents.iter().map(Option::is_some).collect();
        for &root in roots {
            if *lookup(&placed, "node", root)? {
                return Err(shared(root));
            }
            placed[root] = true;
        }
        Ok(self.walk(roots.clone()))
    }

    pub(super) fn parent(&self, node: usize) -> Option<usize> {
        self.parents[node]
    }

    /// From a node's space to the model's.
    pub(super) fn world(&self, node: usize) -> DAffine3 {
        self.worlds[node]
    }

    fn parentless(&self) -> Vec<usize> {
        (0..self.parents.len()).filter(|&node| self.parent(node).is_none()).collect()
    }

    fn walk(&self, roots: Vec<usize>) -> Vec<usize> {
        let (mut stack, mut order) = (roots, Vec::new());
        stack.reverse();
        while let Some(node) = stack.pop() {
            order.push(node);
            stack.extend(self.document.nodes[node].children.iter().rev());
        }
        order
    }
}

pub(super) fn local_transform(node: &Node) -> DAffine3 {
    node.matrix.map_or_else(|| compose(node.translation, node.rotation, node.scale), from_columns)
}

pub(super) fn from_columns(matrix: [f64; 16]) -> DAffine3 {
    DAffine3::from_mat4(DMat4::from_cols_array(&matrix))
}

pub(super) fn compose(translation: Option<DVec3>, rotation: Option<DVec4>, scale: Option<DVec3>) -> DAffine3 {
    let rotation = rotation.and_then(DVec4::try_normalize).map_or(DQuat::IDENTITY, DQuat::from_vec4);
    DAffine3::from_scale_rotation_translation(scale.unwrap_or(DVec3::ONE), rotation, translation.unwrap_or(DVec3::ZERO))
}

fn parents(nodes: &[Node]) -> Result<Vec<Option<usize>>> {
    let mut parents: Vec<Option<usize>> = vec![None; nodes.len()];
    for (parent, node) in nodes.iter().enumerate() {
        for &child in &node.children {
            if lookup(&parents, "node", child)?.is_some() {
                return Err(shared(child));
            }
            parents[child] = Some(parent);
        }
    }
    Ok(parents)
}

fn shared(node: usize) -> Problem {
    Problem::Malformed(format!("node {node} is in the hierarchy more than once"))
}

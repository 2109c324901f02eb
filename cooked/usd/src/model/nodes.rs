//! The model's nodes, as a tree of `Xform`s that hold its meshes.

use std::collections::HashMap;

use glam::{DAffine3, DMat4};
use weft_format::{Model, prim_name};

use super::{
    materials,
    meshes::Meshes,
    statements::{define, set, text, uniform},
};
use crate::syntax::{Printer, Property, Value};

/// USD parsers recurse, so deeper nodes become siblings, each still in its place.
const DEEPEST: usize = 200;

/// Where a node goes in the layer.
#[derive(Clone, Copy)]
struct Placement {
    parent: Option<usize>,
    transform: DAffine3,
    /// How many nodes are above it.
    depth: usize,
}

/// Prints into the open block.
pub(super) fn print(printer: &mut Printer, model: &Model, meshes: &Meshes<'_>) {
    let placements = placements(model);
    let mut children: HashMap<Option<usize>, Vec<usize>> = HashMap::new();
    for (index, placement) in placements.iter().enumerate() {
        children.entry(placement.parent).or_default().push(index);
    }
    let named_children = |parent: Option<usize>, names: &mut Names| -> Vec<(usize, String)> {
        let indices = children.get(&parent).into_iter().flatten();
        indices.map(|&index| (index, names.claim(&model.nodes[index].name))).collect()
    };

    let root_depth = printer.depth();
    let mut root_names = Names::default();
    root_names.claim(materials::SCOPE);
    let mut pending = named_children(None, &mut root_names);
    pending.reverse();
    while let Some((index, name)) = pending.pop() {
        let Placement { transform, depth, .. } = placements[index];
        let mut names = Names::default();
        pending.extend(named_children(Some(index), &mut names).into_iter().rev());
        printer.close_to(root_depth + depth);
        printer.open_prim(&define("Xform", &name, transform_properties(transform)));
        for &mesh in model.nodes[index].meshes.iter().filter(|&&mesh| meshes.is_drawn(mesh)) {
            printer.open_prim(&meshes.prim(mesh, &names.claim("Mesh")));
            printer.close_to(root_depth + depth + 1);
        }
    }
    printer.close_to(root_depth);
}

fn placements(model: &Model) -> Vec<Placement> {
    let mut placements: Vec<Placement> = Vec::with_capacity(model.nodes.len());
    for node in &model.nodes {
        let placement = match node.parent.map(|parent| placements[parent]) {
            Some(parent) if parent.depth == DEEPEST => {
                Placement { transform: parent.transform * node.transform, ..parent }
            }
            parent => Placement {
                parent: node.parent,
                transform: node.transform,
                depth: parent.map_or(0, |parent| parent.depth + 1),
            },
        };
        placements.push(placement);
    }
    placements
}

fn transform_properties(transform: DAffine3) -> Vec<Property> {
    if transform == DAffine3::IDENTITY {
        return Vec::new();
    }
    // USD's vectors are rows, so its rows are glam's columns.
    let rows = DMat4::from(transform).to_cols_array_2d().map(|row| Value::Tuple(row.map(Value::Number).into()));
    vec![
        set("matrix4d", "xformOp:transform", Value::Tuple(rows.into())),
        uniform("token[]", "xformOpOrder", Value::List(vec![text("xformOp:transform")])),
    ]
}

/// The names taken among siblings, each with the last number that was tried after it.
#[derive(Default)]
struct Names(HashMap<String, usize>);

impl Names {
    fn claim(&mut self, name: &str) -> String {
        let wanted = prim_name(if name.is_empty() { "Node" } else { name });
        let mut unique = wanted.clone();
        while self.0.contains_key(&unique) {
            let number = self.0.entry(wanted.clone()).or_default();
            *number += 1;
            unique = format!("{wanted}_{number}");
        }
        self.0.insert(unique.clone(), 0);
        unique
    }
}

//! The model's nodes: as a tree of `Xform`s that hold its meshes, and each by itself.

use std::collections::{BTreeSet, HashMap, HashSet};

use glam::{DAffine3, DMat4};
use weft_format::{Model, prim_name};

use super::{
    materials,
    meshes::Meshes,
    statements::{define, set, text, uniform},
};
use crate::{
    names::NODE,
    syntax::{ListOp, Metadatum, Prim, Printer, Property, Specifier, Value},
};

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
pub(super) fn print_tree(printer: &mut Printer, model: &Model, meshes: &Meshes<'_>) {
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
        for used in meshes.of_node(index).iter().filter(|used| !used.is_skinned) {
            printer.open_prim(&used.prim(&names.claim("Mesh"), used.look.path()));
            printer.close_to(root_depth + depth + 1);
        }
    }
    for (index, node) in model.nodes.iter().enumerate() {
        for used in meshes.of_node(index).iter().filter(|used| used.is_skinned) {
            printer.close_to(root_depth);
            printer.open_prim(&used.prim(&root_names.claim(&format!("{}_Skinned", node.name)), used.look.path()));
        }
    }
    printer.close_to(root_depth);
}

/// Prints a class with a variant for each node that draws, which has its meshes in its own space.
///
/// A scene is written without a look at its models. USD warns of a reference to a prim that is not there, and passes
/// over the choice of a variant that is not.
pub(super) fn print_each(printer: &mut Printer, model: &Model, meshes: &Meshes<'_>) {
    let metadata = vec![Metadatum::new(ListOp::Prepend, "variantSets", text(NODE))];
    printer.open_prim(&Prim { specifier: Specifier::Class, metadata, ..define("Xform", NODE, Vec::new()) });
    let mut taken = HashSet::new();
    for (index, (node, matrix)) in model.nodes.iter().zip(model.matrices()).enumerate() {
        let (uses, name) = (meshes.of_node(index), prim_name(&node.name));
        if uses.is_empty() || !taken.insert(name.clone()) {
            continue;
        }
        // USD does not parse a variant set that is empty.
        if taken.len() == 1 {
            printer.open_variant_set(NODE);
        }
        let (mut names, mut children) = (Names::default(), Vec::new());
        for look in uses.iter().map(|used| used.look).collect::<BTreeSet<_>>() {
            let metadata = vec![Metadatum::new(ListOp::Prepend, "references", Value::Path(look.path()))];
            children.push(Prim { metadata, ..define("Material", &look.name(), Vec::new()) });
        }
        for used in uses {
            let mut mesh = used.prim(&names.claim("Mesh"), format!("/{NODE}/{}", used.look.name()));
            let from_model = Some(matrix.inverse()).filter(|inverse| used.is_skinned && inverse.is_finite());
            mesh.properties.extend(from_model.into_iter().flat_map(transform_properties));
            children.push(mesh);
        }
        printer.open_variant(&Prim { name, children, ..Prim::default() });
        printer.close_to(2);
    }
    printer.close_to(0);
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

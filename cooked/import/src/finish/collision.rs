//! The marks `-col` and `-colonly` at the end of a node's name.

use weft_format::{Collision, ModelNode};

/// How a format writes a marked object.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Spelling {
    /// As `Wall-col.001`. Where an importer has to split a node, the parts have no name, or `Wall-col.001 geometry`.
    Free,
    /// A prim's name has no dash or dot, so exporters write `Wall_col_001`, with the mesh as a child.
    Usd,
}

/// Only nodes with meshes are marked, so that an empty one cannot leave a model with nothing to collide with.
pub(super) fn mark(nodes: &mut [ModelNode], spelling: Spelling) {
    let mut marks: Vec<Collision> = Vec::with_capacity(nodes.len());
    for node in &*nodes {
        let is_part_of = |parent: &ModelNode| {
            let is_shape = spelling == Spelling::Usd && !node.meshes.is_empty();
            let is_split_off = node.name.is_empty() || node.name.strip_suffix(" geometry") == Some(&parent.name);
            parent.meshes.is_empty() && (is_shape || is_split_off)
        };
        let whole = node.parent.filter(|&parent| is_part_of(&nodes[parent]));
        marks.push(read(&node.name, spelling).or(whole.map(|parent| marks[parent])).unwrap_or_default());
    }
    for (node, mark) in nodes.iter_mut().zip(marks).filter(|(node, _)| !node.meshes.is_empty()) {
        node.collision = mark;
    }
}

fn read(name: &str, spelling: Spelling) -> Option<Collision> {
    let (dash, dot) = if spelling == Spelling::Usd { ('_', '_') } else { ('-', '.') };
    let name = name.trim_end();
    let unnumbered = name.trim_end_matches(|character: char| character.is_ascii_digit()).strip_suffix(dot);
    let (_, mark) = unnumbered.unwrap_or(name).rsplit_once([dash, '-'])?;
    match mark.to_ascii_lowercase().as_str() {
        "col" => Some(Collision::Also),
        "colonly" => Some(Collision::Only),
        _ => None,
    }
}

//! What a model's prefab holds before anyone edits it.

use std::collections::{HashMap, HashSet};

use blake3::{Hash, Hasher};
use weft_format::{
    AssetId, Collision, Components, Mesh, Model, ModelNode, prim_name,
    schema::{ComponentId, MeshAsset, Transform, Value},
};

use crate::transaction::{MAX_DEPTH, names::entity_name, numbered};

/// A model with more nodes than this is drawn by one entity.
const MAX_NODES: usize = 2000;

pub(super) struct Blueprint {
    pub(super) root: Components,
    /// Parents come first.
    pub(super) parts: Vec<Part>,
    /// Whether the parts draw the model. Otherwise the root does, and they are only its lights and cameras.
    pub(super) has_nodes: bool,
    /// Whether one plain entity would not do.
    pub(super) is_needed: bool,
}

/// A node, or a fixture.
pub(super) struct Part {
    /// No other node has a node's, and no other fixture a fixture's.
    pub(super) name: String,
    pub(super) is_node: bool,
    pub(super) parent: Option<usize>,
    /// How many siblings come before it.
    pub(super) rank: usize,
    /// Equal for nodes with the same meshes, and for fixtures of one sort. `None` for a node with no mesh.
    pub(super) shape: Option<Hash>,
    pub(super) components: Components,
}

impl Blueprint {
    pub(super) fn new(asset: AssetId, model: &Model) -> Self {
        let nodes = node_parts(asset, model);
        let (has_nodes, mut parts) = (nodes.is_some(), nodes.unwrap_or_default());
        let top = parts.iter().filter(|part| part.parent.is_none());
        let mut taken: HashSet<String> = top.map(|part| prim_name(&entity_name(&part.name))).collect();
        for fixture in &model.fixtures {
            let name = numbered(&entity_name(&fixture.name), |name| !taken.contains(&prim_name(name)));
            taken.insert(prim_name(&name));
            let sort: String = fixture.components.present().map(ComponentId::name).collect();
            let (shape, components) = (Some(blake3::hash(sort.as_bytes())), fixture.components.clone());
            parts.push(Part { name, is_node: false, parent: None, rank: 0, shape, components });
        }
        let mut siblings = HashMap::new();
        for part in &mut parts {
            part.rank = *siblings.entry(part.parent).and_modify(|count| *count += 1).or_insert(0);
        }

        let has_parts = model.nodes.iter().filter(|node| !node.meshes.is_empty()).count() > 1
            || model.nodes.iter().any(|node| node.collision != Collision::Unmarked)
            || !model.skins.is_empty()
            || !model.clips.is_empty();
        let (mut root, node) = (Components::default(), if has_nodes { Model::ORIGIN } else { "" });
        set_model(&mut root, MeshAsset { asset: Some(asset), node: node.into(), skinned: false });
        Self { root, parts, has_nodes, is_needed: !model.fixtures.is_empty() || (has_nodes && has_parts) }
    }
}

pub(super) fn why_whole() -> String {
    format!("it has over {MAX_NODES} nodes or {} levels, or a node that shears or has a scale of zero", MAX_DEPTH / 2)
}

pub(super) fn set_model(components: &mut Components, MeshAsset { asset, node, skinned }: MeshAsset) {
    set(components, ComponentId::MeshAsset, [Value::Asset(asset), Value::Text(node), Value::Bool(skinned)]);
}

/// A default is left unset, as it would be if a person had made the entity.
fn set(components: &mut Components, component: ComponentId, values: [Value; 3]) {
    components.set_present(component, true);
    for (field, value) in component.fields().zip(values) {
        components.set(field, Some(value).filter(|value| *value != field.kind().default_value()));
    }
}

/// `None` if entities cannot stand for the nodes.
fn node_parts(asset: AssetId, model: &Model) -> Option<Vec<Part>> {
    if model.nodes.len() > MAX_NODES {
        return None;
    }
    let (holders, shapes) = (fixture_holders(model), Vec::from_iter(model.meshes.iter().map(shape)));
    let mut parts = Vec::new();
    // Each node's position among the parts, and its depth.
    let mut placed = HashMap::<usize, (usize, usize)>::new();
    for (index, node) in model.nodes.iter().enumerate().filter(|(index, _)| !holders.contains(index)) {
        let parent = node.parent.and_then(|parent| placed.get(&parent).copied());
        // Half of the depth is left for the scene that the model is placed in.
        let depth = Some(parent.map_or(1, |(_, depth)| depth + 1)).filter(|&depth| depth <= MAX_DEPTH / 2)?;
        placed.insert(index, (parts.len(), depth));
        let mut hasher = Hasher::new();
        node.meshes.iter().for_each(|&mesh| _ = hasher.update(shapes[mesh].as_bytes()));
        parts.push(Part {
            name: node.name.clone(),
            is_node: true,
            parent: parent.map(|(part, _)| part),
            rank: 0,
            shape: (!node.meshes.is_empty()).then(|| hasher.finalize()),
            components: node_components(asset, node)?,
        });
    }
    Some(parts)
}

/// The nodes that only hold a light or camera, whose own entity takes their name.
fn fixture_holders(model: &Model) -> HashSet<usize> {
    let names: HashSet<&str> = model.fixtures.iter().map(|fixture| fixture.name.as_str()).collect();
    let parents = model.nodes.iter().filter_map(|node| node.parent);
    let joints = model.skins.iter().flat_map(|skin| &skin.joints).map(|joint| joint.node);
    let needed: HashSet<usize> = parents.chain(joints).collect();
    let bare = model.nodes.iter().enumerate().filter(|(index, node)| node.meshes.is_empty() && !needed.contains(index));
    bare.filter(|(_, node)| names.contains(node.name.as_str())).map(|(index, _)| index).collect()
}

/// `None` for a node that shears, is flattened, or is beyond what a field can hold.
fn node_components(asset: AssetId, node: &ModelNode) -> Option<Components> {
    let matrix = Some(node.transform).filter(|matrix| matrix.is_finite() && matrix.matrix3.determinant() != 0.0)?;
    let transform = Transform::from_matrix(&matrix);
    let is_kept = |axis| {
        let (wanted, given) = (matrix.matrix3.col(axis), transform.matrix().matrix3.col(axis));
        wanted.distance(given) <= 1e-4 * wanted.length()
    };
    let mut components = Components::default();
    let vectors = [transform.translation, transform.rotation, transform.scale];
    set(&mut components, ComponentId::Transform, vectors.map(|vector| Value::Vector(vector.into())));
    let model = MeshAsset { asset: Some(asset), node: node.name.as_str().into(), skinned: node.skin.is_some() };
    set_model(&mut components, model);
    let fits = components.explicit_values().all(|(field, value)| field.kind().check(value).is_ok());
    (fits && (0..3).all(is_kept)).then_some(components)
}

/// A sample of the vertices tells meshes apart well enough, and this is done while edits wait.
fn shape(mesh: &Mesh) -> Hash {
    const SAMPLES: usize = 256;
    let mut hasher = Hasher::new();
    hasher.update(&mesh.positions.len().to_le_bytes()).update(&mesh.indices.len().to_le_bytes());
    for position in mesh.positions.iter().step_by(mesh.positions.len().div_ceil(SAMPLES).max(1)) {
        hasher.update(position.to_array().map(f32::to_le_bytes).as_flattened());
    }
    hasher.finalize()
}

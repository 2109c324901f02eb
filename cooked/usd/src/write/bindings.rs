//! The material that a model's node takes from an ancestor.
//!
//! A binding on the ancestor's prim would reach shapes and other models too, and beat any binding below it. So a
//! scene's root layer binds each such node by itself.

use std::collections::HashMap;

use weft_format::{
    AssetId, AssetKind, EntityId, Model,
    schema::{MaterialBinding, MeshAsset},
};

use super::Subject;

/// What an entity inside a model hands down.
#[derive(Clone, Copy)]
struct Legacy {
    model: Option<AssetId>,
    material: Option<AssetId>,
}

impl Subject<'_> {
    pub(super) fn inherited_material(&self, entity: EntityId) -> Option<AssetId> {
        self.inherited_materials.get_or_init(|| self.find_inherited_materials()).get(&entity).copied()
    }

    fn find_inherited_materials(&self) -> HashMap<EntityId, AssetId> {
        let mut found = HashMap::new();
        if self.is_prefab || self.writer.assets.values().all(|asset| asset.kind() != AssetKind::Material) {
            return found;
        }
        let mut lineage: Vec<Option<Legacy>> = Vec::new();
        for node in self.outline.nodes() {
            let components = self.components(node.id);
            let (model, binding) = (components.get::<MeshAsset>(), components.get::<MaterialBinding>());

            lineage.truncate(node.depth);
            let above = match &model {
                Some(model) if &*model.node == Model::ORIGIN => Some(Legacy { model: model.asset, material: None }),
                _ => lineage.last().copied().flatten(),
            };
            if let Some((Legacy { model: origin, material: Some(material) }, model)) = above.zip(model)
                && (model.asset == origin && !model.node.is_empty() && binding.is_none())
            {
                found.insert(node.id, material);
            }
            lineage.push(above.map(|above| binding.map_or(above, |own| Legacy { material: own.material, ..above })));
        }
        found
    }
}

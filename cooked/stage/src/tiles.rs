//! The prefabs that cells hold, each cooked once for all scenes.

use std::collections::BTreeMap;

use weft_format::{Edit, LayerId, Revision, TilePrefab, schema::ComponentId};

use crate::{Changes, Content, composition::Composition};

/// By the id that cells have for each, which may be that of a prefab whose place it has taken.
#[derive(Clone, Debug, Default)]
pub(crate) struct TilePrefabs(BTreeMap<LayerId, (Composition, TilePrefab)>);

impl TilePrefabs {
    /// The edits that give a new scene all of them.
    pub(crate) fn all(&self) -> impl Iterator<Item = Edit> {
        self.0.iter().map(|(&id, (_, cooked))| Edit::TilePrefab { id, prefab: Some(cooked.clone()) })
    }

    pub(crate) fn update(&mut self, content: &Content, changes: &Changes) -> Vec<Edit> {
        let resolve = |written| Some((written, content.catalog().prefab(written)?));
        let wanted: BTreeMap<LayerId, LayerId> = content.tile_prefabs().into_iter().filter_map(resolve).collect();
        let gone = self.0.extract_if(.., |id, (composition, _)| wanted.get(id) != Some(&composition.subject.scene));
        let mut edits: Vec<Edit> = gone.map(|(id, _)| Edit::TilePrefab { id, prefab: None }).collect();
        for (id, prefab) in wanted {
            let mut is_news = !self.0.contains_key(&id);
            let compose = || (Composition::new(content, prefab.into(), Revision::default()), TilePrefab::default());
            let (composition, cooked) = self.0.entry(id).or_insert_with(compose);
            is_news = is_news || composition.update(content, changes).iter().any(|edit| edit.entity().is_some());
            if is_news {
                *cooked = cook(composition);
                edits.push(Edit::TilePrefab { id, prefab: Some(cooked.clone()) });
            }
        }
        edits
    }
}

/// Its own tile layers are left out: a prefab could otherwise be painted with itself.
fn cook(composition: &Composition) -> TilePrefab {
    let mut entities = composition.scene.snapshot().entities;
    for entity in &mut entities {
        entity.components.set_present(ComponentId::TileLayer, false);
        entity.components = entity.components.in_effect();
    }
    entities.into()
}

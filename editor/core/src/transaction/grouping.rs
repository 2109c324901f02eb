//! Putting entities under a new one.

use std::collections::HashSet;

use glam::DVec3;
use serde_json::json;
use weft_format::{EntityId, schema::tidy};

use super::{
    fault::{At, Checked, required},
    names::check_name,
    *,
};

impl Drafting<'_> {
    pub(super) fn group(&mut self, Group { entities, name, at }: &Group) -> Checked {
        let find = |(index, reference): (usize, &String)| {
            self.find_own(reference, "grouped").map_err(|fault| fault.1).at(format_args!("entities[{index}]"))
        };
        let entities = self.topmost(entities.iter().enumerate().map(find).collect::<Checked<_>>()?);
        required(entities.first(), "entities")?;
        name.as_deref().map(check_name).transpose().at("name")?;
        let group = self.gather(&entities, name.as_deref().unwrap_or("Group"), at.map(DVec3::from))?;
        self.added.push(group);
        Ok(())
    }

    /// Each once, and without those that are inside another.
    pub(super) fn topmost(&self, mut entities: Vec<EntityId>) -> Vec<EntityId> {
        let (all, mut seen) = (HashSet::<EntityId>::from_iter(entities.iter().copied()), HashSet::new());
        let is_inside = |entity| self.scene().tree().lineage(entity).skip(1).any(|above| all.contains(&above));
        entities.retain(|&entity| !is_inside(entity) && seen.insert(entity));
        entities
    }

    /// There must be at least one entity.
    pub(super) fn gather(&mut self, entities: &[EntityId], name: &str, at: Option<DVec3>) -> Checked<EntityId> {
        let (scene, tree, first) = (self.scene(), self.scene().tree(), entities[0]);
        let parent = tree.parent(first);
        let parent_path = parent.map(|parent| tree.path(parent)).unwrap_or_default();
        let wanted = at.map(|at| tidy(scene.world_matrix(parent).inverse().transform_point3(at)));
        let translation =
            wanted.filter(|it| it.is_finite()).or(scene.components(first).map(|it| it.transform().translation));
        let components = [("Transform".to_owned(), json!({ "translation": translation }))].into_iter().collect();
        self.add(&Add {
            path: format!("{parent_path}/{}", self.free_name(parent, name)),
            components,
            ..Add::default()
        })?;
        let group = required(self.added.pop(), "entity")?;

        let parent = parent.map_or("/".to_owned(), |parent| parent.to_string());
        self.reparent(&Reparent { entity: group.to_string(), parent, before: Some(Some(first.to_string())) })?;
        for entity in entities {
            self.reparent(&Reparent { entity: entity.to_string(), parent: group.to_string(), before: None })?;
        }
        Ok(group)
    }
}

//! The ops that make, move and delete entities.

use glam::DAffine3;
use weft_doc::{Key, Value as Stored};
use weft_format::{
    EntityId,
    schema::{ComponentId, FieldId, Transform, Value, tidy},
};
use weft_stage::{EntityField, Layer, Loading, encode_field, encode_id};

use super::{
    copying::Copying,
    fault::{At, Checked, refuse},
    names::check_name,
    references::redirect,
    *,
};

impl Drafting<'_> {
    pub(crate) fn free_name(&self, parent: Option<EntityId>, wanted: &str) -> String {
        free_name(self.scene().tree(), parent, wanted)
    }

    pub(super) fn add(&mut self, op: &Add) -> Checked {
        self.add_as(op, None)
    }

    /// `id` must be one that the scene has never had.
    pub(super) fn add_as(
        &mut self,
        Add { path, components, prefab, variants, loading }: &Add,
        id: Option<EntityId>,
    ) -> Checked {
        let Some((parent, name)) = path.rsplit_once('/').filter(|_| path.starts_with('/')) else {
            return Err(Error::invalid("expected a path that starts with /, such as /World/Crate")).at("path");
        };
        check_name(name).at("path")?;
        let tree = self.scene().tree();
        let parent = (!parent.is_empty()).then(|| tree.find(parent)).transpose().at("path")?;
        if tree.child(parent, name).is_some_and(|other| tree.name(other).is_some_and(|other| **other == *name)) {
            return refuse(
                "path",
                format_args!("{path} exists already; choose another name, or change it with \"set\""),
            );
        }
        self.check_parent(parent, 0, "path")?;

        let layer = parent.map_or(Ok(self.layer), |parent| self.layer_for(parent, "path"))?;
        let (scene, entity) = (layer.scene, id.unwrap_or_else(|| self.new_entity()));
        let mut values = vec![
            (EntityField::Name.key(entity, scene), name.into()),
            (EntityField::Place.key(entity, scene), self.stage().end_of(parent).encode()),
        ];
        values.extend(layer.inner.map(|home| (EntityField::Home.key(entity, scene), encode_id(Some(home)))));
        let source = prefab.as_ref().and_then(|name| find_scene(self.catalog(), name, true).ok());
        self.check_size(source.map_or(1, |it| self.content().instance_size(it)), "path")?;
        match prefab {
            Some(prefab) => values.extend(self.instance_values((entity, layer), prefab, variants, *loading)?),
            None if loading.is_some() || !variants.is_empty() => {
                return Err(Error::invalid("only an instance has variants or a way of loading; name its prefab"))
                    .at("prefab");
            }
            None => {}
        }
        for (component, data) in components {
            let part = format!("components.{component}");
            let component = ComponentId::find(component).map_err(Error::invalid).at(&part)?;
            let data = data.as_object().ok_or_else(|| Error::invalid("expected an object of fields")).at(&part)?;
            values.extend(self.component_values((entity, layer), component, data, &part)?);
        }
        self.write(values);
        self.check_link(entity, "prefab")?;
        self.added.push(entity);
        self.warn_if_hidden(entity, layer, []);
        self.warn_of_namesake(entity);
        Ok(())
    }

    pub(super) fn reparent(&mut self, Reparent { entity, parent, before }: &Reparent) -> Checked {
        let entity = self.find_own(entity, "moved")?;
        let (scene, tree) = (self.scene(), self.scene().tree());
        let parent = (parent != "/").then(|| tree.find(parent)).transpose().at("parent")?;
        let sibling = before.iter().flatten().next().map(|sibling| tree.find(sibling)).transpose().at("before")?;
        if let Some(sibling) = sibling.filter(|&sibling| tree.parent(sibling) != parent) {
            return refuse("before", format_args!("{} is not a child of that parent", tree.path(sibling)));
        }
        let ahead = sibling.map_or_else(|| tree.children(parent).next_back(), |sibling| tree.previous(sibling));
        if parent == tree.parent(entity) && (before.is_none() || [ahead, sibling].contains(&Some(entity))) {
            return Ok(());
        }
        let Some(seat) = sibling.map_or_else(|| Some(self.stage().end_of(parent)), |it| self.stage().ahead_of(it))
        else {
            return refuse("before", "nothing can go ahead of a prefab's own parts; open the prefab to reorder those");
        };
        if parent.is_some_and(|parent| tree.lineage(parent).any(|ancestor| ancestor == entity)) {
            return refuse("parent", format_args!("{} cannot go inside itself", tree.path(entity)));
        }
        self.check_parent(parent, tree.walk(Some(entity)).map(|(_, depth)| depth).max().unwrap_or(0), "parent")?;

        let shift = scene.world_matrix(parent).inverse() * scene.world_matrix(tree.parent(entity));
        let mut values = vec![(EntityField::Place.key(entity, self.layer.scene), seat.encode())];
        values.extend(self.keep_pose(entity, &shift)?);
        self.write(values);
        self.warn_of_namesake(entity);
        Ok(())
    }

    /// The fields that change when the entity's parent space is moved by `shift`.
    fn keep_pose(&mut self, entity: EntityId, shift: &DAffine3) -> Checked<Vec<(Key, Stored)>> {
        let old = self.scene().components(entity).map(|components| components.transform());
        let Some(old) = old else { return Ok(Vec::new()) };
        let wanted = *shift * old.matrix();
        let new = if shift.matrix3.abs_diff_eq(glam::DMat3::IDENTITY, 1e-12) {
            Transform { translation: tidy(wanted.translation), ..old }
        } else {
            Transform::from_matrix(&wanted)
        };
        let tolerance = 1e-6 * new.scale.abs().max_element();
        if !new.matrix().matrix3.abs_diff_eq(wanted.matrix3, tolerance) {
            let name = self.stage().name(entity);
            self.warn(format!("{name} changed shape: an uneven scale would shear it under its new parent"));
        }

        let mut values = Vec::new();
        let fields = [FieldId::TRANSLATION, FieldId::ROTATION, FieldId::SCALE];
        let parts = |transform: Transform| [transform.translation, transform.rotation, transform.scale];
        for ((field, old), new) in fields.into_iter().zip(parts(old)).zip(parts(new)) {
            let value = Value::Vector(new.into());
            if field.kind().check(&value).is_err() {
                return refuse("parent", "the world pose cannot be kept, because a scale is zero or too extreme");
            }
            if !new.abs_diff_eq(old, 1e-9) {
                // A move holds in every layer, so the pose goes where it shows.
                let (home, key) = (self.home(entity), EntityField::Field(field));
                let is_set =
                    |&layer: &Layer| self.content().source(layer, entity).is_some_and(|it| it.opinion.covers(key));
                let layer = self.stage().stack().iter().copied().find(is_set).unwrap_or(home);
                values.push((key.key(entity, layer), encode_field(field, &value)));
            }
        }
        Ok(values)
    }

    pub(super) fn rename(&mut self, Rename { entity, name }: &Rename) -> Checked {
        let entity = self.find(entity)?;
        self.check_own(entity, "renamed")?;
        check_name(name).at("name")?;
        self.write(vec![(EntityField::Name.key(entity, self.layer.scene), name.as_str().into())]);
        self.warn_of_namesake(entity);
        Ok(())
    }

    pub(super) fn delete(&mut self, Delete { entity }: &Delete) -> Checked {
        let entity = self.find(entity)?;
        let layer = self.layer_for(entity, "entity")?;
        if self.stage().instance_around(entity).is_some() || (layer.inner.is_some() && layer != self.home(entity)) {
            return self.set_active(entity, false);
        }
        check_not_root(entity, "deleted")?;
        self.write(vec![(EntityField::Deleted.key(entity, layer.scene), Stored::Bool(true))]);
        Ok(())
    }

    pub(super) fn activate(&mut self, Activate { entity, active }: &Activate) -> Checked {
        self.set_active(self.find_even_hidden(entity)?, *active)
    }

    fn set_active(&mut self, entity: EntityId, active: bool) -> Checked {
        check_not_root(entity, "hidden")?;
        let layer = self.layer_for(entity, "entity")?;
        let below = self.stage().sources_below(entity, layer).find_map(|it| it.opinion.active).unwrap_or(true);
        let value = if active && below { Stored::Null } else { Stored::Bool(active) };
        self.write(vec![(EntityField::Active.key(entity, layer), value)]);
        self.warn_if_hidden(
            entity,
            layer,
            (self.scene().tree().contains(entity) != active).then_some(EntityField::Active),
        );
        Ok(())
    }

    pub(super) fn duplicate(&mut self, Duplicate { entity, name }: &Duplicate) -> Checked {
        let root = self.find_own(entity, "duplicated")?;
        name.as_deref().map(check_name).transpose().at("name")?;
        let (scene, parent) = (self.layer.scene, self.scene().tree().parent(root));
        let name = name.clone().unwrap_or_else(|| self.free_name(parent, &self.stage().name(root)));
        self.check_size(self.scene().tree().walk(Some(root)).count(), "entity")?;
        let mut copying = Copying::new(scene, scene, None);
        let copy = self.copy_tree(&mut copying, root, self.stage().end_of(parent))?;
        let mut values = std::mem::take(&mut copying.values);
        redirect(&mut values, |target| copying.copy_of(target));
        values.push((EntityField::Name.key(copy, scene), name.as_str().into()));
        self.write(values);
        self.check_link(copy, "entity")?;
        self.added.push(copy);
        self.warn_of_namesake(copy);
        Ok(())
    }

    /// The layer that defines one of the scene's own entities.
    pub(super) fn home(&self, entity: EntityId) -> Layer {
        Layer { scene: self.layer.scene, inner: self.content().record(self.layer.scene, entity).home }
    }

    pub(super) fn find_even_hidden(&self, reference: &str) -> Checked<EntityId> {
        let (stage, tree) = (self.stage(), self.scene().tree());
        let by_path =
            || reference.rsplit_once('/').and_then(|(parent, name)| stage.child(Some(tree.find(parent).ok()?), name));
        let by_id = || reference.parse().ok().filter(|&id| stage.knows(id) && !stage.is_deleted(id));
        self.find(reference).or_else(|fault| by_id().or_else(by_path).ok_or(fault))
    }

    /// An entity that the scene itself defines, other than its root.
    pub(super) fn find_own(&self, reference: &str, done: &str) -> Checked<EntityId> {
        let entity = self.find(reference)?;
        check_not_root(entity, done)?;
        self.check_own(entity, done).map(|()| entity)
    }

    fn check_own(&self, entity: EntityId, done: &str) -> Checked {
        let (stage, (scene, _)) = (self.stage(), self.stage().origin(entity));
        if scene == self.layer.scene {
            return Ok(());
        }
        let (name, prefab) = (stage.name(entity), self.catalog().scene_name(scene));
        refuse(
            "entity",
            format_args!(
                "{name} is a part of the prefab {prefab}, so it cannot be {done} here; open the prefab, or unpack the instance"
            ),
        )
    }

    /// Whether something of this height can go under `parent`.
    fn check_parent(&self, parent: Option<EntityId>, height: usize, part: &str) -> Checked {
        match parent {
            None if self.catalog().is_prefab(self.layer.scene) => {
                refuse(part, format_args!("all of a prefab is under {}", self.scene().tree().path(EntityId::WORLD)))
            }
            Some(parent) if self.stage().record(parent).loading == Loading::Unloaded => {
                refuse(part, format_args!("{} is not loaded; load it first", self.stage().name(parent)))
            }
            _ if parent.map_or(0, |parent| self.scene().tree().lineage(parent).count()) + height > MAX_DEPTH => {
                refuse(part, format_args!("entities can be nested at most {MAX_DEPTH} deep"))
            }
            _ => Ok(()),
        }
    }

    pub(super) fn check_size(&self, more: usize, part: &str) -> Checked {
        match self.scene().tree().len().saturating_add(more) {
            all if all > MAX_ENTITIES => refuse(
                part,
                format_args!("that would make {all} entities, and a scene holds at most {MAX_ENTITIES}; split it"),
            ),
            _ => Ok(()),
        }
    }

    fn warn_of_namesake(&mut self, entity: EntityId) {
        let (tree, name) = (self.scene().tree(), self.stage().name(entity));
        let second = tree.suffix(entity).or_else(|| tree.namesakes(tree.parent(entity), &name).nth(1));
        if let Some(second) = second.filter(|_| tree.contains(entity)) {
            let later = if tree.segment(entity) == weft_format::prim_name(&name) { second } else { entity };
            self.warn(format!("two siblings are called {name:?}, so one has the path {}", tree.path(later)));
        }
    }
}

fn check_not_root(entity: EntityId, done: &str) -> Checked {
    if entity == EntityId::WORLD { refuse("entity", format_args!("the scene's root cannot be {done}")) } else { Ok(()) }
}

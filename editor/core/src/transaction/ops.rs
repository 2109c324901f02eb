//! What each op checks and writes.

use std::collections::HashMap;

use glam::DAffine3;
use serde_json::Value as Json;
use weft_doc::{Key, MAX_WRITES, Malformed, Value as Stored};
use weft_format::{
    AssetId, EntityId, Place, did_you_mean,
    schema::{ComponentId, FieldId, FieldKind, Transform, Value, tidy},
};
use weft_stage::{EntityField, encode_field, encode_place};

use super::{names::check_name, *};
use crate::ErrorCode;

/// An error, and the part of the op that caused it, such as `data.translation`.
struct Fault(String, Error);

trait At<T> {
    fn at(self, part: impl ToString) -> Result<T, Fault>;
}

impl<T, E: Into<Error>> At<T> for Result<T, E> {
    fn at(self, part: impl ToString) -> Result<T, Fault> {
        self.map_err(|error| Fault(part.to_string(), error.into()))
    }
}

fn refuse<T>(part: &str, message: impl std::fmt::Display) -> Result<T, Fault> {
    Err(Fault(part.to_owned(), Error::new(ErrorCode::Refused, message)))
}

impl Drafting<'_> {
    pub(crate) fn run(&mut self, transaction: &Transaction) -> Result<()> {
        if transaction.ops.len() > MAX_OPS {
            return Err(Error::invalid(format!("a transaction can hold at most {MAX_OPS} ops; split it")).at("ops"));
        }
        for (index, op) in transaction.ops.iter().enumerate() {
            self.dispatch(op).map_err(|Fault(part, error)| error.at(format_args!("ops[{index}].{part}")))?;
        }
        Ok(())
    }

    /// Runs an op that Weft made up, whose parts mean nothing to the person.
    pub(crate) fn run_op(&mut self, op: impl Into<Op>) -> Result<()> {
        self.dispatch(&op.into()).map_err(|Fault(_, error)| error)
    }

    pub(crate) fn free_name(&self, parent: Option<EntityId>, wanted: &str) -> String {
        free_name(self.scene().tree(), parent, wanted)
    }

    fn dispatch(&mut self, op: &Op) -> Result<(), Fault> {
        match op {
            Op::Add(op) => self.add(op),
            Op::Set(op) => self.set(op),
            Op::Clear(op) => self.clear(op),
            Op::Remove(op) => self.remove(op),
            Op::Reparent(op) => self.reparent(op),
            Op::Rename(op) => self.rename(op),
            Op::Delete(op) => self.delete(op),
            Op::Duplicate(op) => self.duplicate(op),
        }
    }

    fn add(&mut self, Add { path, components }: &Add) -> Result<(), Fault> {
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
        self.check_depth(parent, 0, "path")?;

        let place = tree.end_of(parent);
        let entity = self.new_entity();
        let mut values = vec![
            (self.key(entity, EntityField::Name), name.into()),
            (self.key(entity, EntityField::Place), encode_place(&place)),
        ];
        for (component, data) in components {
            let part = format!("components.{component}");
            let component = ComponentId::find(component).map_err(Error::invalid).at(&part)?;
            let data = data.as_object().ok_or_else(|| Error::invalid("expected an object of fields")).at(&part)?;
            values.extend(self.component_values(entity, component, data, &part)?);
        }
        self.write(values);
        self.added.push(entity);
        self.warn_of_namesake(entity);
        Ok(())
    }

    fn set(&mut self, Set { entity, component, data }: &Set) -> Result<(), Fault> {
        let (entity, component) = self.find_component(entity, component)?;
        let values = self.component_values(entity, component, data, "data")?;
        self.write(values);
        Ok(())
    }

    fn clear(&mut self, Clear { entity, component, fields }: &Clear) -> Result<(), Fault> {
        let (entity, component) = self.find_component(entity, component)?;
        let find = |(index, name): (usize, &String)| {
            component.find_field(name).map_err(Error::invalid).at(format_args!("fields[{index}]"))
        };
        let fields = match fields {
            Some(names) => names.iter().enumerate().map(find).collect::<Result<Vec<_>, _>>()?,
            None => component.fields().collect(),
        };
        self.write(
            fields.into_iter().map(|field| (self.key(entity, EntityField::Field(field)), Stored::Null)).collect(),
        );
        Ok(())
    }

    fn remove(&mut self, Remove { entity, component }: &Remove) -> Result<(), Fault> {
        let (entity, component) = self.find_component(entity, component)?;
        if component == ComponentId::Transform {
            return refuse("component", "every entity has a Transform; reset it with \"clear\"");
        }
        let fields = component.fields().map(EntityField::Field).chain([EntityField::Component(component)]);
        self.write(fields.map(|field| (self.key(entity, field), Stored::Null)).collect());
        Ok(())
    }

    fn reparent(&mut self, Reparent { entity, parent }: &Reparent) -> Result<(), Fault> {
        let entity = self.find_movable(entity, "moved")?;
        let (scene, tree) = (self.scene(), self.scene().tree());
        let parent = (parent != "/").then(|| tree.find(parent)).transpose().at("parent")?;
        if parent == tree.parent(entity) {
            return Ok(());
        }
        if parent.is_some_and(|parent| tree.lineage(parent).any(|ancestor| ancestor == entity)) {
            return refuse("parent", format_args!("{} cannot go inside itself", tree.path(entity)));
        }
        self.check_depth(parent, tree.walk(Some(entity)).map(|(_, depth)| depth).max().unwrap_or(0), "parent")?;

        let shift = scene.world_matrix(parent).inverse() * scene.world_matrix(tree.parent(entity));
        let mut values = vec![(self.key(entity, EntityField::Place), encode_place(&tree.end_of(parent)))];
        values.extend(self.keep_pose(entity, &shift)?);
        self.write(values);
        self.warn_of_namesake(entity);
        Ok(())
    }

    /// The fields that change when the entity's parent space is moved by `shift`.
    fn keep_pose(&mut self, entity: EntityId, shift: &DAffine3) -> Result<Vec<(Key, Stored)>, Fault> {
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
            self.warnings.push(format!("{name} changed shape: an uneven scale would shear it under its new parent"));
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
                values.push((self.key(entity, EntityField::Field(field)), encode_field(field, &value)));
            }
        }
        Ok(values)
    }

    fn rename(&mut self, Rename { entity, name }: &Rename) -> Result<(), Fault> {
        let entity = self.scene().tree().find(entity).at("entity")?;
        check_name(name).at("name")?;
        self.write(vec![(self.key(entity, EntityField::Name), name.as_str().into())]);
        self.warn_of_namesake(entity);
        Ok(())
    }

    fn delete(&mut self, Delete { entity }: &Delete) -> Result<(), Fault> {
        let entity = self.find_movable(entity, "deleted")?;
        self.write(vec![(self.key(entity, EntityField::Deleted), Stored::Bool(true))]);
        Ok(())
    }

    fn duplicate(&mut self, Duplicate { entity, name }: &Duplicate) -> Result<(), Fault> {
        let root = self.find_movable(entity, "duplicated")?;
        name.as_deref().map(check_name).transpose().at("name")?;
        let tree = self.scene().tree();
        let place = tree.end_of(tree.parent(root));
        let name = name.clone().unwrap_or_else(|| self.free_name(place.parent, &self.stage().name(root)));
        let originals: Vec<(EntityId, Place)> =
            tree.walk(Some(root)).filter_map(|(entity, _)| Some((entity, tree.place(entity)?.clone()))).collect();
        // A few ops that each double the scene would otherwise run out of memory before the change is refused.
        if self.pending_writes() + 2 * originals.len() > MAX_WRITES {
            return Err(Malformed::TooManyWrites).at("entity");
        }

        let copies: HashMap<EntityId, EntityId> = originals.iter().map(|(it, _)| (*it, self.new_entity())).collect();
        let mut values = Vec::new();
        for (original, Place { parent, order }) in originals {
            let mut registers = self.registers(original);
            let mut put = |field: EntityField, value| registers.insert(field.to_string(), value);
            if original == root {
                put(EntityField::Name, name.as_str().into());
                put(EntityField::Place, encode_place(&place));
            } else {
                put(EntityField::Place, encode_place(&Place { parent: parent.map(|parent| copies[&parent]), order }));
            }
            let layer = self.stage().layer();
            values
                .extend(registers.into_iter().map(|(field, value)| (Key::new(copies[&original], layer, field), value)));
        }
        self.write(values);
        self.added.push(copies[&root]);
        self.warn_of_namesake(copies[&root]);
        Ok(())
    }

    fn component_values(
        &self,
        entity: EntityId,
        component: ComponentId,
        data: &Fields,
        part: &str,
    ) -> Result<Vec<(Key, Stored)>, Fault> {
        let value = |(name, json): (&String, &Json)| {
            let field = component.find_field(name)?;
            let value = match (field.kind(), json) {
                (FieldKind::Asset, Json::String(asset)) => Value::Asset(Some(self.find_asset(asset)?)),
                (kind, json) => kind.from_json(json)?,
            };
            Ok::<_, String>((self.key(entity, EntityField::Field(field)), encode_field(field, &value)))
        };
        let presence = (self.key(entity, EntityField::Component(component)), Stored::Bool(true));
        let presence = (component != ComponentId::Transform).then_some(Ok(presence));
        let fields = data.iter().map(|it| value(it).map_err(Error::invalid).at(format_args!("{part}.{}", it.0)));
        presence.into_iter().chain(fields).collect()
    }

    /// By id, by path in the project folder, or by name.
    fn find_asset(&self, reference: &str) -> Result<AssetId, String> {
        let (assets, wanted) = (self.scene().assets(), reference.replace('\\', "/").to_lowercase());
        let by_id = reference.parse().ok().filter(|id| assets.contains_key(id));
        let by_path = || assets.iter().find(|(_, asset)| asset.path.to_lowercase() == wanted).map(|(&id, _)| id);
        let by_name =
            || assets.keys().copied().find(|&id| self.stage().catalog().asset_name(id).to_lowercase() == wanted);
        let hint = || did_you_mean(reference, assets.values().map(|asset| &asset.path));
        by_id.or_else(by_path).or_else(by_name).ok_or_else(|| format!("there is no asset {reference:?}{}", hint()))
    }

    fn find_component(&self, entity: &str, component: &str) -> Result<(EntityId, ComponentId), Fault> {
        let entity = self.scene().tree().find(entity).at("entity")?;
        Ok((entity, ComponentId::find(component).map_err(Error::invalid).at("component")?))
    }

    fn find_movable(&self, reference: &str, done: &str) -> Result<EntityId, Fault> {
        match self.scene().tree().find(reference).at("entity")? {
            EntityId::WORLD => refuse("entity", format_args!("the scene's root cannot be {done}")),
            entity => Ok(entity),
        }
    }

    fn check_depth(&self, parent: Option<EntityId>, height: usize, part: &str) -> Result<(), Fault> {
        if parent.map_or(0, |parent| self.scene().tree().lineage(parent).count()) + height > MAX_DEPTH {
            return refuse(part, format_args!("entities can be nested at most {MAX_DEPTH} deep"));
        }
        Ok(())
    }

    fn warn_of_namesake(&mut self, entity: EntityId) {
        let (tree, name) = (self.scene().tree(), self.stage().name(entity));
        let second = tree.namesakes(tree.parent(entity), &name).nth(1);
        if let Some(second) = second {
            let later = if tree.segment(entity) == weft_format::prim_name(&name) { second } else { entity };
            self.warnings.push(format!("two siblings are called {name:?}, so one has the path {}", tree.path(later)));
        }
    }
}

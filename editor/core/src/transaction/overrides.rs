//! Moving values between layers, and between an instance and its prefab.

use std::collections::HashMap;

use weft_doc::{Key, Value};
use weft_format::{EntityId, LayerId, Order, Place, schema::ComponentId};
use weft_stage::{EntityField, Layer, Seat, entity_key};

use super::{
    copying::{Copying, Opinions, cleared, keyed},
    fault::{At, Checked, required},
    fields::{find_component, find_entity_fields, given},
    *,
};

/// Which of an entity's opinions an op is about.
enum Scope {
    All,
    Component(ComponentId),
    Fields(ComponentId, Vec<EntityField>),
}

impl Scope {
    fn new(component: Option<&str>, fields: Option<&[String]>) -> Checked<Self> {
        let component = component.map(find_component).transpose()?;
        Ok(match fields {
            Some(_) => {
                required(component, "component").and_then(|it| Ok(Self::Fields(it, find_entity_fields(it, fields)?)))?
            }
            None => component.map_or(Self::All, Self::Component),
        })
    }

    /// The opinions to take away, and those to put elsewhere: a value needs its component wherever it goes.
    fn split(&self, mut opinions: Opinions) -> (Opinions, Opinions) {
        let (component, fields) = match self {
            Self::All => return (opinions.clone(), opinions),
            Self::Component(component) => (*component, component.fields().map(EntityField::Field).collect()),
            Self::Fields(component, fields) => (*component, fields.clone()),
        };
        let presence = opinions.remove_entry(component.name());
        let is_whole = matches!(self, Self::Component(_));
        let is_wanted = |field: EntityField| {
            (is_whole && field.component() == Some(component))
                || fields.contains(&field)
                || field.field().is_some_and(|it| fields.contains(&EntityField::Field(it)))
        };
        opinions.retain(|field, _| EntityField::parse(field).is_some_and(is_wanted));
        let with = |presence: Option<_>| opinions.clone().into_iter().chain(presence).collect();
        (with(presence.clone().filter(|_| is_whole)), with(presence.filter(|_| is_whole || !opinions.is_empty())))
    }
}

pub(super) fn belongs_to_the_instance(field: &str) -> bool {
    EntityField::parse(field).is_some_and(EntityField::belongs_to_the_instance)
}

impl Drafting<'_> {
    pub(super) fn move_override(&mut self, MoveOverride { entity, component, fields, to }: &MoveOverride) -> Checked {
        let (entity, scope) = (self.find_even_hidden(entity)?, Scope::new(component.as_deref(), fields.as_deref())?);
        let (from, to) =
            (self.layer_for(entity, "entity")?, find_layer(self.catalog(), self.layer.scene, to).at("to")?);
        let (taken, put) = scope.split(self.opinions(&[from], entity));
        if put.is_empty() {
            return Err(Error::refused(format!("the layer {} has no such value", self.catalog().layer_name(from))))
                .at("layer");
        }
        self.enter(to);
        let to = self.layer_for(entity, "to")?;
        let moved: Vec<EntityField> = taken.keys().filter_map(|field| EntityField::parse(field)).collect();
        self.write(cleared(entity, from, &taken).collect());
        self.write(keyed(entity, to, put).collect());
        if let Scope::Fields(component, _) = scope {
            self.tidy(entity, from, component);
        }
        self.warn_if_hidden(entity, to, moved.into_iter().filter(|field| !matches!(field, EntityField::Component(_))));
        Ok(())
    }

    pub(super) fn apply_or_revert(&mut self, PrefabOp { action, entity, component, fields, .. }: &PrefabOp) -> Checked {
        let entity = self.find_even_hidden(required(entity.as_deref(), "entity")?)?;
        let scope = Scope::new(component.as_deref(), fields.as_deref())?;
        let instance = self.stage().instance_around(entity).unwrap_or(entity);
        let (scene, prefab, applies) = (self.layer.scene, self.shown_prefab(instance)?, *action == PrefabAction::Apply);
        let is_whole = entity == instance && matches!(scope, Scope::All);
        let parts = if is_whole { self.stage().parts_of(instance) } else { Vec::new() };
        let stack = self.stage().stack().to_vec();

        let (mut values, mut adopted) = (Vec::new(), HashMap::new());
        for entity in parts.into_iter().chain([entity]) {
            let overrides = |layers: &[Layer]| {
                let mut opinions = self.opinions(layers, entity);
                opinions.retain(|field, _| !(is_whole && entity == instance && belongs_to_the_instance(field)));
                scope.split(opinions)
            };
            stack.iter().for_each(|&layer| values.extend(cleared(entity, layer, &overrides(&[layer]).0)));
            if applies {
                values.extend(self.in_prefab(instance, entity, overrides(&stack).1));
            }
        }
        if is_whole {
            let added =
                self.content().children(scene, Some(instance)).filter(|&child| stack.contains(&self.home(child)));
            let added: Vec<EntityId> = added.collect();
            values.extend(added.iter().map(|&child| (EntityField::Deleted.key(child, scene), Value::Bool(true))));
            if applies {
                values.extend(self.adopted((instance, prefab), added, &mut adopted)?);
            }
        }
        let inner = |target: EntityId| {
            let is_part = self.stage().instance_around(target).unwrap_or(target) == instance;
            adopted.get(&target).copied().or(is_part.then(|| target.relative_to(instance)))
        };
        self.write(self.carry_references(values, (instance, prefab), inner));
        if !adopted.is_empty() {
            self.redirect_scene(scene, |target| Some(adopted.get(&target)?.inside(instance)));
        }
        if let Scope::Fields(component, _) = scope {
            stack.into_iter().for_each(|layer| self.tidy(entity, layer, component));
        }
        let mut nested = self.content().instances(prefab).filter(|_| applies && is_whole);
        nested.try_for_each(|(_, inner)| self.check_nesting(prefab, inner, "entity"))
    }

    /// Each value goes to the variant that gives the present one, or else to the layer that defines the entity.
    fn in_prefab(&self, instance: EntityId, entity: EntityId, opinions: Opinions) -> Vec<(Key, Value)> {
        let (stack, source) = (self.stage().stack_of(instance), entity.relative_to(instance));
        let home = self.holder_in_prefab(instance, entity).1;
        let (mut presences, mut values) = (Vec::new(), Vec::new());
        for (name, value) in opinions {
            let field = EntityField::parse(&name);
            let gives = |&layer: &Layer| {
                field.zip(self.content().source(layer, source)).is_some_and(|(field, it)| it.opinion.covers(field))
            };
            let layer = stack.iter().copied().find(gives).unwrap_or(home);
            presences.extend(field.and_then(EntityField::component).and_then(|it| given(source, layer, it)));
            values.push((entity_key(source, layer, &name), value));
        }
        [presences, values].concat()
    }

    /// The entity of the instance's own prefab that a part is or is inside, and the layer that defines it.
    fn holder_in_prefab(&self, instance: EntityId, part: EntityId) -> (EntityId, Layer) {
        let stage = self.stage();
        let prefab = stage.stack_of(instance).first().map_or(stage.id(), |layer| layer.scene);
        let mut holders = std::iter::successors(Some(part), |&inner| stage.owner(inner));
        let holder =
            holders.find(|&holder| stage.owner(holder) == Some(instance)).unwrap_or(instance).relative_to(instance);
        (holder, Layer { scene: prefab, inner: self.content().record(prefab, holder).home })
    }

    /// Copies the children that were added to an instance into its prefab, and notes each one's copy.
    fn adopted(
        &mut self,
        (instance, prefab): (EntityId, LayerId),
        mut added: Vec<EntityId>,
        copies: &mut HashMap<EntityId, EntityId>,
    ) -> Checked<Vec<(Key, Value)>> {
        let (scene, mut values) = (self.layer.scene, Vec::new());
        added.sort_by_cached_key(|&child| (self.content().seat(scene, child).map(|seat| seat.place), child));
        let mut last: Option<Order> = None;
        for child in added {
            let parent = self.content().seat(scene, child).and_then(|seat| seat.holder());
            let parent =
                parent.filter(|&parent| self.stage().instance_around(parent) == Some(instance)).unwrap_or(instance);
            let (holder, home) = self.holder_in_prefab(instance, parent);
            let siblings =
                self.content().children(prefab, Some(holder)).filter_map(|it| self.content().seat(prefab, it));
            let order = Order::after(siblings.map(|seat| seat.place.order).chain(last).max().as_ref());
            let part = Some(parent.relative_to(instance).relative_to(holder)).filter(|&part| part != EntityId::WORLD);
            last = Some(order.clone());

            let mut copying = Copying::new(scene, prefab, Some((self.stage().stack().to_vec(), home)));
            self.copy_tree(&mut copying, child, Seat { place: Place { parent: Some(holder), order }, part })?;
            copies.extend(copying.copies.iter().map(|(&original, &(copy, _))| (original, copy)));
            values.extend(copying.values);
        }
        Ok(values)
    }
}

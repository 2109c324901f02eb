//! Making a prefab, placing it, and unpacking an instance.

use std::collections::BTreeMap;

use weft_doc::{Key, Value};
use weft_format::{EntityId, LayerId, Place};
use weft_stage::{
    EntityField, Layer, Loading, MAX_NESTED_INSTANCES, MAX_NESTING, Register, SceneField, Seat, Severed, encode_id,
    entity_key, file_name,
};

use super::{
    copying::{Copying, cleared, is_opinion, keyed},
    fault::{At, Checked, refuse, required},
    overrides::belongs_to_the_instance,
    references::redirect,
    variants::{choice, find_variant},
    *,
};

impl Drafting<'_> {
    pub(super) fn prefab_op(&mut self, op: &PrefabOp) -> Checked {
        match op.action {
            PrefabAction::Make => self.make(op),
            PrefabAction::Unpack => self.unpack(required(op.entity.as_deref(), "entity")?),
            PrefabAction::Apply | PrefabAction::Revert => self.apply_or_revert(op),
        }
    }

    pub(super) fn load(&mut self, Load { entity, loading }: &Load) -> Checked {
        let entity = self.find_own(entity, "loaded or unloaded")?;
        if self.stage().record(entity).prefab.is_none() {
            return refuse("entity", format_args!("{} is not an instance of a prefab", self.stage().name(entity)));
        }
        self.write(vec![(EntityField::Loading.key(entity, self.layer.scene), loading.encode())]);
        Ok(())
    }

    /// What makes a new entity an instance.
    pub(super) fn instance_values(
        &self,
        (entity, layer): (EntityId, Layer),
        prefab: &str,
        variants: &BTreeMap<String, String>,
        loading: Option<Loading>,
    ) -> Checked<Vec<(Key, Value)>> {
        let (catalog, id) = (self.catalog(), find_scene(self.catalog(), prefab, true).at("prefab")?);
        if !catalog.is_prefab(id) {
            return refuse("prefab", format_args!("{prefab} is a scene, and only a prefab can be placed"));
        }
        let chosen = variants.iter().map(|(set, name)| {
            let variant = find_variant(catalog, id, set, name).at(format_args!("variants.{set}"))?;
            Ok((choice(set).key(entity, layer), encode_id(Some(variant))))
        });
        let link =
            [(EntityField::Prefab, encode_id(Some(id))), (EntityField::Loading, loading.unwrap_or_default().encode())];
        link.map(|(field, value)| Ok((field.key(entity, layer.scene), value))).into_iter().chain(chosen).collect()
    }

    /// Refuses an instance that has just been put where it cannot show.
    pub(super) fn check_link(&self, entity: EntityId, part: &str) -> Checked {
        self.stage().record(entity).prefab.map_or(Ok(()), |written| self.check_nesting(self.layer.scene, written, part))
    }

    pub(super) fn check_nesting(&self, outer: LayerId, inner: LayerId, part: &str) -> Checked {
        let name = self.catalog().scene_name(outer);
        match self.content().link(outer, inner) {
            Err(Severed::Cycle) => refuse(part, format_args!("the prefab {name} would contain itself")),
            Err(Severed::TooLarge) => refuse(
                part,
                format_args!(
                    "a prefab can be at most {MAX_NESTING} deep, and hold at most {MAX_NESTED_INSTANCES} instances"
                ),
            ),
            _ => Ok(()),
        }
    }

    /// The prefab that an instance shows.
    pub(super) fn shown_prefab(&self, instance: EntityId) -> Checked<LayerId> {
        let (stage, name) = (self.stage(), self.stage().name(instance));
        match (stage.stack_of(instance).first(), stage.record(instance).prefab) {
            (Some(layer), _) => Ok(layer.scene),
            (None, Some(_)) => refuse("entity", format_args!("the prefab of {name} is not loaded, or is missing")),
            (None, None) => refuse("entity", format_args!("{name} is not an instance of a prefab")),
        }
    }

    fn make(&mut self, PrefabOp { entity, entities, name, .. }: &PrefabOp) -> Checked {
        let find = |reference: &String| self.find_own(reference, "made a prefab");
        let chosen = self.topmost(entity.iter().chain(entities.iter().flatten()).map(find).collect::<Checked<_>>()?);
        let first = required(chosen.first().copied(), "entity")?;
        let own_name = file_name(&self.stage().name(first));
        let name = name.as_deref().map_or(Ok(own_name.as_str()), check_file_name).at("name")?;
        if self.catalog().layer_in(&format!("Prefabs/{name}.usda")).is_some() {
            return refuse("name", format_args!("there is a prefab called {name:?} already; choose another name"));
        }
        // A prefab has one root, which is no instance.
        let is_root = chosen.len() == 1 && self.stage().record(first).prefab.is_none();
        let root = if is_root { first } else { self.gather(&chosen, name, None)? };

        let (scene, stack) = (self.layer.scene, self.stage().stack().to_vec());
        let prefab = LayerId(self.random.u32(1..).to_be_bytes());
        let mut copying = Copying::new(scene, prefab, Some((stack.clone(), prefab.into())));
        let mut values = vec![
            (Register::Scene(prefab, SceneField::Name).key(), name.into()),
            (Register::Scene(prefab, SceneField::Prefab).key(), Value::Bool(true)),
            (EntityField::Prefab.key(root, scene), encode_id(Some(prefab))),
        ];
        for (child, seat) in self.children_to_copy(&copying, root, EntityId::WORLD) {
            self.copy_tree(&mut copying, child, seat)?;
            values.push((EntityField::Deleted.key(child, scene), Value::Bool(true)));
        }
        let shared = |layers: &[Layer]| {
            let mut opinions = self.opinions(layers, root);
            opinions.retain(|field, _| !belongs_to_the_instance(field));
            opinions
        };
        values.extend(keyed(EntityId::WORLD, prefab.into(), shared(&stack)));
        stack.iter().for_each(|&layer| values.extend(cleared(root, layer, &shared(&[layer]))));
        self.warn_of_layers_left_out(&copying, scene);
        values.append(&mut copying.values);
        let inner = |target| copying.copy_of(target).or((target == root).then_some(EntityId::WORLD));
        self.write(self.carry_references(values, (root, prefab), inner));
        self.redirect_scene(scene, |target| Some(copying.copy_of(target)?.inside(root)));
        self.check_link(root, "entity")?;
        self.added.push(root);
        Ok(())
    }

    fn warn_of_layers_left_out(&mut self, copying: &Copying, scene: LayerId) {
        let layers = self.catalog().layers(scene).iter().filter(|inner| !copying.takes(Some(inner.id)));
        let layers = layers.map(|inner| Layer { scene, inner: Some(inner.id) });
        let lost =
            layers.filter(|&layer| self.content().subjects(layer).iter().any(|it| copying.copies.contains_key(it)));
        for name in lost.map(|layer| self.catalog().layer_name(layer)).collect::<Vec<_>>() {
            self.warn(format!(
                "the layer {name} is not in effect, so what it says of these entities is not in the prefab"
            ));
        }
    }

    fn unpack(&mut self, reference: &str) -> Checked {
        let instance = self.find_own(reference, "unpacked")?;
        let (scene, prefab, home) = (self.layer.scene, self.shown_prefab(instance)?, self.home(instance));
        let stack = self.stage().stack_of(instance).to_vec();
        let mut added: Vec<(Seat, EntityId)> = self
            .content()
            .children(scene, Some(instance))
            .filter_map(|it| Some((self.content().seat(scene, it)?, it)))
            .collect();
        added.sort_by(|left, right| (&left.0.place, left.1).cmp(&(&right.0.place, right.1)));

        let mut copying = Copying::new(prefab, scene, Some((stack.clone(), home)));
        for (child, seat) in self.children_to_copy(&copying, EntityId::WORLD, instance) {
            self.copy_tree(&mut copying, child, seat)?;
        }
        let mut root = self.opinions(&stack, EntityId::WORLD);
        root.retain(|field, _| !matches!(EntityField::parse(field), Some(EntityField::Variant(_))));
        let mut values: Vec<_> = copying.values.drain(..).chain(keyed(instance, home, root)).collect();
        redirect(&mut values, |target| copying.copy_of(target).or((target == EntityId::WORLD).then_some(instance)));
        let mut values = BTreeMap::from_iter(values);
        // Overrides stay in their layers, and nothing of the prefab's may come to hide one.
        let copies = copying.copies.iter().map(|(&source, &(copy, _))| (source.inside(instance), copy));
        for (part, copy) in copies.chain([(instance, instance)]) {
            for (field, value) in self.opinions(self.stage().stack(), part) {
                if !(value == Value::Bool(true)
                    && matches!(EntityField::parse(&field), Some(EntityField::Component(_))))
                {
                    values.remove(&entity_key(copy, home, &field));
                }
            }
            let overrides = self.registers(scene, part).into_iter().filter(|((_, field), _)| is_opinion(field));
            values.extend(overrides.map(|((layer, field), value)| (entity_key(copy, layer, &field), value)));
        }
        values
            .extend([EntityField::Prefab, EntityField::Loading].map(|field| (field.key(instance, scene), Value::Null)));
        self.write(values.into_iter().collect());
        self.redirect_scene(scene, |target| copying.copy_of(target.relative_to(instance)));

        for (seat, child) in added {
            let (holder, within) =
                seat.part.and_then(|part| copying.copies.get(&part).copied()).unwrap_or((instance, None));
            let place = Place { parent: within.or(Some(holder)), ..self.scene().tree().end_of(Some(holder)) };
            let seat = Seat { place, part: within.map(|within| holder.relative_to(within)) };
            self.write(vec![(EntityField::Place.key(child, scene), seat.encode())]);
        }
        Ok(())
    }
}

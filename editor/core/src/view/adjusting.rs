//! The inspector's edits, each made to everything that is selected, and how the selection's values differ.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use serde_json::Value as Json;
use ts_rs::TS;
use weft_format::{
    Components, EntityId,
    schema::{ComponentId, FieldKind, Value},
};

use super::View;
use crate::{
    Error, Result,
    transaction::{Clear, Fields, Op, Remove, Set, Transaction},
};

/// All but `add` and `paste` leave out the entities that lack the component.
#[derive(Clone, Debug, Deserialize, TS)]
#[serde(tag = "kind", rename_all = "camelCase")]
pub enum Adjustment {
    Set {
        component: String,
        field: String,
        value: Json,
        /// Of a vector, the one number to take. Each entity keeps its other two.
        #[ts(optional = nullable)]
        axis: Option<usize>,
    },
    /// With no field, all of them.
    Reset {
        component: String,
        #[ts(optional = nullable)]
        field: Option<String>,
    },
    Add {
        component: String,
    },
    Remove {
        component: String,
    },
    /// Gives each the component that was last copied, with its values and no others.
    Paste,
}

/// How the rest of the selection differs from the entity that was selected last.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, TS)]
pub struct Variety {
    /// `Component.field`, and for a vector also `Component.field.0` and so on, or `Script.properties.name`.
    pub mixed: BTreeSet<String>,
    /// Its components that not all have.
    pub partial: BTreeSet<String>,
}

#[derive(Default)]
pub(super) struct Adjusting {
    copied: Option<(ComponentId, Fields)>,
    /// With the selection's version. They are forgotten when the world changes.
    variety: Option<(u64, Variety)>,
}

impl Adjusting {
    pub(super) fn forget_variety(&mut self) {
        self.variety = None;
    }

    pub(super) fn copied(&self) -> Option<String> {
        self.copied.as_ref().map(|(component, _)| component.name().to_owned())
    }
}

impl View {
    pub(super) fn copy_component(&mut self, name: &str) -> Result<()> {
        let component = ComponentId::find(name).map_err(Error::invalid)?;
        let components = self.selection.active().and_then(|active| self.world.components(active));
        let components = components.ok_or_else(|| Error::refused("Select something first."))?;
        let own = components.explicit_values().filter(|(field, _)| field.component() == component);
        let data = own.map(|(field, value)| (field.name().to_owned(), field.kind().to_json(value))).collect();
        self.adjusting.copied = Some((component, data));
        Ok(())
    }

    pub(super) fn transaction_of(&self, adjustment: Adjustment) -> Result<Transaction> {
        let component = match &adjustment {
            Adjustment::Paste => self.adjusting.copied().ok_or_else(|| Error::refused("Copy a component first."))?,
            Adjustment::Set { component, .. }
            | Adjustment::Reset { component, .. }
            | Adjustment::Add { component }
            | Adjustment::Remove { component } => component.clone(),
        };
        let id = ComponentId::find(&component).map_err(Error::invalid)?;
        let (verb, has) = match &adjustment {
            Adjustment::Set { field, .. } => (format!("Set {field} of"), Some(true)),
            Adjustment::Reset { field, .. } => {
                (format!("Reset {} of", field.as_ref().unwrap_or(&component)), Some(true))
            }
            Adjustment::Add { .. } => (format!("Add {component} to"), Some(false)),
            Adjustment::Remove { .. } => (format!("Remove {component} from"), Some(true)),
            Adjustment::Paste => (format!("Paste {component} on"), None),
        };
        let subjects: Vec<EntityId> =
            self.selection.iter().filter(|&it| has != Some(!self.world.has(it, id))).collect();
        let ops = subjects.iter().flat_map(|&entity| self.ops_for(entity, id, &adjustment));
        Ok(Transaction::new(self.label(&verb, subjects.iter().copied()), ops))
    }

    fn ops_for(&self, id: EntityId, kind: ComponentId, adjustment: &Adjustment) -> Vec<Op> {
        let (entity, component) = (id.to_string(), kind.name().to_owned());
        let clear = |fields| Op::from(Clear { entity: entity.clone(), component: component.clone(), fields });
        let set = |data| Op::from(Set { entity: entity.clone(), component: component.clone(), data });
        match adjustment {
            Adjustment::Set { field, value, axis, .. } => {
                let own = || Some(self.world.report(id)?.components.get(&component)?.get(field)?.clone());
                let merged = axis.and_then(|axis| {
                    let mut own = own()?;
                    *own.get_mut(axis)? = value.get(axis)?.clone();
                    Some(own)
                });
                vec![set(Fields::from_iter([(field.clone(), merged.unwrap_or_else(|| value.clone()))]))]
            }
            Adjustment::Reset { field, .. } => vec![clear(field.clone().map(|field| vec![field]))],
            Adjustment::Add { .. } => vec![set(Fields::new())],
            Adjustment::Remove { .. } => vec![Remove { entity: entity.clone(), component: component.clone() }.into()],
            Adjustment::Paste => {
                vec![clear(None), set(self.adjusting.copied.clone().map(|it| it.1).unwrap_or_default())]
            }
        }
    }

    pub(super) fn variety(&mut self) -> Variety {
        let version = self.selection.version();
        let known = self.adjusting.variety.take().filter(|(known, _)| *known == version && !self.is_playing());
        let (_, variety) = self.adjusting.variety.insert(known.unwrap_or_else(|| {
            let mut variety = Variety::default();
            if let Some(active) = self.selection.active().and_then(|active| self.world.components(active)) {
                let others = self.selection.iter().filter_map(|entity| self.world.components(entity));
                others.for_each(|other| variety.add(&active, &other));
            }
            (version, variety)
        }));
        variety.clone()
    }
}

impl Variety {
    fn add(&mut self, active: &Components, other: &Components) {
        let (shared, partial): (Vec<_>, Vec<_>) = active.present().partition(|&component| other.has(component));
        self.partial.extend(partial.into_iter().map(|component| component.name().to_owned()));
        for field in shared.into_iter().flat_map(ComponentId::fields) {
            let parts: Vec<String> = match (active.value(field), other.value(field)) {
                (own, theirs) if own == theirs => continue,
                (Value::Vector(own), Value::Vector(theirs)) if matches!(field.kind(), FieldKind::Vector { .. }) => {
                    (0..3).filter(|&axis| own[axis] != theirs[axis]).map(|axis| axis.to_string()).collect()
                }
                (Value::Properties(own), Value::Properties(theirs)) => {
                    let names = own.keys().chain(theirs.keys());
                    names.filter(|&name| own.get(name) != theirs.get(name)).map(ToString::to_string).collect()
                }
                _ => Vec::new(),
            };
            self.mixed.extend(parts.into_iter().map(|part| format!("{field}.{part}")).chain([field.to_string()]));
        }
    }
}

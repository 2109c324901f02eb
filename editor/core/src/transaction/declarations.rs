//! Holding what a transaction wrote against what its scripts say.
//!
//! This comes after the last op, because a script may be written after what names or requires it.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use weft_doc::Value as Stored;
use weft_format::{
    EntityId, ScriptId,
    schema::{Property, Script},
};
use weft_script::{Checked, PropertyKind};
use weft_stage::{EntityField, Layer, Name, Register, decode_property, encode_property};

use super::{Drafting, Op, ScriptAction, Transaction, find_script};

/// What has been learnt of each module. `None` if there is no such script.
type Declarations = BTreeMap<Arc<str>, Option<Checked>>;

impl Drafting<'_> {
    pub(super) fn consult_scripts(&mut self, transaction: &Transaction) {
        let written = transaction.ops.iter().filter_map(|step| match &step.op {
            Op::ScriptOp(op) if op.action == ScriptAction::Add || op.contents.is_some() || op.example.is_some() => {
                find_script(self.content().scripts(), &op.module).ok()
            }
            _ => None,
        });
        written.collect::<BTreeSet<_>>().into_iter().for_each(|script| self.warn_of_problems(script));

        let of_scripts = self.written().filter(|(key, value)| key.field().starts_with("Script.") && !value.is_null());
        let of_scripts: Vec<_> = of_scripts.map(|(key, value)| (Register::parse(key), value.clone())).collect();
        let mut declarations = Declarations::new();
        for (register, value) in of_scripts {
            match register {
                Some(Register::Entity(entity, layer, EntityField::Property(name))) => {
                    self.fit_property((entity, layer, name), &value, &mut declarations);
                }
                _ => self.warn_if_missing(value.as_text().unwrap_or_default()),
            }
        }
    }

    /// A script that does not load is stored all the same, as it is while someone types.
    fn warn_of_problems(&mut self, script: ScriptId) {
        let module = self.content().scripts().module(script).unwrap_or_default();
        let problems = self.check_module(&module).map(|checked| checked.problems).unwrap_or_default();
        problems.into_iter().for_each(|problem| self.warn(problem.to_string()));
    }

    fn check_module(&self, module: &str) -> Option<Checked> {
        let gameplay = self.scene().gameplay();
        gameplay.script(module).map(|(_, source)| weft_script::check(module, &source.text, gameplay))
    }

    fn warn_if_missing(&mut self, stored: &str) {
        let scripts = self.content().scripts();
        let module = scripts.resolve(stored);
        if let Some(error) = find_script(scripts, &module).err().filter(|_| !module.is_empty()) {
            self.warn(error.message);
        }
    }

    /// Turns a path into a reference if that is what the script declares, and warns of a value of another type.
    fn fit_property(
        &mut self,
        (entity, layer, name): (EntityId, Layer, Name),
        value: &Stored,
        known: &mut Declarations,
    ) {
        self.enter(layer);
        let script = self.scene().components(entity).and_then(|components| components.get::<Script>());
        let Some((Script { module, .. }, value)) = script.zip(decode_property(value).unwrap_or_default()) else {
            return;
        };
        let checked = known.entry(module.clone()).or_insert_with(|| self.check_module(&module));
        let declared = checked.iter().flat_map(|checked| &checked.properties).find(|it| it.name == name.as_str());
        let Some(kind) = declared.map(|declared| declared.kind) else { return };
        let reference = match (kind, &value) {
            (PropertyKind::Entity | PropertyKind::Asset, Property::Text(path)) if path.is_empty() => return,
            (PropertyKind::Entity, Property::Text(path)) => {
                self.scene().tree().find(path).map(Property::Entity).map_err(|error| error.to_string())
            }
            (PropertyKind::Asset, Property::Text(path)) => self.find_asset(path).map(Property::Asset),
            _ if suits(kind, &value) => return,
            _ => Err(format!("{module} declares the type {}, and this is {}", kind.name(), value.to_json())),
        };
        match reference {
            Ok(it) => self.write(vec![(EntityField::Property(name).key(entity, layer), encode_property(&it))]),
            Err(why) => self.warn(format!("the property {name} of {}: {why}", self.stage().name(entity))),
        }
    }
}

/// Whether a value will do for a declared type. An entity or an asset may go by its path.
pub(crate) fn suits(kind: PropertyKind, value: &Property) -> bool {
    kind == kind_of(value)
        || matches!(
            (kind, value),
            (PropertyKind::Color, Property::Vector(_))
                | (PropertyKind::Entity | PropertyKind::Asset, Property::Text(_))
        )
}

pub(crate) fn kind_of(value: &Property) -> PropertyKind {
    match value {
        Property::Bool(_) => PropertyKind::Bool,
        Property::Number(_) => PropertyKind::Number,
        Property::Text(_) => PropertyKind::String,
        Property::Vector(_) => PropertyKind::Vector,
        Property::Entity(_) => PropertyKind::Entity,
        Property::Asset(_) => PropertyKind::Asset,
    }
}

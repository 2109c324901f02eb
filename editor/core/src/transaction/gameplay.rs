//! The `tunable` and `binding` ops.

use weft_doc::Value;
use weft_format::{input::find_control, schema::Property};
use weft_stage::{Name, Register, encode_controls, encode_property};

use super::{
    Bind, Drafting, SetTunable,
    fault::{At, Checked, refuse},
};
use crate::Error;

/// Of a project's tunables, and of its actions.
const MOST_NAMES: usize = weft_format::schema::MAX_PROPERTIES;

impl Drafting<'_> {
    pub(super) fn set_tunable(&mut self, SetTunable { name, value }: &SetTunable) -> Checked {
        let key = Register::Tunable(Name::new(name).map_err(Error::invalid).at("name")?).key();
        if value.get("entity").is_some() {
            return Err(Error::invalid("a tunable is the same in every scene, so it cannot be an entity")).at("value");
        }
        let (value, tunables): (Option<Property>, _) =
            (self.property(value).at("value")?, &self.content().settings().tunables);
        if value.is_some() && tunables.len() >= MOST_NAMES && !tunables.contains_key(name.as_str()) {
            return refuse("name", format_args!("a project can have at most {MOST_NAMES} tunables"));
        }
        self.write(vec![(key, value.as_ref().map_or(Value::Null, encode_property))]);
        Ok(())
    }

    pub(super) fn bind(&mut self, Bind { action, controls }: &Bind) -> Checked {
        let key = Register::Binding(Name::new(action).map_err(Error::invalid).at("action")?).key();
        let bindings = &self.content().settings().bindings;
        if controls.is_some() && bindings.len() >= MOST_NAMES && !bindings.contains_key(action.as_str()) {
            return refuse("action", format_args!("a project can bind at most {MOST_NAMES} actions"));
        }
        let mut found = Vec::new();
        for (index, name) in controls.iter().flatten().enumerate() {
            let control = find_control(name).map_err(Error::invalid).at(format_args!("controls[{index}]"))?;
            if !found.contains(&control) {
                found.push(control);
            }
        }
        self.write(vec![(key, if controls.is_some() { encode_controls(&found) } else { Value::Null })]);
        Ok(())
    }
}

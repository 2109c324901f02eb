//! Taking what Weft understands out of a prim, so that what is left is what it must keep.

use std::collections::BTreeMap;

use glam::DVec3;
use weft_doc::Value as Stored;
use weft_format::schema::{self, ComponentId};
use weft_stage::encode_field;

use crate::{
    Fact, SyntaxError,
    syntax::{ListOp, Prim, Property, Specifier, Value},
};

/// What one prim has been found to say.
#[derive(Default)]
pub(crate) struct Reading {
    pub(crate) facts: BTreeMap<Fact, Stored>,
    pub(crate) warnings: Vec<SyntaxError>,
}

/// A value that was taken, and where it stood.
pub(crate) struct Taken {
    pub(crate) line: usize,
    pub(crate) name: String,
    pub(crate) value: Value,
}

impl Reading {
    pub(super) fn add(&mut self, component: ComponentId) {
        if component.is_optional() {
            self.facts.entry(Fact::Component(component)).or_insert(Stored::Bool(true));
        }
    }

    /// A value that the schema does not allow refuses the layer.
    pub(super) fn set(
        &mut self,
        component: ComponentId,
        field: &str,
        value: schema::Value,
        line: usize,
    ) -> Result<(), SyntaxError> {
        let refuse = |message| SyntaxError { line, message };
        let field = component.find_field(field).map_err(refuse)?;
        field.kind().check(&value).map_err(|why| refuse(format!("{field}: {why}")))?;
        self.add(component);
        self.facts.insert(Fact::Field(field), encode_field(field, &value));
        Ok(())
    }

    /// Reads a field from an attribute that holds it as it is.
    pub(super) fn take(
        &mut self,
        prim: &mut Prim,
        attribute: &str,
        component: ComponentId,
        field: &str,
    ) -> Result<(), SyntaxError> {
        let Some((taken, id)) = prim.take(attribute).zip(component.field(field)) else { return Ok(()) };
        let value = match id.kind().default_value() {
            schema::Value::Bool(_) => schema::Value::Bool(taken.flag()?),
            schema::Value::Number(_) => schema::Value::Number(taken.number()?),
            schema::Value::Vector(_) => schema::Value::Vector(taken.vector()?.into()),
            _ => id.kind().from_json(&taken.text()?.into()).map_err(|why| taken.refuse(&why))?,
        };
        self.set(component, field, value, taken.line)
    }
}

impl Taken {
    pub(crate) fn flag(&self) -> Result<bool, SyntaxError> {
        self.value.as_bool().ok_or_else(|| self.refuse("expected true or false"))
    }

    pub(crate) fn text(&self) -> Result<&str, SyntaxError> {
        self.value.as_text().ok_or_else(|| self.refuse("expected text in quotes"))
    }

    pub(super) fn number(&self) -> Result<f64, SyntaxError> {
        self.value.as_number().ok_or_else(|| self.refuse("expected a number"))
    }

    /// Of a list, the first.
    pub(super) fn vector(&self) -> Result<DVec3, SyntaxError> {
        let numbers = self.value.items().first().and_then(Value::as_numbers);
        numbers.map(DVec3::from_array).ok_or_else(|| self.refuse("expected three numbers in brackets"))
    }

    pub(crate) fn refuse(&self, why: &str) -> SyntaxError {
        SyntaxError { line: self.line, message: format!("{}: {why}", self.name) }
    }
}

/// A prim that is being taken apart.
pub(crate) trait Rest {
    /// An attribute's value, unless it has none or is blocked. Any metadata on it stays.
    fn take(&mut self, name: &str) -> Option<Taken>;
    /// The one prim that a relationship points to, which is empty for none.
    fn take_link(&mut self, name: &str) -> Result<Option<String>, SyntaxError>;
    fn take_metadata(&mut self, name: &str) -> Option<Taken>;
    /// Drops an attribute that is blocked or has one of the values that Weft writes. Any other is someone's choice.
    fn discard(&mut self, name: &str, usual: &[Value]);
    /// Whether an API schema is applied or taken away.
    fn take_api(&mut self, name: &str) -> Option<bool>;
    /// Takes the schema that bindings need, unless one is left.
    fn take_binding_api(&mut self);
    /// A helper prim, which from now on holds only what is to be kept.
    fn helper(&mut self, name: &str) -> Option<&mut Prim>;
}

impl Rest for Prim {
    fn take(&mut self, name: &str) -> Option<Taken> {
        let index = self.properties.iter().position(|it| it.name == name && it.op == ListOp::Set)?;
        let Property { line, value, metadata, .. } = &mut self.properties[index];
        let (line, value) = (*line, value.take());
        if metadata.is_empty() {
            self.properties.remove(index);
        }
        Some(Taken { line, name: name.to_owned(), value: value.filter(|value| *value != Value::None)? })
    }

    fn take_link(&mut self, name: &str) -> Result<Option<String>, SyntaxError> {
        let mut found = None;
        for Property { line, op, value, .. } in self.properties.iter_mut().filter(|it| it.name == name) {
            let Some(value) = value.take().filter(|_| !matches!(op, ListOp::Delete | ListOp::Reorder)) else {
                continue;
            };
            found = Some(match value.items() {
                [] => String::new(),
                [Value::Path(path)] => path.clone(),
                _ => return Err(SyntaxError { line: *line, message: format!("{name}: expected a `rel` to one prim") }),
            });
        }
        self.properties.retain(|it| it.name != name || !it.metadata.is_empty());
        Ok(found)
    }

    fn take_metadata(&mut self, name: &str) -> Option<Taken> {
        let datum = self.metadata.remove(self.metadata.iter().position(|it| it.name == name)?);
        Some(Taken { line: datum.line, name: name.to_owned(), value: datum.value })
    }

    fn discard(&mut self, name: &str, usual: &[Value]) {
        let is_same = |own: &Value, usual: &Value| match (own, usual) {
            // A tool that saves the layer makes a relative path absolute.
            (Value::Path(own), Value::Path(usual)) => own.ends_with(usual.trim_start_matches("..")),
            (_, Value::Word(_)) => own.as_bool() == usual.as_bool(),
            _ => own == usual,
        };
        let is_usual = |value: &Value| *value == Value::None || usual.iter().any(|usual| is_same(value, usual));
        self.properties.retain(|it| it.name != name || !it.value.as_ref().is_none_or(is_usual));
    }

    fn take_binding_api(&mut self) {
        if !self.properties.iter().any(|it| it.name.starts_with("material:binding")) {
            self.take_api("MaterialBindingAPI");
        }
    }

    fn take_api(&mut self, name: &str) -> Option<bool> {
        let mut found = None;
        for datum in self.metadata.iter_mut().filter(|it| it.name == "apiSchemas") {
            if let Value::List(names) = &mut datum.value
                && let Some(index) = names.iter().position(|it| it.as_text() == Some(name))
            {
                names.remove(index);
                found = found.max(Some(datum.op != ListOp::Delete));
            }
        }
        found
    }

    fn helper(&mut self, name: &str) -> Option<&mut Prim> {
        let helper = self.children.iter_mut().find(|child| child.name == name)?;
        helper.specifier = Specifier::Over;
        Some(helper)
    }
}

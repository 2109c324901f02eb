//! Short ways to make the prims, properties and values of a derived layer.

use std::fmt::{self, Display, Formatter, Write};

use crate::syntax::{Prim, Property, Str, Value};

pub(super) fn define(schema: &'static str, name: &str, properties: Vec<Property>) -> Prim {
    Prim { schema: schema.into(), name: name.to_owned(), properties, ..Prim::default() }
}

pub(super) fn declare(kind: &'static str, name: impl Into<Str>) -> Property {
    Property { kind: kind.into(), name: name.into(), ..Property::default() }
}

pub(super) fn set(kind: &'static str, name: impl Into<Str>, value: Value) -> Property {
    Property { value: Some(value), ..declare(kind, name) }
}

pub(super) fn uniform(kind: &'static str, name: &'static str, value: Value) -> Property {
    Property { uniform: true, ..set(kind, name, value) }
}

pub(super) fn connect(kind: &'static str, name: &str, source: String) -> Property {
    set(kind, format!("{name}.connect"), Value::Path(source))
}

pub(super) fn text(text: &'static str) -> Value {
    Value::Text(text.into())
}

pub(super) fn float(number: f32) -> Value {
    Value::Raw(Float(number).to_string())
}

pub(super) fn floats<const N: usize>(numbers: [f32; N]) -> Value {
    Value::Raw(Floats(numbers).to_string())
}

/// Goes straight to text: as a `Value` each, the items would take many times the memory.
pub(super) fn array(items: impl IntoIterator<Item = impl Display>) -> Value {
    let mut text = String::from("[");
    for (index, item) in items.into_iter().enumerate() {
        let separator = if index == 0 { "" } else { ", " };
        write!(text, "{separator}{item}").expect("a string takes any text");
    }
    text.push(']');
    Value::Raw(text)
}

/// The fewest digits that read back as the same `f32`.
pub(super) struct Float(pub(super) f32);

impl Display for Float {
    fn fmt(&self, formatter: &mut Formatter<'_>) -> fmt::Result {
        let Self(number) = *self;
        if number.is_nan() {
            formatter.write_str("nan")
        } else if number == 0.0 {
            formatter.write_str("0")
        } else if (1e-5..1e9).contains(&number.abs()) {
            write!(formatter, "{number}")
        } else {
            write!(formatter, "{number:e}")
        }
    }
}

pub(super) struct Floats<const N: usize>(pub(super) [f32; N]);

impl<const N: usize> Display for Floats<N> {
    fn fmt(&self, formatter: &mut Formatter<'_>) -> fmt::Result {
        for (index, &number) in self.0.iter().enumerate() {
            formatter.write_str(if index == 0 { "(" } else { ", " })?;
            Float(number).fmt(formatter)?;
        }
        formatter.write_str(")")
    }
}

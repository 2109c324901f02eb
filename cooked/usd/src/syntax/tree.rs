//! The syntax tree. A `line` counts from 1, and is 0 in whatever was not parsed.

use std::{borrow::Cow, slice};

pub(crate) type Str = Cow<'static, str>;

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) enum Value {
    /// The keyword.
    #[default]
    None,
    Number(f64),
    /// An identifier such as `true`, or an integer too large for an `f64` to keep every digit.
    Word(Str),
    /// A string or a token, with its escapes decoded.
    Text(Str),
    Asset(String),
    Path(String),
    Tuple(Vec<Value>),
    List(Vec<Value>),
    /// `@asset@</Prim> (offset = 1)`, where that says more than an `Asset` or a `Path` can.
    Arc {
        asset: Option<String>,
        prim: Option<String>,
        options: Vec<Metadatum>,
    },
    /// Each entry's type, key and value.
    Dictionary(Vec<(Str, String, Value)>),
    /// Time samples or relocates.
    Map(Vec<(Value, Value)>),
    /// Balanced text that prints as it is: a spline or an array edit.
    Raw(String),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum ListOp {
    #[default]
    Set,
    Prepend,
    Append,
    Add,
    Delete,
    Reorder,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Metadatum {
    pub(crate) line: usize,
    pub(crate) op: ListOp,
    /// "comment" for a bare string.
    pub(crate) name: Str,
    pub(crate) value: Value,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Property {
    pub(crate) line: usize,
    pub(crate) op: ListOp,
    pub(crate) custom: bool,
    pub(crate) uniform: bool,
    /// A type such as "token[]", or "rel".
    pub(crate) kind: Str,
    /// With any ".connect", ".timeSamples" or ".spline".
    pub(crate) name: Str,
    pub(crate) value: Option<Value>,
    pub(crate) metadata: Vec<Metadatum>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Specifier {
    #[default]
    Def,
    Over,
    Class,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Prim {
    pub(crate) line: usize,
    pub(crate) specifier: Specifier,
    /// Empty for none.
    pub(crate) schema: Str,
    pub(crate) name: String,
    pub(crate) metadata: Vec<Metadatum>,
    pub(crate) properties: Vec<Property>,
    /// `reorder nameChildren`, `reorder properties`, or in a layer `reorder rootPrims`.
    pub(crate) reorders: Vec<Metadatum>,
    pub(crate) variant_sets: Vec<VariantSet>,
    pub(crate) children: Vec<Prim>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct VariantSet {
    pub(crate) line: usize,
    pub(crate) name: String,
    /// Each has the variant's name, and neither specifier nor schema.
    pub(crate) variants: Vec<Prim>,
}

impl Value {
    pub(crate) fn as_number(&self) -> Option<f64> {
        match self {
            Self::Number(number) => Some(*number),
            Self::Word(word) if word.ends_with(|last: char| last.is_ascii_digit()) => word.parse().ok(),
            _ => None,
        }
    }

    pub(crate) fn as_bool(&self) -> Option<bool> {
        match self {
            Self::Word(word) => word.parse().ok(),
            Self::Number(0.0) => Some(false),
            Self::Number(1.0) => Some(true),
            _ => None,
        }
    }

    pub(crate) fn as_text(&self) -> Option<&str> {
        match self {
            Self::Text(text) => Some(text.as_ref()),
            _ => None,
        }
    }

    /// A tuple of exactly `N` numbers.
    pub(crate) fn as_numbers<const N: usize>(&self) -> Option<[f64; N]> {
        let Self::Tuple(items) = self else { return None };
        let mut numbers = [0.0; N];
        for (number, item) in numbers.iter_mut().zip(items) {
            *number = item.as_number()?;
        }
        (items.len() == N).then_some(numbers)
    }

    /// USD lets one item stand for a list of one, and `None` for an empty list.
    pub(crate) fn items(&self) -> &[Value] {
        match self {
            Self::List(items) => items.as_slice(),
            Self::None => &[],
            _ => slice::from_ref(self),
        }
    }
}

impl ListOp {
    pub(super) const EDITS: [Self; 5] = [Self::Prepend, Self::Append, Self::Add, Self::Delete, Self::Reorder];

    pub(crate) fn keyword(self) -> &'static str {
        match self {
            Self::Set => "",
            Self::Prepend => "prepend",
            Self::Append => "append",
            Self::Add => "add",
            Self::Delete => "delete",
            Self::Reorder => "reorder",
        }
    }
}

impl Specifier {
    pub(super) const ALL: [Self; 3] = [Self::Def, Self::Over, Self::Class];

    pub(super) fn keyword(self) -> &'static str {
        match self {
            Self::Def => "def",
            Self::Over => "over",
            Self::Class => "class",
        }
    }
}

impl Metadatum {
    pub(crate) fn new(op: ListOp, name: impl Into<Str>, value: Value) -> Self {
        Self { line: 0, op, name: name.into(), value }
    }
}

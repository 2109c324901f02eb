//! `.usda` as a syntax tree, with its parser and printer.
//!
//! The tree holds what Weft does not understand as faithfully as what it does, and every statement knows its line.
//! The parser follows Pixar's in the names and values that it refuses, so whatever it reads prints as text that USD opens.
//! Comments and layout are not kept.

mod encoding;
mod error;
mod lexer;
mod literal;
mod metadata;
mod names;
mod prims;
mod printer;
mod properties;
#[cfg(test)]
mod tests;
mod tree;
mod types;
mod values;

pub use encoding::decode;
pub use error::SyntaxError;
pub(crate) use literal::can_spell_asset;
pub(crate) use prims::{parse, parse_prim};
pub(crate) use printer::Printer;
pub(crate) use tree::{ListOp, Metadatum, Prim, Property, Specifier, Str, Value, VariantSet};
pub(crate) use types::round_to_single;

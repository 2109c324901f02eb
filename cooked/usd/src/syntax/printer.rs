//! The layout of `.usda`: lines, indentation and blocks.

use std::{
    fmt::{Display, Write},
    iter,
};

use super::{
    ListOp, Metadatum, Prim, Property, Str, Value,
    literal::{AssetPath, Number, Quoted},
    names::is_identifier,
};

/// Indentation stops here, or a long chain of entities would make the text grow with the square of its length.
const DEEPEST_INDENT: usize = 24;

/// Prints in the order given. Blocks stay open until they are closed, so that a deep tree takes no stack.
#[derive(Default)]
pub(crate) struct Printer {
    text: String,
    depth: usize,
}

impl Printer {
    pub(crate) fn layer(metadata: &[Metadatum]) -> Self {
        let mut printer = Self::default();
        printer.push("#usda 1.0\n");
        if !metadata.is_empty() {
            printer.lines("(", metadata, ")\n", Self::metadatum);
        }
        printer
    }

    /// Prints the whole prim, and leaves its block open for more.
    pub(crate) fn open_prim(&mut self, prim: &Prim) {
        self.start_block();
        self.keyword(prim.specifier.keyword());
        self.keyword(&prim.schema);
        self.write(Quoted(&prim.name));
        self.metadata(&prim.metadata);
        self.push("\n");
        self.indent();
        self.open("{\n");
        self.contents(prim);
    }

    pub(crate) fn open_variant_set(&mut self, name: &str) {
        self.start_block();
        self.keyword("variantSet");
        self.write(Quoted(name));
        self.open(" = {\n");
    }

    /// Prints the whole variant, and leaves its block open for more.
    pub(crate) fn open_variant(&mut self, variant: &Prim) {
        self.start_block();
        self.write(Quoted(&variant.name));
        self.metadata(&variant.metadata);
        self.open(" {\n");
        self.contents(variant);
    }

    /// Prims print their own. This is for a layer's `reorder rootPrims`, while no block is open.
    pub(crate) fn reorders(&mut self, reorders: &[Metadatum]) {
        for reorder in reorders {
            self.indent();
            self.metadatum(reorder);
            self.push("\n");
        }
    }

    /// What has been printed so far.
    pub(crate) fn text(&mut self) -> &mut String {
        &mut self.text
    }

    /// How many blocks are open.
    pub(crate) fn depth(&self) -> usize {
        self.depth
    }

    pub(crate) fn close_to(&mut self, depth: usize) {
        while self.depth > depth {
            self.close("}\n");
        }
    }

    pub(crate) fn finish(mut self) -> String {
        self.close_to(0);
        self.text
    }

    fn contents(&mut self, prim: &Prim) {
        let depth = self.depth();
        self.reorders(&prim.reorders);
        for property in &prim.properties {
            self.property(property);
        }
        for child in &prim.children {
            self.open_prim(child);
            self.close_to(depth);
        }
        for set in &prim.variant_sets {
            self.open_variant_set(&set.name);
            for variant in &set.variants {
                self.open_variant(variant);
                self.close_to(depth + 1);
            }
            self.close_to(depth);
        }
    }

    fn property(&mut self, property: &Property) {
        self.indent();
        self.keyword(property.op.keyword());
        if property.custom {
            self.keyword("custom");
        }
        if property.uniform {
            self.keyword("uniform");
        }
        self.keyword(&property.kind);
        self.push(&property.name);
        if let Some(value) = &property.value {
            self.assign(value);
        }
        self.metadata(&property.metadata);
        self.push("\n");
    }

    fn metadata(&mut self, metadata: &[Metadatum]) {
        if !metadata.is_empty() {
            self.lines(" (", metadata, ")", Self::metadatum);
        }
    }

    fn metadatum(&mut self, metadatum: &Metadatum) {
        let Metadatum { op, name, value, .. } = metadatum;
        if *op == ListOp::Set && *name == "comment" {
            self.value(value);
        } else {
            self.keyword(op.keyword());
            self.push(name);
            self.assign(value);
        }
    }

    fn assign(&mut self, value: &Value) {
        self.push(" = ");
        self.value(value);
    }

    fn value(&mut self, value: &Value) {
        match value {
            Value::None => self.push("None"),
            Value::Number(number) => self.write(Number(*number)),
            Value::Word(word) => self.push(word),
            Value::Raw(text) => self.push(text),
            Value::Text(text) => self.write(Quoted(text)),
            Value::Asset(path) => self.write(AssetPath(path)),
            Value::Path(path) => self.write(format_args!("<{path}>")),
            Value::Tuple(items) => self.joined("(", items, ", ", ")", Self::value),
            Value::List(items) => self.list(items),
            Value::Arc { asset, prim, options } => self.arc(asset.as_deref(), prim.as_deref(), options),
            Value::Dictionary(entries) => self.lines("{", entries, "}", Self::entry),
            Value::Map(pairs) => self.lines("{", pairs, "}", |printer, (key, value)| {
                printer.value(key);
                printer.push(": ");
                printer.value(value);
                printer.push(",");
            }),
        }
    }

    /// Files and paths get a line each, so that adding one is a change of one line.
    fn list(&mut self, items: &[Value]) {
        if let [Value::Asset(_) | Value::Path(_) | Value::Arc { .. }, _, ..] = items {
            self.lines("[", items, "]", |printer, item| {
                printer.value(item);
                printer.push(",");
            });
        } else {
            self.joined("[", items, ", ", "]", Self::value);
        }
    }

    fn arc(&mut self, asset: Option<&str>, prim: Option<&str>, options: &[Metadatum]) {
        if let Some(asset) = asset {
            self.write(AssetPath(asset));
        }
        if let Some(prim) = prim {
            self.write(format_args!("<{prim}>"));
        }
        if !options.is_empty() {
            self.joined(" (", options, "; ", ")", Self::metadatum);
        }
    }

    fn entry(&mut self, (kind, key, value): &(Str, String, Value)) {
        self.keyword(kind);
        if key.is_ascii() && is_identifier(key) {
            self.push(key);
        } else {
            self.write(Quoted(key));
        }
        self.assign(value);
    }

    fn joined<T>(&mut self, open: &str, items: &[T], separator: &str, close: &str, print: fn(&mut Self, &T)) {
        self.push(open);
        for (index, item) in items.iter().enumerate() {
            if index > 0 {
                self.push(separator);
            }
            print(self, item);
        }
        self.push(close);
    }

    fn lines<T>(&mut self, open: &str, items: &[T], close: &str, print: fn(&mut Self, &T)) {
        self.open(open);
        self.push("\n");
        for item in items {
            self.indent();
            print(self, item);
            self.push("\n");
        }
        self.close(close);
    }

    fn start_block(&mut self) {
        let is_first = self.text.is_empty() || self.text.ends_with("{\n");
        if !is_first {
            self.push("\n");
        }
        self.indent();
    }

    fn open(&mut self, bracket: &str) {
        self.push(bracket);
        self.depth += 1;
    }

    fn close(&mut self, bracket: &str) {
        self.depth -= 1;
        self.indent();
        self.push(bracket);
    }

    fn indent(&mut self) {
        self.text.extend(iter::repeat_n("    ", self.depth.min(DEEPEST_INDENT)));
    }

    /// A word and a space, or nothing for an empty word.
    fn keyword(&mut self, word: &str) {
        if !word.is_empty() {
            self.push(word);
            self.push(" ");
        }
    }

    fn push(&mut self, text: &str) {
        self.text.push_str(text);
    }

    fn write(&mut self, literal: impl Display) {
        write!(self.text, "{literal}").expect("a string takes any text");
    }
}

pub(super) fn spell(value: &Value) -> String {
    let mut printer = Printer::default();
    printer.value(value);
    printer.finish()
}

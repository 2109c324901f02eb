//! The files that are generated from the Rust types, and the test that keeps them current.

use std::{
    any::type_name,
    collections::{BTreeMap, HashSet},
    env,
    fmt::Write,
    fs,
    path::Path,
};

use ts_rs::{Config, TS, TypeVisitor};
use weft_core::{
    commands::{Command, Registry},
    view::{ViewEvent, ViewInput},
};
use weft_format::{
    AssetKind,
    schema::{ComponentId, FieldKind},
};

use crate::dispatch::{self, AppCommand, AppRegistry};

#[derive(Default)]
struct TypeScript {
    config: Config,
    visited: HashSet<&'static str>,
    declarations: BTreeMap<String, String>,
    commands: String,
}

impl TypeVisitor for TypeScript {
    fn visit<T: TS + 'static + ?Sized>(&mut self) {
        if !self.visited.insert(type_name::<T>()) {
            return;
        }
        if T::output_path().is_some() {
            let declaration = format!("{}export {}\n", T::docs().unwrap_or_default(), T::decl(&self.config));
            let other = self.declarations.insert(T::ident(&self.config), declaration.clone());
            assert!(other.is_none_or(|other| other == declaration), "two types share a name: {declaration}");
        }
        T::visit_dependencies(self);
        T::visit_generics(self);
    }
}

impl TypeScript {
    fn command<Input: TS + 'static, Output: TS + 'static>(&mut self, name: &str) {
        self.visit::<Input>();
        self.visit::<Output>();
        let (input, output) = (Input::name(&self.config), Output::name(&self.config));
        writeln!(self.commands, "  {name}: {{ input: {input}; output: {output} }};").unwrap();
    }
}

impl Registry for TypeScript {
    fn add<C: Command>(&mut self) {
        self.command::<C, C::Output>(C::NAME);
    }
}

impl AppRegistry for TypeScript {
    fn add_app<C: AppCommand>(&mut self) {
        self.command::<C, C::Output>(C::NAME);
    }
}

fn typescript() -> String {
    let mut types = TypeScript::default();
    types.visit::<ViewInput>();
    types.visit::<ViewEvent>();
    dispatch::register_all(&mut types);
    // ts-rs refers to this type without declaring it.
    let json =
        "export type JsonValue = number | string | boolean | Array<JsonValue> | { [key: string]: JsonValue } | null;\n";
    types.declarations.insert("JsonValue".to_owned(), json.to_owned());
    let declarations: String = types.declarations.into_values().collect();
    let header = "// Generated from the Rust types by `./dev generate`. Do not edit.";
    let text = format!("{header}\n{declarations}export type Commands = {{\n{}}};\n", types.commands);
    text.lines().map(|line| line.trim_end().to_owned() + "\n").collect()
}

fn component_reference() -> String {
    let mut page =
        "# Components\n\n<!-- Generated from the schema by `./dev generate`. Do not edit. -->\n\n".to_owned();
    page += "Metres, Y up, right-handed. A field that nobody has set has its default. `weft schema --json` gives the same as JSON Schema.\n";
    for id in ComponentId::all().chain(ComponentId::of_assets()) {
        let component = id.schema();
        write!(page, "\n## {}\n\n{}", component.name, component.help).unwrap();
        let kinds =
            [AssetKind::Model, AssetKind::Image, AssetKind::Material, AssetKind::Sound, AssetKind::Font].into_iter();
        let owners: Vec<&str> = kinds.filter(|kind| kind.components().contains(&id)).map(AssetKind::noun).collect();
        if !owners.is_empty() {
            write!(page, " It is on an [asset](assets.md), not on an entity: {}.", owners.join(" or ")).unwrap();
        }
        page += "\n\n";
        page += "| Field | Type | Default | Meaning |\n| --- | --- | --- | --- |\n";
        for field in component.fields {
            let range = match field.kind {
                FieldKind::Number { min, max, unit, .. } | FieldKind::Vector { min, max, unit, .. } => {
                    format!(", from {min} to {max} {unit}")
                }
                _ => String::new(),
            };
            let (kind, default) = (field.kind.description(), field.kind.to_json(&field.kind.default_value()));
            writeln!(page, "| `{}` | {kind}{} | `{default}` | {} |", field.name, range.trim_end(), field.help).unwrap();
        }
    }
    page
}

#[test]
fn generated_files_are_current() {
    let root = Path::new(&env::var_os("CARGO_MANIFEST_DIR").unwrap()).join("../..");
    let files = [
        ("ui/src/api/generated.ts", typescript()),
        ("docs/components.md", component_reference()),
        ("docs/lua-api.md", weft_game::reference()),
    ];
    for (file, text) in files {
        let current = fs::read_to_string(root.join(file)).unwrap_or_default().replace("\r\n", "\n") == text;
        if !current && env::var_os("WEFT_GENERATE").is_some() {
            fs::write(root.join(file), text).unwrap();
        } else {
            assert!(current, "{file} is out of date; run ./dev generate");
        }
    }
}

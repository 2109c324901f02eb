//! The API as a page of the manual.

use super::{Api, Class, Method, Owner, WORLD, global};

const HEAD: &str = "# Lua API

This page is generated from the bindings by `./dev generate`. [Scripting](scripting.md) explains how scripts run.

A name that ends in `?` may be left out, and a type that ends in `?` may be nil. A `VectorLike` is `{1, 2, 3}`,
`{x = 1, y = 2, z = 3}` or a `Vector`.
";

impl Api {
    /// In markdown.
    pub fn reference(&self) -> String {
        let globals = method_table(global::FUNCTIONS.iter().map(|(owner, function)| (*owner, function)));
        let mut blocks = vec![HEAD.to_owned(), "## Globals\n".to_owned(), globals, "## The world\n".to_owned()];
        for section in &self.sections {
            blocks.push(format!("### {}\n", section.title));
            blocks.extend((!section.help.is_empty()).then(|| format!("{}\n", section.help)));
            blocks.push(method_table(section.methods.iter().map(|method| (WORLD, method))));
        }
        blocks.push("## Types\n".to_owned());
        for class in self.all_classes() {
            blocks.push(format!("### {}\n\n{}\n", class.name, class.help));
            blocks.extend((!class.fields.is_empty()).then(|| field_table(&class)));
            let methods = class.methods.iter().map(|method| (Owner::Class(class.name), method));
            blocks.extend((!class.methods.is_empty()).then(|| method_table(methods)));
        }
        blocks.push(include_str!("sandbox.md").to_owned());
        blocks.join("\n")
    }
}

fn method_table<'a>(methods: impl Iterator<Item = (Owner, &'a Method)>) -> String {
    let rows = methods.map(|(owner, method)| row(&[&format!("`{}`", method.signature(owner)), &method.full_help()]));
    format!("| Call | What it does |\n| --- | --- |\n{}", rows.collect::<String>())
}

fn field_table(class: &Class) -> String {
    let code = |text| format!("`{text}`");
    let rows = class.fields.iter().map(|field| row(&[&code(field.name), &code(field.kind), field.help]));
    format!("| Field | Type | Meaning |\n| --- | --- | --- |\n{}", rows.collect::<String>())
}

fn row(cells: &[&str]) -> String {
    let cells: Vec<_> = cells.iter().map(|cell| cell.replace('|', "\\|")).collect();
    format!("| {} |\n", cells.join(" | "))
}

//! What scripts can call, described once for the reference page, the LuaLS definitions and the editor's help.

mod definitions;
mod global;
mod reference;

use serde::Serialize;

/// The `world` that a game gives its scripts. The writers add the `weft` global themselves.
///
/// Types are in LuaLS's notation. `World`, `Vector` (given), `VectorLike` (taken) and `Query` are described here, and
/// `Entity` and `Script` must be among the classes.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Api {
    /// The methods of `world`.
    pub sections: Vec<Section>,
    /// Handles, and the tables that methods take and give.
    pub classes: Vec<Class>,
}

/// Methods on one subject.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Section {
    pub title: &'static str,
    /// May be empty.
    pub help: &'static str,
    pub methods: Vec<Method>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Class {
    pub name: &'static str,
    pub help: &'static str,
    pub fields: Vec<Field>,
    pub methods: Vec<Method>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Field {
    /// It ends in `?` if it may be left out. One like `[string]` stands for every other key of that type.
    pub name: &'static str,
    /// Such as `number` or `Entity?`.
    pub kind: &'static str,
    pub help: &'static str,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Method {
    pub name: &'static str,
    /// Without `self`, such as `entity: Entity, recursive?: boolean` or `...: string`.
    pub parameters: &'static str,
    /// Such as `Entity?` or `number, number`. Empty if it gives nothing.
    pub returns: &'static str,
    /// What the module must declare, such as `writes RuntimeTransform`. Empty if nothing.
    pub needs: &'static str,
    /// Whole sentences on one line, with `code` in backquotes.
    pub help: &'static str,
}

/// Something that an editor can complete, and explain on hover.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, ts_rs::TS)]
#[serde(rename_all = "camelCase")]
pub struct ApiEntry {
    /// `weft`, `World`, or a class such as `Entity`. Empty for a global such as `print`.
    pub owner: String,
    pub name: String,
    pub kind: ApiEntryKind,
    /// Such as `world:destroy(entity: Entity, recursive?: boolean)` or `entity.name: string`.
    pub signature: String,
    /// Without their types, and with `?` after those that may be left out.
    pub parameters: Vec<String>,
    pub help: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, ts_rs::TS)]
#[serde(rename_all = "camelCase")]
pub enum ApiEntryKind {
    /// Called with a colon.
    Method,
    /// Called with a dot, or alone.
    Function,
    Field,
}

/// Whose a function is, which decides how a call is written.
#[derive(Clone, Copy)]
enum Owner {
    Global,
    Weft,
    Class(&'static str),
}

const WORLD: Owner = Owner::Class("World");

impl Api {
    /// Everything for an editor's completion and hover.
    pub fn entries(&self) -> Vec<ApiEntry> {
        let mut entries: Vec<_> = global::FUNCTIONS.iter().map(|(owner, function)| function.entry(*owner)).collect();
        entries.extend(self.world_methods().map(|method| method.entry(WORLD)));
        for class in self.all_classes() {
            let named = class.fields.iter().filter(|field| !field.name.starts_with('['));
            entries.extend(named.map(|field| field.entry(class.name)));
            entries.extend(class.methods.iter().map(|method| method.entry(Owner::Class(class.name))));
        }
        entries
    }

    pub fn world_methods(&self) -> impl Iterator<Item = &Method> {
        self.sections.iter().flat_map(|section| &section.methods)
    }

    fn all_classes(&self) -> Vec<Class> {
        [self.classes.clone(), global::classes()].concat()
    }
}

impl Field {
    fn entry(&self, class: &str) -> ApiEntry {
        ApiEntry {
            owner: class.to_owned(),
            name: self.name.trim_end_matches('?').to_owned(),
            kind: ApiEntryKind::Field,
            signature: format!("{}.{}: {}", variable(class), self.name, self.kind),
            parameters: Vec::new(),
            help: self.help.to_owned(),
        }
    }
}

impl Method {
    /// Each as a name and a type.
    fn parameter_list(&self) -> impl Iterator<Item = (&'static str, &'static str)> {
        split_list(self.parameters).map(|parameter| parameter.split_once(": ").unwrap_or((parameter, "any")))
    }

    fn signature(&self, owner: Owner) -> String {
        let call = match owner {
            Owner::Global => self.name.to_owned(),
            Owner::Weft => format!("weft.{}", self.name),
            Owner::Class(class) => format!("{}:{}", variable(class), self.name),
        };
        let arrow = if self.returns.is_empty() { "" } else { " → " };
        format!("{call}({}){arrow}{}", self.parameters, self.returns)
    }

    fn full_help(&self) -> String {
        match self.needs {
            "" => self.help.to_owned(),
            needs => format!("{} Declare: {needs}.", self.help),
        }
    }

    fn entry(&self, owner: Owner) -> ApiEntry {
        let (owner_name, kind) = match owner {
            Owner::Global => ("", ApiEntryKind::Function),
            Owner::Weft => ("weft", ApiEntryKind::Function),
            Owner::Class(class) => (class, ApiEntryKind::Method),
        };
        ApiEntry {
            owner: owner_name.to_owned(),
            name: self.name.to_owned(),
            kind,
            signature: self.signature(owner),
            parameters: self.parameter_list().map(|(name, _)| name.to_owned()).collect(),
            help: self.full_help(),
        }
    }
}

/// What a script might call a value of a class: `runtime_transform` for `RuntimeTransform`.
fn variable(class: &str) -> String {
    let mut name = String::new();
    for letter in class.chars() {
        if letter.is_uppercase() && !name.is_empty() {
            name.push('_');
        }
        name.extend(letter.to_lowercase());
    }
    name
}

/// Splits at the commas that are outside all brackets.
fn split_list(list: &str) -> impl Iterator<Item = &str> {
    let mut depth = 0;
    let is_separator = move |letter| {
        match letter {
            '(' | '{' | '<' | '[' => depth += 1,
            ')' | '}' | '>' | ']' => depth -= 1,
            _ => {}
        }
        letter == ',' && depth == 0
    };
    list.split(is_separator).map(str::trim).filter(|item| !item.is_empty())
}

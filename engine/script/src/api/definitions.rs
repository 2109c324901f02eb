//! The API as annotations for the Lua language server.

use super::{Api, Class, Method, Owner, WORLD, global};

const HEAD: &str = "---@meta
-- Weft writes this file, so that editors know its API. Changes to it are lost.

---@alias VectorLike Vector|number[]|{x?: number, y?: number, z?: number}

---The engine.
weft = {}

---A second name for `weft`.
furry = weft
";

impl Api {
    /// A LuaLS `---@meta` file.
    pub fn definitions(&self) -> String {
        let mut blocks = vec![HEAD.to_owned()];
        // The language server knows the standard globals already.
        let of_weft = global::FUNCTIONS.iter().filter(|(owner, _)| matches!(owner, Owner::Weft));
        blocks.extend(of_weft.map(|(owner, function)| define_function(*owner, function)));
        for class in self.all_classes() {
            blocks.push(define_class(&class));
            blocks.extend(class.methods.iter().map(|method| define_function(Owner::Class(class.name), method)));
        }
        blocks.push("---The running game.\n---@class World\nlocal World = {}\n".to_owned());
        blocks.extend(self.world_methods().map(|method| define_function(WORLD, method)));
        blocks.join("\n")
    }
}

fn define_class(class: &Class) -> String {
    let mut text = format!("---{}\n---@class {}\n", class.help, class.name);
    for field in &class.fields {
        text += &format!("---@field {} {} # {}\n", field.name, field.kind, field.help);
    }
    if !class.methods.is_empty() {
        text += &format!("local {} = {{}}\n", class.name);
    }
    text
}

fn define_function(owner: Owner, method: &Method) -> String {
    let mut text = format!("---{}\n", method.full_help());
    for (name, kind) in method.parameter_list() {
        text += &format!("---@param {name} {kind}\n");
    }
    if !method.returns.is_empty() {
        text += &format!("---@return {}\n", method.returns);
    }
    let prefix = match owner {
        Owner::Global => String::new(),
        Owner::Weft => "weft.".to_owned(),
        Owner::Class(class) => format!("{class}:"),
    };
    let names: Vec<_> = method.parameter_list().map(|(name, _)| name.trim_end_matches('?')).collect();
    text + &format!("function {prefix}{}({}) end\n", method.name, names.join(", "))
}

//! One description, written three ways.

use weft_script::{Api, ApiEntryKind, Class, Field, Method, Section};

use crate::project::evaluate;

fn api() -> Api {
    let find = Method {
        name: "find",
        parameters: "what: string|Entity, options?: {a: number, b: number}",
        returns: "Entity?",
        needs: "reads Name",
        help: "Finds it.",
    };
    let name = Field { name: "name", kind: "string", help: "What it is called." };
    Api {
        sections: vec![Section { title: "Finding", help: "", methods: vec![find] }],
        classes: vec![Class { name: "Entity", help: "A handle.", fields: vec![name], methods: Vec::new() }],
    }
}

#[test]
fn the_reference_has_a_row_for_each_method_and_field() {
    let reference = api().reference();
    let method = "| `world:find(what: string\\|Entity, options?: {a: number, b: number}) → Entity?` \
        | Finds it. Declare: reads Name. |\n";
    for part in ["### Finding\n", method, "| `name` | `string` | What it is called. |\n", "`weft.behavior("] {
        assert!(reference.contains(part), "{part} is not in\n{reference}");
    }
}

#[test]
fn the_definitions_are_lua_with_annotations() {
    let definitions = api().definitions();
    let method = "---Finds it. Declare: reads Name.
---@param what string|Entity
---@param options? {a: number, b: number}
---@return Entity?
function World:find(what, options) end
";
    assert!(definitions.starts_with("---@meta\n") && definitions.contains(method), "{definitions}");
    assert!(definitions.contains("---@class Entity\n---@field name string # What it is called.\n"));
    mlua::Lua::new().load(&definitions).exec().unwrap();
}

#[test]
fn an_editor_gets_each_with_its_owner_and_parameters() {
    let entries = api().entries();
    let find = entries.iter().find(|entry| entry.name == "find").unwrap();
    assert_eq!((&*find.owner, find.kind), ("World", ApiEntryKind::Method));
    assert_eq!(find.parameters, ["what", "options?"]);
    assert!(entries.iter().any(|entry| entry.signature == "entity.name: string"));
}

#[test]
fn all_of_the_weft_global_is_described() {
    let bound: Vec<String> =
        evaluate("local names = {} for name in pairs(weft) do names[#names + 1] = name end return names");
    let mut described: Vec<_> = api().entries().into_iter().filter(|it| it.owner == "weft").map(|it| it.name).collect();
    described.sort();
    assert_eq!(described, bound);
}

//! The descriptions of what this crate itself gives to scripts.

use super::{Class, Field, Method, Owner};

pub(super) const FUNCTIONS: [(Owner, Method); 5] = [
    (
        Owner::Weft,
        function(
            "behavior",
            "module: string, options: ModuleOptions?, \
             update: fun(world: World, entity: Entity, dt: number, script: Script)",
            "table",
            "Return this from a script to have `update` called every tick, for each enabled entity whose Script \
             names the file.",
        ),
    ),
    (
        Owner::Weft,
        function(
            "system",
            "module: string, options: ModuleOptions?, update: fun(world: World, dt: number)",
            "table",
            "Return this from a script to have `update` called once a tick, while some entity's Script names the file.",
        ),
    ),
    (
        Owner::Weft,
        function(
            "random",
            "low?: integer, high?: integer",
            "number",
            "A number from 0 up to but not including 1. With `low` and `high`, a whole number from one to the other; \
             with one limit, from 1 to it. Every run gives the same sequence, which `math.random` shares.",
        ),
    ),
    (
        Owner::Global,
        function(
            "require",
            "module: string",
            "any",
            "What another script returns, as in `require(\"scripts.Tools\")`. A change to it reloads this script too.",
        ),
    ),
    (Owner::Global, function("print", "...: any", "", "Writes a line to the console, linked to this line.")),
];

const MODULE_OPTIONS: [Field; 7] = [
    field("properties?", "table<string, PropertyOptions>", "What the inspector shows, and `script.<name>` reads."),
    field("reads?", "string[]", "The components that it reads: `RuntimeTransform` by default, and always `Script`."),
    field("writes?", "string[]", "The components that it writes and may read: `RuntimeTransform` by default."),
    field("query?", "Query", "Skips it while no entity matches."),
    field("interval?", "number", "Runs it once in so many seconds, instead of every tick."),
    field("start?", "fun(world: World, entity: Entity, script: Script)", "Called before the first update."),
    field("stop?", "fun(world: World, entity: Entity, script: Script)", "Called after the last update."),
];

const PROPERTY_OPTIONS: [Field; 2] = [
    field("type", r#""number"|"bool"|"string"|"vector"|"color"|"entity"|"asset""#, "What the inspector edits."),
    field("default?", "any", "Its value until someone sets it. For an entity or an asset, a path."),
];

const QUERY: [Field; 5] = [
    field("all?", "string[]", "Components that an entity must all have."),
    field("any?", "string[]", "Components of which it must have one."),
    field("none?", "string[]", "Components that it must not have."),
    field("groups?", "string[]", "Groups that it must be in."),
    field("include_disabled?", "boolean", "Whether disabled entities count."),
];

const VECTOR: [Field; 4] = [
    field("x", "number", "Also `[1]` and `r`."),
    field("y", "number", "Also `[2]` and `g`."),
    field("z", "number", "Also `[3]` and `b`."),
    field("[integer]", "number", "The parts by position."),
];

pub(super) fn classes() -> Vec<Class> {
    let class = |name, help, fields: &[Field]| Class { name, help, fields: fields.to_vec(), methods: Vec::new() };
    vec![
        class("ModuleOptions", "What a behavior or a system declares.", &MODULE_OPTIONS),
        class("PropertyOptions", "One property, such as `{type = \"number\", default = 5}`.", &PROPERTY_OPTIONS),
        class("Query", "Which entities to find.", &QUERY),
        class("Vector", "Three numbers. It is a copy, so changing it changes nothing in the game.", &VECTOR),
    ]
}

const fn function(name: &'static str, parameters: &'static str, returns: &'static str, help: &'static str) -> Method {
    Method { name, parameters, returns, needs: "", help }
}

const fn field(name: &'static str, kind: &'static str, help: &'static str) -> Field {
    Field { name, kind, help }
}

//! What a script declares, and `require`.

use weft_format::schema::Property;
use weft_script::{DeclaredProperty, ModuleKind, PropertyKind, Query};

use crate::project::{Project, system};

fn behavior(options: &str) -> Project {
    Project::new(&[("Main", &format!("\nreturn furry.behavior('scripts.Other', {options}, function() end)"))])
}

#[test]
fn the_file_names_the_module_and_the_defaults_suffice_to_move() {
    let module = behavior("{}").scripts.module("scripts.Main").unwrap();
    assert_eq!((&*module.name, module.kind, module.line), ("scripts.Main", ModuleKind::Behavior, 2));
    assert_eq!(module.reads, ["RuntimeTransform", "Script"]);
    assert_eq!(module.writes, ["RuntimeTransform"]);
    assert!(module.query.is_none() && module.interval.is_none() && module.start.is_none() && module.stop.is_none());
}

#[test]
fn the_plain_form_is_a_system_and_a_write_implies_a_read() {
    let text = "return {
        schema = { reads = { 'Camera' }, writes = { 'Light' }, interval = 2, query = { 'Light', groups = 'a' } },
        start = function() end,
        update = function() end,
    }";
    let module = Project::new(&[("Main", text)]).scripts.module("scripts.Main").unwrap();
    assert_eq!((module.kind, module.interval, module.start.is_some()), (ModuleKind::System, Some(2.0), true));
    assert_eq!(module.reads, ["Camera", "Light", "Script"]);
    assert_eq!(module.query, Some(Query { all: vec!["Light".into()], groups: vec!["a".into()], ..Query::default() }));
}

#[test]
fn properties_come_in_name_order_with_their_defaults() {
    let project = behavior(
        "{ properties = {
            speed = { type = 'number', default = 5 }, on = { 'bool', true }, label = { type = 'string' },
            axis = { type = 'vector', default = { x = 1, y = 2, z = 3 } }, tint = { type = 'color' },
            target = { type = 'entity' }, sound = { type = 'asset', default = 'Assets/a.wav' },
        } }",
    );
    let expected = [
        ("axis", PropertyKind::Vector, Some(Property::Vector([1.0, 2.0, 3.0]))),
        ("label", PropertyKind::String, Some(Property::Text("".into()))),
        ("on", PropertyKind::Bool, Some(Property::Bool(true))),
        ("sound", PropertyKind::Asset, Some(Property::Text("Assets/a.wav".into()))),
        ("speed", PropertyKind::Number, Some(Property::Number(5.0))),
        ("target", PropertyKind::Entity, None),
        ("tint", PropertyKind::Color, Some(Property::Vector([1.0; 3]))),
    ];
    let expected = expected.map(|(name, kind, default)| DeclaredProperty { name: name.into(), kind, default });
    assert_eq!(project.scripts.module("scripts.Main").unwrap().properties, expected);
}

#[test]
fn a_mistake_in_the_options_is_reported_at_the_declaration() {
    let cases = [
        ("5", "a table of options"),
        ("{ reads = { 1 } }", "reads must be a list of names"),
        ("{ interval = -1 }", "interval must be"),
        ("{ interval = 0 / 0 }", "interval must be"),
        ("{ start = true }", "start must be a function"),
        ("{ query = 'Light' }", "a query must be a table"),
        ("{ properties = { speed = 5 } }", "the property speed must be like"),
        ("{ properties = { { type = 'number' } } }", "must have names"),
        ("{ properties = { speed = { type = 'nunber' } } }", "did you mean \"number\""),
        ("{ properties = { speed = { type = 'number', default = 'fast' } } }", "the property speed: its default"),
        ("{ properties = { ['a.b'] = { type = 'number' } } }", "not a name"),
    ];
    for (options, words) in cases {
        let project = behavior(options);
        assert!(!project.runs("Main"), "{options}");
        project.expect_message("Scripts/Main.lua:2: ", words);
    }
}

#[test]
fn a_script_that_cannot_run_says_why_once() {
    let project = Project::new(&[("Tools", "return {}")]);
    assert!(!project.runs("Tools") && !project.runs("Tools"));
    project.expect_message("Scripts/Tools.lua:1: ", "must return weft.behavior");
    assert!(!project.runs("tools") && !project.runs("tools"));
    project.expect_message("there is no script scripts.tools", "did you mean \"scripts.Tools\"");
}

#[test]
fn a_script_runs_only_when_it_is_asked_for_and_then_once() {
    let user = system("local tools = require('scripts.Tools') tools.count = tools.count + 1 return tools.count");
    let project = Project::new(&[("Tools", "print('loading') return { count = 0 }"), ("A", &user), ("B", &user)]);
    assert_eq!(project.messages(), [""; 0]);
    assert_eq!([project.number("A"), project.number("B"), project.number("A")], [1, 2, 3]);
    project.expect_message("Scripts/Tools.lua:1: ", "loading");
}

#[test]
fn a_cycle_or_an_endless_chain_of_requires_is_an_error() {
    let project = Project::new(&[("A", "require('scripts.B')"), ("B", "\nrequire('scripts.A')")]);
    assert!(!project.runs("A"));
    let messages = project.messages();
    assert!(messages[0].starts_with("Scripts/B.lua:2: "), "{messages:?}");
    assert!(messages[0].contains("scripts.A → scripts.B → scripts.A"), "{messages:?}");

    let mut project = Project::new(&[]);
    (0..80).for_each(|link| project.write(&format!("S{link}"), &format!("require('scripts.S{}')", link + 1)));
    assert!(!project.runs("S0"));
    assert!(project.messages()[0].contains("at most 50 deep"));
}

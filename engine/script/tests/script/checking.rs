//! What an editor learns of a text.

use weft_format::Gameplay;
use weft_script::{Checked, EXAMPLES, ModuleKind, check, syntax_error};

use crate::project::Project;

fn problems(text: &str, gameplay: &Gameplay) -> Vec<String> {
    check("scripts.Main", text, gameplay).problems.iter().map(ToString::to_string).collect()
}

#[test]
fn the_typed_text_stands_in_for_the_stored_one_and_can_require_others() {
    let project = Project::new(&[("Main", "return +"), ("Tools", "return { speed = { type = 'number' } }")]);
    let text = "print('quiet') return weft.behavior('', { properties = require('scripts.Tools') }, function() end)";
    let checked = check("scripts.Main", text, &project.gameplay);
    assert_eq!((checked.problems, checked.kind), (vec![], Some(ModuleKind::Behavior)));
    assert_eq!(checked.properties[0].name, "speed");
}

#[test]
fn shared_code_and_an_empty_text_have_no_problems() {
    for text in ["", "return { add = function() end }"] {
        assert_eq!(check("scripts.Main", text, &Gameplay::default()), Checked::default());
    }
}

#[test]
fn every_text_that_does_not_load_has_a_problem_in_its_own_file() {
    let project = Project::new(&[("Broken", "\n\n\nreturn +"), ("Raises", "return function()\n\n\nerror('boom') end")]);
    let cases = [
        ("\nlocal = 1", "Scripts/Main.lua:2: <name> expected"),
        ("\nwhile true do end", "Scripts/Main.lua:2: the script used up its budget"),
        ("\nworld:quit()", "Scripts/Main.lua:2: attempt to index a nil value (global 'world')"),
        ("\nrequire('scripts.Broken')", "Scripts/Main.lua:2: scripts.Broken did not load: Scripts/Broken.lua:4: "),
        ("require('scripts.Raises')()", "Scripts/Main.lua:1: Scripts/Raises.lua:4: boom"),
        ("\u{1b}Lua", "Scripts/Main.lua:1: "),
    ];
    for (text, start) in cases {
        let problems = problems(text, &project.gameplay);
        assert!(problems.len() == 1 && problems[0].starts_with(start), "{problems:?}");
    }
}

#[test]
fn every_example_loads() {
    for example in EXAMPLES {
        let checked = check("scripts.Main", example.text, &Gameplay::default());
        assert!(checked.problems.is_empty() && checked.kind.is_some(), "{}: {checked:?}", example.name);
    }
}

#[test]
fn a_syntax_check_runs_nothing() {
    assert_eq!(syntax_error("scripts.Main", "\u{feff}error('boom') while true do end"), None);
    let error = syntax_error("scripts.Main", "\r\nif true then").unwrap();
    assert_eq!(error.to_string(), "Scripts/Main.lua:2: 'end' expected near <eof>");
}

#[test]
fn variables_that_last_from_tick_to_tick_are_warned_of() {
    let text = "local count, seen, queue, SPEEDS = 0, {}, {}, { walk = 1 }
        return weft.behavior('', {}, function(world, entity)
          local own, speed = {}, SPEEDS.walk
          own.speed = speed
          table.insert(own, SPEEDS)
          local function bump() speed = speed + 1 end
          count = count + 1
          seen[entity.id] = true
          table.insert(queue, entity)
          last = entity
        end)";
    let warnings = weft_script::check("scripts.Main", text, &Default::default()).warnings;
    let named =
        Vec::from_iter(warnings.iter().map(|it| (it.line.unwrap(), it.message.split([' ', ':']).nth(5).unwrap())));
    assert_eq!(named, [(7, "count"), (8, "seen"), (9, "queue"), (10, "last")]);
}

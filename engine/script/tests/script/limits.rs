//! Whatever a script does, it stops with a file and a line, and the others go on.

use mlua::Value;
use weft_format::ScriptSource;

use crate::project::{Project, evaluate, expect_fault, system};

const LOOP: &str = "budget of 10001000 instructions";
const MEMORY: &str = "ran out of memory";

#[test]
fn an_endless_loop_stops_at_its_line() {
    expect_fault("\nwhile true do end", 2, LOOP);
    expect_fault("\n\n::again:: goto again", 3, LOOP);
    expect_fault("\nlocal function again() return again() end\nagain()", 2, LOOP);
}

#[test]
fn no_way_of_catching_errors_catches_the_budget() {
    let catchers = [
        "pcall(spin)",
        "while true do pcall(spin) end",
        "pcall(pcall, spin)",
        "xpcall(spin, spin)",
        "xpcall(error, spin)",
        "coroutine.resume(coroutine.create(spin))",
        "while true do pcall(coroutine.wrap(function() pcall(spin) end)) end",
        "pcall(string.gsub, 'a', 'a', spin)",
        "pcall(table.sort, { 1, 2 }, spin)",
        "pcall(tostring, setmetatable({}, { __tostring = spin }))",
        "error(setmetatable({}, { __tostring = spin }))",
    ];
    for catcher in catchers {
        expect_fault(&format!("local function spin() while true do end end\n{catcher}"), 1, LOOP);
    }
}

#[test]
fn closing_a_variable_is_within_the_budget() {
    let start = "local guard = setmetatable({}, { __close = function() while true do end end })\n";
    expect_fault(&format!("{start}local held <close> = guard"), 1, LOOP);
    expect_fault(&format!("{start}local held <close> = guard while true do end"), 2, LOOP);
    let suspended = "local thread = coroutine.create(function() local held <close> = guard coroutine.yield() end)
        coroutine.resume(thread) coroutine.close(thread)";
    expect_fault(&format!("{start}{suspended}"), 1, LOOP);
}

#[test]
fn variables_close_again_after_a_halt() {
    let text = "local closed, runs = 0, 0
        local guard = setmetatable({}, { __close = function() closed = closed + 1 end })
        return weft.system('', {}, function()
          runs = runs + 1
          while runs == 1 do end
          do local held <close> = guard end
          return closed
        end)";
    let project = Project::new(&[("Main", text)]);
    assert!(project.update::<Value>("Main").is_err());
    assert_eq!(project.number("Main"), 1);
}

#[test]
fn short_coroutines_count_too() {
    expect_fault("while true do coroutine.wrap(function() end)() end", 1, "budget");
}

#[test]
fn loops_inside_the_libraries_are_paid_for_before_they_start() {
    let endless = "setmetatable({}, { __len = function() return math.maxinteger - 1 end })";
    expect_fault("\ntable.move({}, 1, math.maxinteger - 1, 1)", 2, LOOP);
    expect_fault(&format!("\ntable.insert({endless}, 1, 0)"), 2, LOOP);
    expect_fault(&format!("\ntable.remove({endless}, 1)"), 2, LOOP);
    expect_fault(&format!("\ntable.sort({endless})"), 2, LOOP);
    expect_fault(&format!("\ntable.concat({endless})"), 2, LOOP);
    assert_eq!(evaluate::<String>("return (''):rep(math.maxinteger)"), "");
}

#[test]
fn a_pathological_pattern_stops_at_its_line() {
    for call in ["find(pattern)", "match(pattern)", "gsub(pattern, '')", "gmatch(pattern)()"] {
        let body = format!("local text, pattern = ('a'):rep(60), ('a*'):rep(30) .. 'b'\ntext:{call}");
        expect_fault(&body, 2, "while matching a pattern");
    }
    expect_fault("\npcall(string.find, ('a'):rep(60), ('.-'):rep(30) .. 'b')", 2, "while matching a pattern");
    expect_fault("\nstring.find(('a'):rep(1e6), ('a'):rep(5e5) .. 'b', 1, true)", 2, "while matching a pattern");
    expect_fault("\nstring.find(('('):rep(1e6), '%b()')", 2, "while matching a pattern");
    expect_fault("\nstring.find(('a'):rep(300), ('a?'):rep(300))", 2, "pattern too complex");
}

#[test]
fn honest_work_fits_the_budget() {
    assert_eq!(evaluate::<i64>("local sum = 0 for i = 1, 1e6 do sum = sum + 1 end return sum"), 1_000_000);
    assert_eq!(evaluate::<i64>("return select(2, ('word '):rep(50000):gsub('%a+', '<%0>'))"), 50_000);
    let deep = "local function sum(n) return n == 0 and 0 or 1 + sum(n - 1) end return sum(19000)";
    assert_eq!(evaluate::<i64>(deep), 19_000);
    let sort = "local list = {} for i = 1, 10000 do list[i] = -i end table.sort(list) return list[1]";
    assert_eq!(evaluate::<i64>(sort), -10_000);
    let join = "local text = '' for i = 1, 10000 do text = text .. 'word ' end return #text";
    assert_eq!(evaluate::<i64>(join), 50_000);
}

#[test]
fn the_budget_grows_with_the_entities_and_counts_work_done_in_rust() {
    let project = Project::new(&[("Main", &system("local search = ...\nsearch()"))]);
    let module = project.scripts.module("scripts.Main").unwrap();
    let search = project.scripts.lua().create_function(|lua, ()| weft_script::spend(lua, 11_000_000)).unwrap();
    let run = |calls| project.scripts.run(&module, calls, || module.update.call::<()>(&search));
    assert_eq!(run(1).unwrap_err().line, 2);
    assert_eq!(run(2000), Ok(()));
}

#[test]
fn deep_recursion_stops_at_its_line() {
    expect_fault("\nlocal function deeper() return 1 + deeper() end\ndeeper()", 2, "stack overflow");
    expect_fault("\nlocal function deeper() return math.sin(1) + deeper() end\npcall(deeper)", 2, "stack overflow");
    let through_index =
        "\nlocal t = setmetatable({}, { __index = function(t, key) return t[key + 1] + 1 end })\nt = t[1]";
    expect_fault(through_index, 2, "stack overflow");
    expect_fault("\nlocal function deeper() string.gsub('a', 'a', deeper) end\ndeeper()", 2, "stack overflow");
    expect_fault("\nlocal function deeper() coroutine.wrap(deeper)() end\ndeeper()", 2, "stack overflow");
    expect_fault("\nlocal function deeper() pcall(deeper) pcall(deeper) end\ndeeper()", 2, "budget");
}

#[test]
fn a_deeply_nested_or_huge_text_is_refused() {
    let nested = format!("return {}1{}", "(".repeat(50_000), ")".repeat(50_000));
    let project = Project::new(&[("Nested", &nested), ("Huge", &" ".repeat(ScriptSource::MAX_BYTES + 1))]);
    assert!(!project.runs("Nested"));
    project.expect_message("Scripts/Nested.lua:1: ", "overflow");
    assert!(!project.runs("Huge"));
    project.expect_message("Scripts/Huge.lua:1: ", "at most 1 MiB");
}

#[test]
fn runaway_memory_stops_at_its_line() {
    expect_fault("\nlocal text = ('x'):rep(1e12)", 2, MEMORY);
    expect_fault("\npcall(string.rep, 'x', 1e9)", 2, MEMORY);
    expect_fault("local text = 'x'\nwhile true do text = text .. text end", 2, MEMORY);
    expect_fault("local text = 'x'\npcall(function() while true do text = text .. text end end)", 2, MEMORY);
    expect_fault("local kept, text = {}, ('x'):rep(1e5)\nfor i = 1, 1e9 do kept[i] = text .. i end", 2, MEMORY);
    expect_fault("local text = ('x'):rep(1e6)\ntext:gsub('.', text)", 2, MEMORY);
}

#[test]
fn endless_copying_stops_though_it_keeps_nothing() {
    expect_fault(
        "local text = ('x'):rep(1e6)\nwhile true do local copy = text .. '!' end",
        2,
        "budget for copying memory",
    );
}

#[test]
fn a_module_that_fills_the_memory_starts_afresh_and_the_others_keep_their_variables() {
    let hoard = "local kept, text = {}, ('x'):rep(1e6)
        return weft.system('', {}, function() for i = 1, 50 do kept[#kept + 1] = text .. i end return #kept end)";
    let count = "local count = 0
        return weft.system('', {}, function() count = count + #('x'):rep(1e6) // 1e6 return count end)";
    let project = Project::new(&[("Hoard", hoard), ("Count", count)]);
    let mut outcomes = Vec::new();
    for tick in 1..=5 {
        project.tick();
        outcomes.push(project.update::<i64>("Hoard").map_err(|fault| fault.message.contains(MEMORY)));
        assert_eq!(project.number("Count"), tick);
    }
    assert_eq!(outcomes, [Ok(50), Ok(100), Err(true), Ok(50), Ok(100)]);
}

#[test]
fn a_halted_module_rests_for_sixty_ticks_or_until_an_edit() {
    let mut project = Project::new(&[("Loop", &system("while true do end")), ("Wrong", &system("error('no')"))]);
    assert!(project.update::<()>("Loop").is_err() && project.update::<()>("Wrong").is_err());
    assert!(!project.is_resting("Wrong"));
    let rested = (0..100).filter(|_| {
        project.tick();
        project.is_resting("Loop")
    });
    assert_eq!(rested.count(), 60);

    assert!(project.update::<()>("Loop").is_err());
    project.write("Loop", &system("return 1"));
    assert!(!project.is_resting("Loop"));
}

#[test]
fn a_top_level_has_a_budget_too() {
    let project = Project::new(&[("Main", "\nwhile true do end")]);
    assert!(!project.runs("Main"));
    project.expect_message("Scripts/Main.lua:2: ", "budget");
}

#[test]
fn a_noisy_script_is_cut_short_and_silences_no_other() {
    let noisy = system("for i = 1, 5000 do print(('é'):rep(1500)) end");
    let project = Project::new(&[("Noisy", &noisy), ("Quiet", &system("\nprint('hello', 1, nil)"))]);
    for _ in 0..2 {
        project.update::<()>("Noisy").unwrap();
        project.update::<()>("Quiet").unwrap();
        let messages = project.messages();
        assert_eq!(messages.len(), 102);
        assert_eq!(messages[0], format!("Scripts/Noisy.lua:1: {}…", "é".repeat(1000)));
        assert!(messages[100].contains("100 lines"));
        assert_eq!(messages[101], "Scripts/Quiet.lua:2: hello\t1\tnil");
    }
}

#[test]
fn nothing_reaches_outside_the_sandbox() {
    for name in ["io", "os", "debug", "package", "load", "loadfile", "dofile", "collectgarbage", "string.dump", "warn"]
    {
        assert!(evaluate::<bool>(&format!("return {name} == nil")), "{name}");
    }
    assert!(evaluate::<bool>("return ('').dump == nil and type(getmetatable('')) ~= 'table'"));
    expect_fault("\nrequire('os')", 2, "require takes a name like");
    expect_fault("\nrequire('scripts.../Secret')", 2, "require takes a name like");
}

#[test]
fn a_script_cannot_change_the_globals_of_another() {
    let vandal = system("shared, math.floor, weft.random, _G.pairs = 1, nil, nil, nil");
    let victim = system("return shared == nil and math.floor(1.5) == 1 and weft.random() < 1 and pairs ~= nil");
    let project = Project::new(&[("Vandal", &vandal), ("Victim", &victim)]);
    project.update::<()>("Vandal").unwrap();
    assert_eq!(project.update("Victim"), Ok(true));
}

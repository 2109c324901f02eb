//! The sandbox replaces parts of Lua's library. Seeded calls must give what Lua's own functions give.

use fastrand::Rng;
use mlua::Lua;

use crate::project::evaluate;

/// Describes what a case returns. Two errors count as the same whatever their words.
const PRELUDE: &str = "
    local function describe(value)
      if type(value) ~= 'table' then return ('%q'):format(value) end
      local parts = {}
      for index = -1, 24 do parts[#parts + 1] = describe(value[index]) end
      return '{' .. table.concat(parts, ',') .. '}'
    end
    local function settle(succeeded, ...)
      if not succeeded then return 'error' end
      local parts = {}
      for index = 1, select('#', ...) do parts[index] = describe((select(index, ...))) end
      return table.concat(parts, ' ')
    end
    local outcomes = {}
    local function case(body) outcomes[#outcomes + 1] = settle(pcall(body)) end
";

/// Each case is the body of a function.
#[track_caller]
fn compare(cases: &[String]) {
    let mut failed = 0;
    for batch in cases.chunks(500) {
        let calls: String = batch.iter().map(|case| format!("case(function() {case} end)\n")).collect();
        let source = format!("{PRELUDE}{calls} return outcomes");
        let (ours, stock): (Vec<String>, Vec<String>) = (evaluate(&source), Lua::new().load(&source).call(()).unwrap());
        assert_eq!(ours.len(), batch.len());
        for ((case, ours), stock) in batch.iter().zip(ours).zip(stock) {
            assert_eq!(ours, stock, "{case}");
            failed += usize::from(ours == "error");
        }
    }
    assert!(failed < cases.len() * 2 / 3, "{failed} of {} cases are only errors", cases.len());
}

fn seeded(count: u64, case: impl Fn(&mut Rng) -> String) -> Vec<String> {
    (0..count).map(|seed| case(&mut Rng::with_seed(seed))).collect()
}

fn pick<'a>(random: &mut Rng, choices: &[&'a str]) -> &'a str {
    choices[random.usize(..choices.len())]
}

fn text(random: &mut Rng) -> String {
    let letters = ["a", "a", "a", "b", "b", "B", "1", " ", "(", ")", "-", "]", "^", "%", ".", "\\0", "\\v"];
    format!("'{}'", (0..random.usize(..12)).map(|_| pick(random, &letters)).collect::<String>())
}

fn pattern_items(random: &mut Rng, depth: u32) -> String {
    let classes = [
        "a", "a", "b", ".", ".", "%a", "%A", "%d", "%s", "%w", "%p", "%l", "%u", "%x", "%c", "%g", "%z", "%%", "%.",
        "]", "[ab]", "[^a]", "[a-c]", "[%d-]", "[]a]", "[^]]", "[%a%s]", "[a^]", "[-a]", "[%]-a]", "\\0",
    ];
    let item = |random: &mut Rng| match random.u8(..12) {
        0 | 1 if depth < 2 => format!("({})", pattern_items(random, depth + 1)),
        2 => pick(random, &["()", "%b()", "%baa", "%f[%w]", "%f[^a]", "%f[%z]", "%1", "$", "^"]).to_owned(),
        _ => [pick(random, &classes), pick(random, &["", "", "*", "+", "-", "?"])].concat(),
    };
    (0..random.usize(..4)).map(|_| item(random)).collect()
}

fn pattern(random: &mut Rng) -> String {
    let (start, end) = (pick(random, &["", "", "", "^"]), pick(random, &["", "", "", "$"]));
    format!("'{start}{}{end}'", pattern_items(random, 0))
}

fn position(random: &mut Rng) -> String {
    match random.u8(..10) {
        0..3 => "nil".to_owned(),
        3 => pick(random, &["2.0", "1.5", "'2'", "'x'", "-20", "20"]).to_owned(),
        _ => random.i8(-1..8).to_string(),
    }
}

fn list(random: &mut Rng) -> String {
    format!("{{{}}}", (0..random.usize(..10)).map(|_| format!("{},", random.i8(-9..9))).collect::<String>())
}

#[test]
fn patterns_match_as_in_lua() {
    compare(&seeded(12_000, |random| {
        let (text, pattern, from) = (text(random), pattern(random), position(random));
        match random.u8(..4) {
            0 => format!("return string.find({text}, {pattern}, {from})"),
            1 => format!("return string.find({text}, {}, {from}, true)", pick(random, &["''", "'a'", "'ab'", "'.'"])),
            2 => format!("return string.match({text}, {pattern}, {from})"),
            _ => format!(
                "local all = {{}} for a, b in string.gmatch({text}, {pattern}, {from}) do all[#all + 1] = a .. '|' .. \
                 tostring(b) end return all"
            ),
        }
    }));
}

#[test]
fn substitutions_are_as_in_lua() {
    let replacements = [
        "''",
        "'<%0>'",
        "'%1%1'",
        "'%2'",
        "'%%'",
        "'%'",
        "'%x'",
        "7",
        "nil",
        "{ a = 'A', b = false, [1] = 0.5, B = {} }",
        "function(a, b) return b or #tostring(a) end",
        "function() end",
    ];
    compare(&seeded(6000, |random| {
        let (text, pattern, limit) = (text(random), pattern(random), position(random));
        format!("return string.gsub({text}, {pattern}, {}, {limit})", pick(random, &replacements))
    }));
}

#[test]
fn malformed_patterns_and_odd_arguments_are_as_in_lua() {
    let patterns =
        ["%", "[", "[a", "[^", "[]", "[a%", "(a", "a)", "%b", "%ba", "%fa", "%f[a", "%0", "(a%1)", "*a", "a**", "?"];
    let mut cases = patterns.map(|pattern| format!("return string.match('a*aa?', '{pattern}')")).to_vec();
    let odd = [
        "string.find(12345, 34)",
        "string.gsub(1.5, '%.', 0)",
        "string.find(nil, 'a')",
        "string.find('a', 'a', math.mininteger)",
        "string.find('a', '', math.maxinteger)",
        "string.match('a', ('()'):rep(32))",
        "string.match('a', ('()'):rep(33))",
        "('héé'):gsub(utf8.charpattern, '<%0>')",
        "string.rep(12, 2, 0)",
        "string.rep('a', -1)",
        "string.rep('', 5, '')",
        "string.rep('a')",
        "string.rep('ab', '2', '-')",
        "('%5.2f %-4s|%q %x %i%%'):format(1.005, 'a', 'b\\n', 255, 3)",
        "('%s %s %s'):format(nil, true, setmetatable({}, { __tostring = function() return 'mine' end }))",
        "('%d'):format()",
        "tostring(1e15), tostring(-0.0), tostring(nil)",
        "pcall(select, 2, 'a', nil, nil)",
        "xpcall(error, function(why) return why + 1 end, 4)",
        "coroutine.resume(coroutine.create(function(...) coroutine.yield(...) end), 1, nil)",
        "coroutine.close(coroutine.create(print))",
        "coroutine.create(1)",
        "getmetatable(setmetatable({}, { __metatable = 'mine' }))",
        "next({}), next({ 5 }), next({ 5 }, 1), next({ [false] = 1 })",
    ];
    cases.extend(odd.map(|call| format!("return {call}")));
    compare(&cases);
}

#[test]
fn lists_change_as_in_lua() {
    compare(&seeded(6000, |random| {
        let (list, [a, b, c]) = (list(random), [position(random), position(random), position(random)]);
        let call = match random.u8(..10) {
            0 => "table.insert(list, 'new')".to_owned(),
            1 => format!("table.insert(list, {a}, 'new')"),
            2 | 3 => format!("table.remove(list, {a})"),
            4 => format!("table.concat(list, '-', {a}, {b})"),
            5 => format!("table.unpack(list, {a}, {b})"),
            6 => format!("table.move(list, {a}, {b}, {c})"),
            7 => format!("table.move(list, {a}, {b}, {c}, {{}})"),
            8 => "table.sort(list)".to_owned(),
            _ => "table.sort(list, function(a, b) return a > b end)".to_owned(),
        };
        format!("local list = {list} return list, {call}")
    }));
}

#[test]
fn a_walk_meets_each_key_once_as_in_lua() {
    compare(&seeded(500, |random| {
        let keys = ["1", "2", "3", "7", "0", "-4", "2.5", "'a'", "'b'", "''", "'1'", "true", "false", "1e300"];
        let fields: String =
            (0..random.u32(..12)).map(|bit| format!("[{}] = {},", pick(random, &keys), 1 << bit)).collect();
        let walk = pick(random, &["pairs(map)", "next, map"]);
        format!(
            "local map, sum = {{{fields}}}, 0 for key, value in {walk} do sum = sum + value + map[key] end return sum"
        )
    }));
}

#[test]
fn mathematics_agrees_with_lua_to_nine_digits() {
    compare(&seeded(2000, |random| {
        let (x, y) = (random.f64(), random.f64() * 8.0 + 1.5);
        let call = match random.u8(..4) {
            0 => format!("{}({y}, {})", pick(random, &["atan", "log", "pow"]), pick(random, &["2", "10", "0.3"])),
            _ => format!("{}({x})", pick(random, &["sin", "cos", "tan", "asin", "acos", "atan", "exp", "log", "tanh"])),
        };
        format!("return ('%.9g'):format(math.{call})")
    }));
}

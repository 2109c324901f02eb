//! Lua seeds its hashes anew for each state, so several states stand for several runs.

use crate::project::{Project, evaluate, expect_fault, system};

const MIXED: &str =
    "local map = { 'x', 'y', [10] = 1, [-1] = 1, [0.5] = 1, b = 1, a = 1, B = 1, [true] = 1, [false] = 1 }
    map[{ id = 2 }], map[{ id = 1 }] = 1, 1
    local keys = {}
    local function note(key) keys[#keys + 1] = type(key) == 'table' and 'id' .. key.id or tostring(key) end";

#[test]
fn keys_come_in_one_order() {
    for walk in ["pairs(map)", "next, map"] {
        for _ in 0..8 {
            let order: String =
                evaluate(&format!("{MIXED} for key in {walk} do note(key) end return table.concat(keys, ' ')"));
            assert_eq!(order, "1 2 10 -1 0.5 B a b false true id1 id2");
        }
    }
}

#[test]
fn keys_can_be_removed_during_a_walk() {
    for walk in ["pairs(map)", "next, map"] {
        let body = format!(
            "local map, seen = {{ a = 1, b = 2, c = 3, d = 4 }}, ''
            for key in {walk} do seen, map[key], map.c = seen .. key, nil, nil end
            return seen .. tostring(next(map))"
        );
        assert_eq!(evaluate::<String>(&body), "abdnil");
    }
}

#[test]
fn a_metatable_can_still_supply_pairs() {
    let body = "local listed = setmetatable({}, { __pairs = function() return ipairs({ 4, 5 }) end })
        local sum = 0 for _, value in pairs(listed) do sum = sum + value end return sum";
    assert_eq!(evaluate::<i64>(body), 9);
}

#[test]
fn keys_with_no_order_are_refused() {
    expect_fault("local set = { [{}] = true, [{}] = true }\nfor _ in pairs(set) do end", 2, "no order");
}

#[test]
fn no_address_shows() {
    let shown: String = evaluate("local a, b = {}, print return ('%s %s %s'):format(a, b, tostring(a))");
    assert_eq!(shown, "table: #1 function: #2 table: #1");
    expect_fault("\nlocal text = ('%p'):format({})", 2, "from run to run");
    assert_eq!(evaluate::<String>("return ('%d%%p'):format(5)"), "5%p");
}

#[test]
fn sorting_keeps_equal_items_in_order() {
    let body = "local list = {}
        for i = 1, 500 do list[i] = { rank = i * 7 % 5, first = i } end
        table.sort(list, function(a, b) return a.rank < b.rank end)
        for i = 2, 500 do
          local a, b = list[i - 1], list[i]
          assert(a.rank < b.rank or a.rank == b.rank and a.first < b.first)
        end
        return #list";
    assert_eq!(evaluate::<i64>(body), 500);
}

#[test]
fn the_collector_cannot_be_seen() {
    let body = "local finalized = 0
        local weak = setmetatable({}, { __mode = 'v' })
        for i = 1, 100 do weak[i] = setmetatable({}, { __gc = function() finalized = finalized + 1 end }) end
        for i = 1, 100 do setmetatable({}, { __gc = function() finalized = finalized + 1 end }) end
        for i = 1, 100000 do local garbage = { i } end
        local kept = 0 for i = 1, 100 do kept = kept + (weak[i] and 1 or 0) end
        return finalized, kept";
    assert_eq!(evaluate::<(i64, i64)>(body), (0, 100));
}

#[test]
fn the_budget_ends_at_the_same_instruction_on_every_run() {
    let text = "local count, map = 0, {}
        for i = 1, 40 do map['key' .. i] = i end
        return weft.system('', {}, function()
          if count > 0 then return count end
          while true do for _ in pairs(map) do count = count + 1 end next(map, next(map)) end
        end)";
    let reached = |earlier_work: usize| {
        let project =
            Project::new(&[("Main", text), ("Earlier", &system(&format!("for _ = 1, {earlier_work} do end")))]);
        project.update::<()>("Earlier").unwrap();
        assert!(project.update::<()>("Main").is_err());
        project.number("Main")
    };
    assert_eq!([reached(77), reached(130)], [reached(0); 2]);
}

#[test]
fn random_numbers_follow_their_state() {
    let project = Project::new(&[("Main", &system("return weft.random(), math.random(1000000), furry.random(-5, 5)"))]);
    let draw = || project.update::<(f64, i64, i64)>("Main").unwrap();
    // SplitMix64's first output from a state of 0.
    assert_eq!(draw().0, (0xe220_a839_7b1d_cdaf_u64 >> 11) as f64 / (1_u64 << 53) as f64);
    let saved = project.scripts.random_state();
    let (second, third) = (draw(), draw());
    assert_ne!(second, third);
    project.scripts.set_random_state(saved);
    assert_eq!((draw(), draw()), (second, third));
}

#[test]
fn random_numbers_cover_their_interval_and_no_more() {
    let body = "local seen = {}
        for _ = 1, 300 do seen[math.random(-1, 1)], seen[math.random(2) + 10] = true, true end
        local keys = {} for key in pairs(seen) do keys[#keys + 1] = key end
        math.random(math.mininteger, math.maxinteger)
        return table.concat(keys, ' ')";
    assert_eq!(evaluate::<String>(body), "1 11 12 -1 0");
    expect_fault("\nmath.random(2, 1)", 2, "empty interval");
    expect_fault("\nmath.random(1.5)", 2, "whole numbers");
}

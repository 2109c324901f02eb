//! Finding the variables in which a script keeps state from one tick to the next, where no capsule holds it.
//!
//! Those are its globals and its top level's locals, when a function sets one or changes a table in one. A table that
//! is changed through a parameter is not noticed.

use std::collections::BTreeMap;

use crate::bytecode::{Instruction, Prototype};

const MOVE: u8 = 0;
const GET_UPVALUE: u8 = 9;
const SET_UPVALUE: u8 = 10;
const GET_IN_UPVALUE: u8 = 11;
const GET_BY_KEY: u8 = 12;
const GET_FIELD: u8 = 14;
const SET_IN_UPVALUE: u8 = 15;
const SET_BY_KEY: u8 = 16;
const SET_FIELD: u8 = 18;
const CALL: u8 = 68;
const TAIL_CALL: u8 = 69;
const GLOBALS: &str = "_ENV";
const CHANGERS: [&str; 3] = ["insert", "remove", "sort"];

/// Each variable, with the first line that changes it.
pub(crate) fn kept_variables(text: &str) -> BTreeMap<String, u32> {
    let mut kept = BTreeMap::new();
    for function in Prototype::of(text).into_iter().flat_map(|top| top.inner) {
        search(&function, &vec![true; function.upvalues.len()], &mut kept);
    }
    kept
}

/// `lasting` says which of its upvalues belong to the top level.
fn search(function: &Prototype, lasting: &[bool], kept: &mut BTreeMap<String, u32>) {
    let upvalue = |index: usize| Some(&*function.upvalues.get(index).filter(|_| lasting[index])?.name);
    let constant = |index: usize| function.constants.get(index).map(String::as_str);
    let inside = |index, key| upvalue(index).and_then(|name| if name == GLOBALS { constant(key) } else { Some(name) });
    // For each register, the variable that its value was reached through, and the last field on the way.
    let mut origins = BTreeMap::<usize, (&str, Option<&str>)>::new();
    for &(Instruction { op, a, b, c }, line) in &function.code {
        let variable = |register| origins.get(&register).map(|&(variable, _)| variable);
        let is_changer = |(variable, field): &(&str, Option<&str>)| {
            *variable == "table" && field.is_some_and(|it| CHANGERS.contains(&it))
        };
        let changed = match op {
            SET_UPVALUE => upvalue(b),
            SET_IN_UPVALUE => inside(a, b),
            SET_BY_KEY..=SET_FIELD => variable(a),
            CALL | TAIL_CALL if origins.get(&a).is_some_and(is_changer) => variable(a + 1),
            _ => None,
        };
        let origin = match op {
            MOVE => origins.get(&b).copied(),
            GET_UPVALUE => upvalue(b).map(|name| (name, None)),
            GET_IN_UPVALUE => inside(b, c).map(|name| (name, None)),
            GET_BY_KEY..=GET_FIELD => variable(b).map(|name| (name, constant(c).filter(|_| op == GET_FIELD))),
            _ => None,
        };
        if let Some(name) = changed {
            kept.entry(name.to_owned()).and_modify(|first| *first = line.min(*first)).or_insert(line);
        }
        match origin {
            Some(origin) => _ = origins.insert(a, origin),
            None if op == CALL => _ = origins.split_off(&a),
            None if writes_register(op) => _ = origins.remove(&a),
            None => {}
        }
    }
    for inner in &function.inner {
        let lasting = Vec::from_iter(inner.upvalues.iter().map(|it| !it.is_local && lasting[it.index]));
        search(inner, &lasting, kept);
    }
}

/// The others are stores, calls of metamethods, jumps, tests and returns.
fn writes_register(op: u8) -> bool {
    !matches!(op, SET_UPVALUE | SET_IN_UPVALUE..=SET_FIELD | 46..=48 | 54..=66 | 70..=72 | 78 | 82)
}

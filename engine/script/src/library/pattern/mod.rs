//! `string.find`, `match`, `gmatch` and `gsub`. Lua's own can backtrack for years inside one instruction.

mod matcher;

use std::{ops::Range, sync::Arc};

use mlua::{Error, Lua, LuaString, MultiValue, Result, Table, Value};
use parking_lot::Mutex;

use self::matcher::{Capture, Failure, Matcher};
use super::metered;
use crate::meter::{BYTES_PER_INSTRUCTION, Meter};

/// What going into Rust and back counts for, in instructions.
const SEARCH_COST: u64 = 20;
const ITERATOR_COST: u64 = 200;

pub(super) fn open(lua: &Lua, string: &Table, meter: &Arc<Meter>) -> Result<()> {
    string.set("find", metered(lua, meter, find)?)?;
    string.set("match", metered(lua, meter, first_match)?)?;
    string.set("gsub", metered(lua, meter, substitute)?)?;
    let meter = meter.clone();
    let gmatch = move |lua: &Lua, (text, pattern, from): (LuaString, LuaString, Option<i64>)| {
        meter.spend(lua, ITERATOR_COST)?;
        let cursor = Mutex::new((offset(from, text.as_bytes().len()), None));
        let step = metered(lua, &meter, move |lua, meter, (text, pattern): (LuaString, LuaString)| {
            let (text, pattern) = (text.as_bytes(), pattern.as_bytes());
            let (from, last_end) = *cursor.lock();
            let search = Search { lua, meter, text: &text, pattern: &pattern, mode: Mode::Anywhere };
            let Some(found) = search.next(from, last_end)? else { return Ok(nil()) };
            *cursor.lock() = (found.range.end, Some(found.range.end));
            search.values(&found)
        })?;
        // Bound in Lua, since Rust can hold only so many values, and iterators are dropped late.
        step.bind((text, pattern))
    };
    string.set("gmatch", lua.create_function(gmatch)?)
}

#[derive(Clone, Copy, PartialEq)]
enum Mode {
    Anywhere,
    /// The pattern began with `^`.
    Anchored,
    Plain,
}

struct Search<'a> {
    lua: &'a Lua,
    meter: &'a Meter,
    text: &'a [u8],
    pattern: &'a [u8],
    mode: Mode,
}

struct Found {
    range: Range<usize>,
    captures: Vec<Capture>,
}

impl<'a> Search<'a> {
    fn new(lua: &'a Lua, meter: &'a Meter, text: &'a [u8], pattern: &'a [u8]) -> Self {
        match pattern.strip_prefix(b"^") {
            Some(pattern) => Self { lua, meter, text, pattern, mode: Mode::Anchored },
            None => Self { lua, meter, text, pattern, mode: Mode::Anywhere },
        }
    }

    fn next(&self, from: usize, last_end: Option<usize>) -> Result<Option<Found>> {
        let last_start = if self.mode == Mode::Anchored { from.min(self.text.len()) } else { self.text.len() };
        let steps = self.meter.instructions_left();
        let mut matcher = Matcher::new(self.text, self.pattern, steps);
        let outcome = match self.mode {
            Mode::Plain => matcher.search_plain(from..last_start + 1),
            Mode::Anywhere | Mode::Anchored => matcher.search(from..last_start + 1, last_end),
        };
        match outcome {
            Ok(range) => {
                self.meter.spend(self.lua, steps - matcher.steps_left + SEARCH_COST)?;
                Ok(range.map(|range| Found { range, captures: matcher.captures }))
            }
            Err(Failure::Malformed(message)) => {
                self.meter.spend(self.lua, steps - matcher.steps_left)?;
                Err(Error::runtime(message))
            }
            Err(Failure::OutOfSteps) => Err(self.meter.halt_for_pattern(self.lua)),
        }
    }

    fn value(&self, capture: Capture) -> Result<Value> {
        match capture {
            Capture::Text(start, end) => {
                self.meter.spend(self.lua, ((end - start) / BYTES_PER_INSTRUCTION) as u64)?;
                self.lua.create_string(&self.text[start..end]).map(Value::String)
            }
            Capture::Position(at) | Capture::Open(at) => Ok(Value::Integer(at as i64 + 1)),
        }
    }

    /// The captures, or with none the whole match.
    fn values(&self, found: &Found) -> Result<MultiValue> {
        (0..).map_while(|index| found.capture(index)).map(|capture| self.value(capture)).collect()
    }
}

impl Found {
    fn whole(&self) -> Capture {
        Capture::Text(self.range.start, self.range.end)
    }

    fn capture(&self, index: usize) -> Option<Capture> {
        self.captures.get(index).copied().or_else(|| (index == 0).then(|| self.whole()))
    }
}

fn nil() -> MultiValue {
    MultiValue::from_vec(vec![Value::Nil])
}

/// Where to start, from a position that counts from 1, or from the end if it is negative.
fn offset(position: Option<i64>, length: usize) -> usize {
    let position = position.unwrap_or(1);
    let distance = usize::try_from(position.unsigned_abs()).unwrap_or(usize::MAX);
    if position < 0 { length.saturating_sub(distance) } else { distance.saturating_sub(1) }
}

fn find(
    lua: &Lua,
    meter: &Meter,
    (text, pattern, from, is_plain): (LuaString, LuaString, Option<i64>, bool),
) -> Result<MultiValue> {
    let (text, pattern) = (text.as_bytes(), pattern.as_bytes());
    meter.spend(lua, (pattern.len() / BYTES_PER_INSTRUCTION) as u64)?;
    let search = if is_plain || !pattern.iter().any(|byte| b"^$*+?.([%-".contains(byte)) {
        Search { lua, meter, text: &text, pattern: &pattern, mode: Mode::Plain }
    } else {
        Search::new(lua, meter, &text, &pattern)
    };
    let Some(found) = search.next(offset(from, text.len()), None)? else { return Ok(nil()) };
    let ends = [found.range.start + 1, found.range.end].map(|end| Ok(Value::Integer(end as i64)));
    ends.into_iter().chain(found.captures.iter().map(|&capture| search.value(capture))).collect()
}

fn first_match(
    lua: &Lua,
    meter: &Meter,
    (text, pattern, from): (LuaString, LuaString, Option<i64>),
) -> Result<MultiValue> {
    let (text, pattern) = (text.as_bytes(), pattern.as_bytes());
    let search = Search::new(lua, meter, &text, &pattern);
    search.next(offset(from, text.len()), None)?.map_or_else(|| Ok(nil()), |found| search.values(&found))
}

fn substitute(
    lua: &Lua,
    meter: &Meter,
    (text, pattern, replacement, limit): (LuaString, LuaString, Value, Option<i64>),
) -> Result<(LuaString, i64)> {
    let replacement = match replacement {
        Value::Table(_) | Value::Function(_) => replacement,
        other => Value::String(
            lua.coerce_string(other)?
                .ok_or_else(|| Error::runtime("bad argument #3 to 'gsub' (string, function or table expected)"))?,
        ),
    };
    let (text, pattern) = (text.as_bytes(), pattern.as_bytes());
    let mut output = Output { search: Search::new(lua, meter, &text, &pattern), bytes: Vec::new() };
    let limit = limit.unwrap_or(i64::MAX).min(if output.search.mode == Mode::Anchored { 1 } else { i64::MAX });
    let (mut last_end, mut count) = (None, 0);
    while count < limit
        && let Some(found) = output.search.next(last_end.unwrap_or(0), last_end)?
    {
        output.push(&text[last_end.unwrap_or(0)..found.range.start])?;
        output.replace(&found, &replacement)?;
        (last_end, count) = (Some(found.range.end), count + 1);
    }
    output.push(&text[last_end.unwrap_or(0)..])?;
    Ok((lua.create_string(output.bytes)?, count))
}

/// The result of `gsub` so far. It lies outside Lua's heap, and is held to the same cap.
struct Output<'a> {
    search: Search<'a>,
    bytes: Vec<u8>,
}

impl Output<'_> {
    fn push(&mut self, bytes: &[u8]) -> Result<()> {
        let Search { lua, meter, .. } = self.search;
        meter.make_room(lua, self.bytes.len() + bytes.len())?;
        meter.spend(lua, (1 + bytes.len() / BYTES_PER_INSTRUCTION) as u64)?;
        self.bytes.extend_from_slice(bytes);
        Ok(())
    }

    fn push_capture(&mut self, capture: Capture) -> Result<()> {
        let text = self.search.text;
        match capture {
            Capture::Text(start, end) => self.push(&text[start..end]),
            Capture::Position(at) | Capture::Open(at) => self.push((at + 1).to_string().as_bytes()),
        }
    }

    fn replace(&mut self, found: &Found, replacement: &Value) -> Result<()> {
        let value: Value = match replacement {
            Value::String(template) => return self.expand(found, &template.as_bytes()),
            Value::Table(table) => table.get(self.search.value(found.capture(0).unwrap_or(found.whole()))?)?,
            Value::Function(function) => function.call(self.search.values(found)?)?,
            _ => Value::Nil,
        };
        if matches!(value, Value::Nil | Value::Boolean(false)) {
            return self.push_capture(found.whole());
        }
        let kind = value.type_name();
        let text = self.search.lua.coerce_string(value)?;
        self.push(&text.ok_or_else(|| Error::runtime(format!("invalid replacement value (a {kind})")))?.as_bytes())
    }

    fn expand(&mut self, found: &Found, mut template: &[u8]) -> Result<()> {
        while let Some(escape) = template.iter().position(|&byte| byte == b'%') {
            self.push(&template[..escape])?;
            match template.get(escape + 1) {
                Some(b'%') => self.push(b"%")?,
                Some(b'0') => self.push_capture(found.whole())?,
                Some(digit @ b'1'..=b'9') => {
                    let capture = found.capture(usize::from(digit - b'1'));
                    let absent = || Error::runtime("invalid capture index in replacement string");
                    self.push_capture(capture.ok_or_else(absent)?)?;
                }
                _ => return Err(Error::runtime("invalid use of '%' in replacement string")),
            }
            template = &template[escape + 2..];
        }
        self.push(template)
    }
}

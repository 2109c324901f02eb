//! Errors as a file, a line and a message.

use std::fmt;

use mlua::{Error, Lua};
use serde::{Deserialize, Serialize};
use weft_format::{ScriptMessage, ScriptMessageKind, ScriptSource};

use crate::console::shorten;

/// The name of the sandbox's own Lua chunks, whose lines mean nothing to a user.
pub(crate) const LIBRARY_CHUNK: &str = "weft";

/// Why a script stopped.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fault {
    /// Such as `Scripts/Spin.lua`. It may be a file that the module requires.
    pub file: String,
    /// From 1.
    pub line: u32,
    pub message: String,
}

/// A line of a script.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Place {
    /// Such as `Scripts/Spin.lua`.
    pub file: String,
    /// From 1.
    pub line: u32,
}

impl Fault {
    pub fn into_message(self, tick: u64) -> ScriptMessage {
        let Self { file, line, message } = self;
        ScriptMessage { kind: ScriptMessageKind::Error, file, line: Some(line), message, tick }
    }

    /// Blames `line` of `module` if the error names no place of its own.
    pub(crate) fn of(error: &Error, module: &str, line: u32) -> Self {
        let (place, message) = explain(error);
        Self::at(place, &message, module, line)
    }

    pub(crate) fn at(place: Option<Place>, message: &str, module: &str, line: u32) -> Self {
        let own = ScriptSource::file_of(module);
        let Place { file, line } = match place {
            Some(Place { file, line }) if is_shortened(&file, &own) => Place { file: own, line },
            Some(place) => place,
            None => Place { file: own, line },
        };
        Self { file, line, message: shorten(message) }
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}:{}: {}", self.file, self.line, self.message)
    }
}

impl std::error::Error for Fault {}

impl Place {
    pub(crate) fn of(module: &str, line: u32) -> Self {
        Self { file: ScriptSource::file_of(module), line }
    }

    /// The innermost line of a script that is running.
    pub fn current(lua: &Lua) -> Option<Self> {
        const MAX_LIBRARY_FRAMES: usize = 16;
        let at_level = |level| {
            lua.inspect_stack(level, |frame| {
                let file = frame.source().source?.strip_prefix('@')?.to_owned();
                Some(Self { file, line: frame.current_line()?.try_into().ok()? })
            })
        };
        (0..MAX_LIBRARY_FRAMES).map_while(at_level).flatten().next()
    }

    /// Splits `Scripts/Spin.lua:3: rest`.
    fn split(text: &str) -> Option<(Self, &str)> {
        let (file, line, rest) = split_position(text)?;
        let is_script = (file.starts_with("Scripts/") || file.starts_with("...")) && file.ends_with(".lua");
        is_script.then(|| (Self { file: file.to_owned(), line }, rest))
    }

    fn first_in(traceback: &str) -> Option<Self> {
        traceback.lines().find_map(|frame| Some(Self::split(frame.trim_start())?.0))
    }
}

/// Lua keeps only the last bytes of a long file name.
fn is_shortened(shown: &str, file: &str) -> bool {
    shown.strip_prefix("...").is_some_and(|end| file.ends_with(end.trim_start_matches(char::REPLACEMENT_CHARACTER)))
}

fn split_position(text: &str) -> Option<(&str, u32, &str)> {
    let (chunk, rest) = text.split_once(':')?;
    let (line, rest) = rest.split_once(": ")?;
    Some((chunk, line.parse().ok()?, rest))
}

/// Takes an error apart into where it happened and what to say.
pub(crate) fn explain(error: &Error) -> (Option<Place>, String) {
    match error {
        Error::CallbackError { traceback, cause } => {
            let (place, message) = explain(cause);
            (place.or_else(|| Place::first_in(traceback)), message)
        }
        Error::BadArgument { to, pos, cause, .. } => (None, explain_argument(to.as_deref(), *pos, &explain(cause).1)),
        Error::FromLuaConversionError { from, to, message } => (None, explain_conversion(from, to, message.as_deref())),
        Error::RuntimeError(text) | Error::SyntaxError { message: text, .. } => explain_text(text),
        other => (None, other.to_string()),
    }
}

/// mlua calls a method `Type.name`, and counts its object as the first argument.
fn explain_argument(function: Option<&str>, position: usize, why: &str) -> String {
    match (function.and_then(|function| function.rsplit_once('.')), position) {
        (Some((_, method)), ..=1) => format!("{method} is a method; call it with a colon, as in :{method}(...)"),
        (Some((_, method)), _) => format!("bad argument #{} to '{method}' ({why})", position - 1),
        (None, _) => format!("bad argument #{position} ({why})"),
    }
}

/// In Lua's words, where mlua would name a Rust type.
fn explain_conversion(from: &str, to: &str, detail: Option<&str>) -> String {
    let wanted = match to {
        "f32" | "f64" => "number",
        "i32" | "i64" | "u32" | "u64" | "usize" => "integer",
        "String" | "BorrowedStr" | "BorrowedBytes" => "string",
        other => other,
    };
    match detail {
        Some(detail) if !detail.starts_with("expected") => format!("{wanted} expected, got {from}: {detail}"),
        _ => format!("{wanted} expected, got {from}"),
    }
}

/// Without the position in the sandbox's own code, if it starts with one.
pub(crate) fn strip_library_position(text: &str) -> Option<&str> {
    split_position(text).filter(|(chunk, ..)| *chunk == LIBRARY_CHUNK).map(|(.., rest)| rest)
}

fn explain_text(text: &str) -> (Option<Place>, String) {
    let (mut message, traceback) = text.rsplit_once("\nstack traceback:").unwrap_or((text, ""));
    // An error that was caught and raised again has gathered positions, of which the last is where it began.
    let mut place = None;
    loop {
        match (Place::split(message), strip_library_position(message)) {
            (Some((inner, rest)), _) => (place, message) = (Some(inner), rest),
            (None, Some(rest)) => message = rest,
            _ => break,
        }
    }
    if message.strip_prefix("table: ").is_some_and(|address| address.starts_with('0')) {
        message = "a table was raised as an error";
    } else if message == "error in error handling" {
        // Lua's words for a stack that is too full to describe.
        message = "stack overflow";
    }
    (place.or_else(|| Place::first_in(traceback)), message.to_owned())
}

pub(crate) fn is_out_of_memory(error: &Error) -> bool {
    match error {
        Error::CallbackError { cause, .. } | Error::BadArgument { cause, .. } => is_out_of_memory(cause),
        other => matches!(other, Error::MemoryError(_)),
    }
}

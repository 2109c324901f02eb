//! What the player says on its standard error.

use std::io::{self, Write};

use weft_format::{ScriptMessage, ScriptMessageKind};

pub(crate) fn relay(messages: Vec<ScriptMessage>) {
    for message in messages {
        say(&match message.kind {
            ScriptMessageKind::Print => message.to_string(),
            ScriptMessageKind::Warning => format!("warning: {message}"),
            ScriptMessageKind::Error => format!("error: {message}"),
        });
    }
}

/// The words are other people's, and must not be able to command a terminal. A reader that has gone is no error.
pub(crate) fn say(line: &str) {
    let line = line.replace(|character: char| character.is_control() && !matches!(character, '\n' | '\t'), "\u{fffd}");
    let _ = writeln!(io::stderr(), "{line}");
}

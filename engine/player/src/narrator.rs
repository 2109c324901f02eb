//! What the player says on its standard error.

use std::{
    io::{self, Write},
    mem,
};

use weft_format::ScriptMessageKind;
use weft_player::Session;

#[derive(Default)]
pub(crate) struct Narrator {
    was_connected: bool,
}

impl Narrator {
    /// Says whether the link has come or gone, and what scripts have said.
    pub(crate) fn tell(&mut self, session: &mut Session) {
        match (mem::replace(&mut self.was_connected, session.is_connected()), session.is_connected()) {
            (false, true) => say(&format!("Following {}.", session.title().unwrap_or_default())),
            (true, false) => say("The editor is away. The game runs on, and will catch up."),
            _ => {}
        }
        for message in session.take_messages() {
            say(&match message.kind {
                ScriptMessageKind::Print => message.to_string(),
                ScriptMessageKind::Warning => format!("warning: {message}"),
                ScriptMessageKind::Error => format!("error: {message}"),
            });
        }
    }
}

/// The words are other people's, and must not be able to command a terminal. A reader that has gone is no error.
fn say(line: &str) {
    let line = line.replace(|character: char| character.is_control() && !matches!(character, '\n' | '\t'), "\u{fffd}");
    let _ = writeln!(io::stderr(), "{line}");
}

//! What the player says on its standard error.

use std::io::{self, Write};

use weft_format::ScriptMessageKind;
use weft_link::LinkState;
use weft_player::Session;

#[derive(Default)]
pub(crate) struct Narrator {
    state: Option<LinkState>,
}

impl Narrator {
    /// Says how the link stands when that changes, and what scripts have said.
    pub(crate) fn tell(&mut self, session: &mut Session) {
        let state = session.state();
        if self.state.replace(state) != Some(state) {
            say(&format!("{state}. {}", state.advice()));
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

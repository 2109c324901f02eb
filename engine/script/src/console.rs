//! What scripts print, and what goes wrong as they load.

use std::{collections::BTreeMap, mem};

use parking_lot::Mutex;
use weft_format::{ScriptMessage, ScriptMessageKind};

use crate::Place;

/// For each file, so that one noisy script does not silence the others.
const MAX_LINES_PER_TICK: usize = 100;
pub(crate) const MAX_LINE_BYTES: usize = 2000;

#[derive(Default)]
pub(crate) struct Console(Mutex<Tick>);

#[derive(Default)]
struct Tick {
    messages: Vec<ScriptMessage>,
    /// How many lines each file has printed.
    printed: BTreeMap<String, usize>,
}

impl Console {
    pub(crate) fn print(&self, Place { file, line }: Place, text: &str) {
        let mut tick = self.0.lock();
        let printed = tick.printed.entry(file.clone()).or_default();
        *printed += 1;
        let (kind, message) = match printed.checked_sub(MAX_LINES_PER_TICK + 1) {
            None => (ScriptMessageKind::Print, shorten(text)),
            Some(0) => (
                ScriptMessageKind::Warning,
                format!("a script can print {MAX_LINES_PER_TICK} lines in a tick; the rest are left out"),
            ),
            Some(_) => return,
        };
        tick.messages.push(ScriptMessage { kind, file, line: Some(line), message, tick: 0 });
    }

    /// Its tick is filled in when it is taken.
    pub(crate) fn say(&self, message: ScriptMessage) {
        self.0.lock().messages.push(message);
    }

    pub(crate) fn take(&self, tick: u64) -> Vec<ScriptMessage> {
        let Tick { messages, .. } = mem::take(&mut *self.0.lock());
        messages.into_iter().map(|message| ScriptMessage { tick, ..message }).collect()
    }
}

pub(crate) fn shorten(text: &str) -> String {
    if text.len() <= MAX_LINE_BYTES {
        return text.to_owned();
    }
    format!("{}…", &text[..text.floor_char_boundary(MAX_LINE_BYTES)])
}

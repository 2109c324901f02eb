//! What scripts have said.

use std::collections::VecDeque;

use weft_format::{ScriptMessage, ScriptMessageKind};

const MOST_UNREAD: usize = 1000;
const MOST_ERRORS: usize = 100;

/// Both lists are oldest first, and drop their oldest when they are full.
#[derive(Default)]
pub(crate) struct Console {
    pub(crate) unread: VecDeque<ScriptMessage>,
    /// One that repeats is kept once, as it last happened.
    pub(crate) errors: VecDeque<ScriptMessage>,
}

impl Console {
    pub(crate) fn add(&mut self, messages: Vec<ScriptMessage>) {
        for message in messages {
            if message.kind == ScriptMessageKind::Error {
                let place = (&message.file, message.line, &message.message);
                self.errors.retain(|error| (&error.file, error.line, &error.message) != place);
                push(&mut self.errors, message.clone(), MOST_ERRORS);
            }
            push(&mut self.unread, message, MOST_UNREAD);
        }
    }
}

fn push(list: &mut VecDeque<ScriptMessage>, message: ScriptMessage, most: usize) {
    if list.len() == most {
        list.pop_front();
    }
    list.push_back(message);
}

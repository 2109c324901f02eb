//! What a game has said since the page last heard.

use std::{collections::VecDeque, mem::take};

use weft_format::{Gameplay, ScriptMessage, ScriptSource};

use super::ConsoleLine;
use crate::view::ViewEvent;

const MOST_LINES: usize = 200;

#[derive(Default)]
pub(super) struct Console {
    fresh: bool,
    skipped: usize,
    lines: VecDeque<ConsoleLine>,
}

impl Console {
    pub(super) fn of_new_game() -> Self {
        Self { fresh: true, ..Self::default() }
    }

    pub(super) fn push(&mut self, message: ScriptMessage, gameplay: &Gameplay) {
        if let Some(last) = self.lines.back_mut().filter(|last| says_the_same(&last.message, &message)) {
            last.count += 1;
            return;
        }
        let script = gameplay.scripts.iter().find(|(_, it)| ScriptSource::file_of(&it.module) == message.file);
        self.lines.push_back(ConsoleLine { message, script: script.map(|(&id, _)| id), count: 1 });
        if self.lines.len() > MOST_LINES {
            self.skipped += self.lines.pop_front().map_or(0, |line| line.count);
        }
    }

    pub(super) fn take_event(&mut self) -> Option<ViewEvent> {
        let Self { fresh, skipped, lines } = take(self);
        (fresh || !lines.is_empty()).then(|| ViewEvent::Console { fresh, skipped, lines: lines.into() })
    }
}

fn says_the_same(left: &ScriptMessage, right: &ScriptMessage) -> bool {
    (left.kind, left.line, &left.file, &left.message) == (right.kind, right.line, &right.file, &right.message)
}

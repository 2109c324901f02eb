//! Lua's patterns, matched by backtracking as Lua does, but counting every step.

use std::ops::Range;

use crate::meter::BYTES_PER_INSTRUCTION;

const MAX_CAPTURES: usize = 32;
const MAX_DEPTH: usize = 200;

pub(super) enum Failure {
    OutOfSteps,
    Malformed(&'static str),
}

type Result<T> = std::result::Result<T, Failure>;

#[derive(Clone, Copy)]
pub(super) enum Capture {
    Open(usize),
    Text(usize, usize),
    /// `()`
    Position(usize),
}

/// `at` is an offset in the text, and `item` is one in the pattern.
pub(super) struct Matcher<'a> {
    text: &'a [u8],
    pattern: &'a [u8],
    pub(super) captures: Vec<Capture>,
    pub(super) steps_left: u64,
    depth: usize,
}

impl<'a> Matcher<'a> {
    pub(super) fn new(text: &'a [u8], pattern: &'a [u8], steps_left: u64) -> Self {
        Self { text, pattern, captures: Vec::new(), steps_left, depth: 0 }
    }

    /// The first match that starts within `starts`, other than one that ends where the match before did.
    pub(super) fn search(&mut self, starts: Range<usize>, last_end: Option<usize>) -> Result<Option<Range<usize>>> {
        for start in starts {
            self.captures.clear();
            if let Some(end) = self.attempt(start, 0)?.filter(|&end| Some(end) != last_end) {
                if self.captures.iter().any(|capture| matches!(capture, Capture::Open(_))) {
                    return Err(Failure::Malformed("unfinished capture"));
                }
                return Ok(Some(start..end));
            }
        }
        Ok(None)
    }

    /// Takes the pattern as plain text.
    pub(super) fn search_plain(&mut self, starts: Range<usize>) -> Result<Option<Range<usize>>> {
        for start in starts {
            if self.text.get(start) == self.pattern.first() || self.pattern.is_empty() {
                self.step(1 + self.pattern.len() / BYTES_PER_INSTRUCTION)?;
                if self.text[start..].starts_with(self.pattern) {
                    return Ok(Some(start..start + self.pattern.len()));
                }
            } else if start % 4 == 0 {
                self.step(1)?;
            }
        }
        Ok(None)
    }

    fn step(&mut self, steps: usize) -> Result<()> {
        self.steps_left = self.steps_left.checked_sub(steps as u64).ok_or(Failure::OutOfSteps)?;
        Ok(())
    }

    /// Where the text ends that the rest of the pattern matches from `at`.
    fn attempt(&mut self, at: usize, item: usize) -> Result<Option<usize>> {
        if self.depth == MAX_DEPTH {
            return Err(Failure::Malformed("pattern too complex"));
        }
        self.depth += 1;
        let end = self.follow(at, item);
        self.depth -= 1;
        end
    }

    fn follow(&mut self, mut at: usize, mut item: usize) -> Result<Option<usize>> {
        loop {
            self.step(1)?;
            let pattern = self.pattern;
            let (end, next) = match pattern[item..] {
                [] => return Ok(Some(at)),
                [b'(', b')', ..] => return self.open(Capture::Position(at), at, item + 2),
                [b'(', ..] => return self.open(Capture::Open(at), at, item + 1),
                [b')', ..] => return self.close(at, item + 1),
                [b'$'] => return Ok((at == self.text.len()).then_some(at)),
                [b'%', b'b', opener, closer, ..] => (self.balanced(at, opener, closer)?, item + 4),
                [b'%', b'b', ..] => return Err(Failure::Malformed("malformed pattern (missing arguments to '%b')")),
                [b'%', b'f', b'[', ..] => {
                    let set = self.class(item + 2)?;
                    (self.is_frontier(at, set).then_some(at), item + 2 + set.len())
                }
                [b'%', b'f', ..] => return Err(Failure::Malformed("missing '[' after '%f' in pattern")),
                [b'%', digit @ b'0'..=b'9', ..] => (self.repeated(at, digit)?, item + 2),
                _ => {
                    let class = self.class(item)?;
                    let next = item + class.len();
                    match (pattern.get(next), self.accepts(class, at)?) {
                        (Some(b'*' | b'?' | b'-'), false) => (Some(at), next + 1),
                        (_, false) => return Ok(None),
                        (Some(b'?'), true) => match self.attempt(at + 1, next + 1)? {
                            None => (Some(at), next + 1),
                            found => return Ok(found),
                        },
                        (Some(b'+'), true) => return self.longest(class, at + 1, next + 1),
                        (Some(b'*'), true) => return self.longest(class, at, next + 1),
                        (Some(b'-'), true) => return self.shortest(class, at, next + 1),
                        (_, true) => (Some(at + 1), next),
                    }
                }
            };
            let Some(end) = end else { return Ok(None) };
            (at, item) = (end, next);
        }
    }

    /// The part of the pattern at `item` that stands for one byte: `a`, `.`, `%d` or `[a-z]`.
    fn class(&mut self, item: usize) -> Result<&'a [u8]> {
        let rest = &self.pattern[item..];
        let length = match rest {
            [b'%'] => return Err(Failure::Malformed("malformed pattern (ends with '%')")),
            [b'%', ..] => 2,
            [b'[', ..] => set_length(rest).ok_or(Failure::Malformed("malformed pattern (missing ']')"))?,
            _ => 1,
        };
        self.step(length / 4)?;
        Ok(&rest[..length])
    }

    fn accepts(&mut self, class: &[u8], at: usize) -> Result<bool> {
        self.step(1 + class.len() / 4)?;
        Ok(self.text.get(at).is_some_and(|&byte| is_in_class(byte, class)))
    }

    fn longest(&mut self, class: &[u8], from: usize, rest: usize) -> Result<Option<usize>> {
        let mut last = from;
        while self.accepts(class, last)? {
            last += 1;
        }
        for at in (from..=last).rev() {
            if let Some(end) = self.attempt(at, rest)? {
                return Ok(Some(end));
            }
        }
        Ok(None)
    }

    fn shortest(&mut self, class: &[u8], mut at: usize, rest: usize) -> Result<Option<usize>> {
        loop {
            let end = self.attempt(at, rest)?;
            if end.is_some() || !self.accepts(class, at)? {
                return Ok(end);
            }
            at += 1;
        }
    }

    fn open(&mut self, capture: Capture, at: usize, rest: usize) -> Result<Option<usize>> {
        if self.captures.len() == MAX_CAPTURES {
            return Err(Failure::Malformed("too many captures"));
        }
        self.captures.push(capture);
        let end = self.attempt(at, rest)?;
        if end.is_none() {
            self.captures.pop();
        }
        Ok(end)
    }

    fn close(&mut self, at: usize, rest: usize) -> Result<Option<usize>> {
        let innermost = self.captures.iter().enumerate().rev().find_map(|(index, capture)| match *capture {
            Capture::Open(start) => Some((index, start)),
            _ => None,
        });
        let (index, start) = innermost.ok_or(Failure::Malformed("invalid pattern capture"))?;
        self.captures[index] = Capture::Text(start, at);
        let end = self.attempt(at, rest)?;
        if end.is_none() {
            self.captures[index] = Capture::Open(start);
        }
        Ok(end)
    }

    /// `%b()`
    fn balanced(&mut self, at: usize, opener: u8, closer: u8) -> Result<Option<usize>> {
        if self.text.get(at) != Some(&opener) {
            return Ok(None);
        }
        let (text, mut open) = (self.text, 1_usize);
        for (index, &byte) in text.iter().enumerate().skip(at + 1) {
            self.step(1)?;
            open = if byte == closer { open - 1 } else { open + usize::from(byte == opener) };
            if open == 0 {
                return Ok(Some(index + 1));
            }
        }
        Ok(None)
    }

    /// `%f[set]`
    fn is_frontier(&self, at: usize, set: &[u8]) -> bool {
        let before = at.checked_sub(1).map_or(0, |before| self.text[before]);
        !is_in_class(before, set) && is_in_class(self.text.get(at).copied().unwrap_or(0), set)
    }

    /// `%1`
    fn repeated(&mut self, at: usize, digit: u8) -> Result<Option<usize>> {
        match digit.checked_sub(b'1').and_then(|index| self.captures.get(usize::from(index)).copied()) {
            Some(Capture::Text(start, end)) => {
                self.step((end - start) / BYTES_PER_INSTRUCTION)?;
                Ok(self.text[at..].starts_with(&self.text[start..end]).then_some(at + end - start))
            }
            Some(Capture::Position(_)) => Ok(None),
            Some(Capture::Open(_)) | None => Err(Failure::Malformed("invalid capture index in pattern")),
        }
    }
}

/// Of the `[set]` that `pattern` starts with. Its first member may be `]`.
fn set_length(pattern: &[u8]) -> Option<usize> {
    let mut index = if pattern.get(1) == Some(&b'^') { 2 } else { 1 };
    loop {
        index += if *pattern.get(index)? == b'%' { 2 } else { 1 };
        if *pattern.get(index)? == b']' {
            return Some(index + 1);
        }
    }
}

fn is_in_class(byte: u8, class: &[u8]) -> bool {
    match class {
        [b'.'] => true,
        [b'%', letter] => is_in_named_class(byte, *letter),
        [b'[', b'^', members @ .., b']'] => !is_in_set(byte, members),
        [b'[', members @ .., b']'] => is_in_set(byte, members),
        literal => literal == [byte],
    }
}

fn is_in_set(byte: u8, mut members: &[u8]) -> bool {
    loop {
        let (is_member, rest) = match members {
            [] => return false,
            [b'%', letter, rest @ ..] => (is_in_named_class(byte, *letter), rest),
            [low, b'-', high, rest @ ..] => ((*low..=*high).contains(&byte), rest),
            [member, rest @ ..] => (*member == byte, rest),
        };
        if is_member {
            return true;
        }
        members = rest;
    }
}

/// `%a` and the like, in ASCII whatever the locale. Any other letter stands for itself.
fn is_in_named_class(byte: u8, letter: u8) -> bool {
    let is_member = match letter.to_ascii_lowercase() {
        b'a' => byte.is_ascii_alphabetic(),
        b'c' => byte.is_ascii_control(),
        b'd' => byte.is_ascii_digit(),
        b'g' => byte.is_ascii_graphic(),
        b'l' => byte.is_ascii_lowercase(),
        b'p' => byte.is_ascii_punctuation(),
        b's' => matches!(byte, b' ' | b'\t'..=b'\r'),
        b'u' => byte.is_ascii_uppercase(),
        b'w' => byte.is_ascii_alphanumeric(),
        b'x' => byte.is_ascii_hexdigit(),
        b'z' => byte == 0,
        _ => return letter == byte,
    };
    is_member != letter.is_ascii_uppercase()
}

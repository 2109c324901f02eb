//! The difference between two texts: by lines, and within the lines that differ by words.

use std::ops::Range;

use similar::{Algorithm, DiffTag, capture_diff_slices};

/// Some of the old text, in UTF-16 units, and what takes its place.
#[derive(Debug, PartialEq, Eq)]
pub(super) struct Hunk<'a> {
    pub(super) old: Range<usize>,
    pub(super) new: &'a str,
}

/// In order. Words stay whole, so two people's edits of one line do not run letters together.
pub(super) fn hunks<'a>(old: &str, new: &'a str) -> Vec<Hunk<'a>> {
    let (mut hunks, mut bytes, mut units) = (Vec::new(), 0, 0);
    let mut units_to = |offset: usize| {
        units += old[std::mem::replace(&mut bytes, offset)..offset].encode_utf16().count();
        units
    };
    for (old_lines, new_lines) in differences(&lines(old), &lines(new)) {
        let (start, new) = (old_lines.start, &new[new_lines]);
        for (old_words, new_words) in differences(&words(&old[old_lines]), &words(new)) {
            let old = units_to(start + old_words.start)..units_to(start + old_words.end);
            hunks.push(Hunk { old, new: &new[new_words] });
        }
    }
    hunks
}

/// The bytes of each side that differ. This Myers gives up being minimal before it gets slow.
fn differences(old: &[&str], new: &[&str]) -> Vec<(Range<usize>, Range<usize>)> {
    let (mut found, mut ends) = (Vec::new(), (0, 0));
    let advance = |end: &mut usize, pieces: &[&str]| {
        let start = *end;
        *end += pieces.iter().map(|piece| piece.len()).sum::<usize>();
        start..*end
    };
    for (tag, from, to) in capture_diff_slices(Algorithm::Myers, old, new).iter().map(|op| op.as_tag_tuple()) {
        let ranges = (advance(&mut ends.0, &old[from]), advance(&mut ends.1, &new[to]));
        found.extend((tag != DiffTag::Equal).then_some(ranges));
    }
    found
}

fn lines(text: &str) -> Vec<&str> {
    text.split_inclusive('\n').collect()
}

/// Each word, and each character that is not in one.
fn words(mut text: &str) -> Vec<&str> {
    let mut words = Vec::new();
    while let Some(first) = text.chars().next() {
        let end = text.find(|letter: char| !letter.is_ascii_alphanumeric() && letter != '_').unwrap_or(text.len());
        let (word, rest) = text.split_at(end.max(first.len_utf8()));
        words.push(word);
        text = rest;
    }
    words
}

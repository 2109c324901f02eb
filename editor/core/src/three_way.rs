//! Merging two texts that came from one, line by line.

use std::ops::Range;

use similar::{Algorithm, DiffTag, capture_diff_slices};

/// The merged text, with the passages that both sides rewrote left open.
pub(crate) struct ThreeWay {
    /// One more than there are clashes: the text before each, and the rest.
    agreed: Vec<String>,
    pub(crate) clashes: Vec<Clash>,
    ends_its_line: bool,
}

pub(crate) struct Clash {
    /// In the base, from 1.
    pub(crate) line: usize,
    pub(crate) base: String,
    pub(crate) sides: [String; 2],
}

/// Some lines of the base, and the lines of one side that take their place.
struct Hunk {
    old: Range<usize>,
    new: Range<usize>,
    side: usize,
}

impl ThreeWay {
    /// Neighbouring lines do not clash. What both sides insert at one place is all kept, the first side's first.
    pub(crate) fn new(base: &str, sides: [&str; 2]) -> Self {
        let is_ended = |text: &str| text.is_empty() || text.ends_with('\n');
        let ends_its_line = is_ended(sides[usize::from(is_ended(sides[0]) == is_ended(base))]);
        let texts =
            [base, sides[0], sides[1]].map(|text| if is_ended(text) { text.to_owned() } else { format!("{text}\n") });
        Self { ends_its_line, ..Self::of_pieces(texts.each_ref().map(|text| text.split_inclusive('\n').collect())) }
    }

    /// The base and the two sides, in lines or in words.
    fn of_pieces([base, sides @ ..]: [Vec<&str>; 3]) -> Self {
        let mut hunks: Vec<Hunk> = [0, 1].into_iter().flat_map(|side| hunks(&base, &sides[side], side)).collect();
        hunks.sort_by_key(|hunk| (hunk.old.start, hunk.old.end, hunk.side));

        let (mut agreed, mut clashes, mut text, mut done) = (Vec::new(), Vec::new(), String::new(), 0);
        let mut rest = hunks.as_slice();
        while let Some((old, group)) = take_overlapping(&mut rest) {
            text += &base[done..old.start].concat();
            done = old.end;
            let version = |side: usize| {
                let mut own = group.iter().filter(|hunk| hunk.side == side);
                let (first, last) = own.next().map(|first| (first, own.next_back().unwrap_or(first)))?;
                let new = first.new.start - (first.old.start - old.start)..last.new.end + (old.end - last.old.end);
                Some(sides[side][new].concat())
            };
            match [version(0), version(1)] {
                [Some(first), Some(second)] if first == second => text += &first,
                [Some(first), Some(second)] if !old.is_empty() => {
                    agreed.push(std::mem::take(&mut text));
                    clashes.push(Clash { line: old.start + 1, base: base[old].concat(), sides: [first, second] });
                }
                versions => text.extend(versions.into_iter().flatten()),
            }
        }
        agreed.push(text + &base[done..].concat());
        Self { agreed, clashes, ends_its_line: true }
    }

    /// `side` chooses for each clash, by its position.
    pub(crate) fn text(&self, side: impl Fn(usize) -> usize) -> String {
        let mut text = String::new();
        for (index, agreed) in self.agreed.iter().enumerate() {
            text += agreed;
            text.extend(self.clashes.get(index).map(|clash| clash.sides[side(index)].as_str()));
        }
        if !self.ends_its_line {
            text.pop();
        }
        text
    }
}

/// Lays an edit that was made from `base` on the `present` text. Lines that both changed are merged word by word. If
/// that fails too the edit's stand, and the second value has their numbers in the base.
pub(crate) fn reconcile(base: &str, present: &str, edited: &str) -> (String, Vec<usize>) {
    let (mut lines, mut overruled) = (ThreeWay::new(base, [present, edited]), Vec::new());
    for Clash { line, base, sides } in &mut lines.clashes {
        let mut settled = String::new();
        for (number, versions) in (*line..).zip(rows([base, &sides[0], &sides[1]])) {
            let merged = ThreeWay::of_pieces(versions.map(words));
            if merged.clashes.is_empty() {
                settled += &merged.text(|_| 1);
            } else {
                settled += versions[2];
                overruled.push(number);
            }
        }
        sides[1] = settled;
    }
    (lines.text(|_| 1), overruled)
}

/// The versions of a passage line by line if they have as many lines, so that one clash does not cost its neighbours.
fn rows(versions: [&str; 3]) -> Vec<[&str; 3]> {
    let lines = versions.map(|text| Vec::from_iter(text.split_inclusive('\n')));
    if lines.iter().any(|it| it.len() != lines[0].len()) {
        return vec![versions];
    }
    (0..lines[0].len()).map(|row| lines.each_ref().map(|it| it[row])).collect()
}

/// The first hunk and all that overlap it or each other, with the lines of the base that they cover.
fn take_overlapping<'a>(hunks: &mut &'a [Hunk]) -> Option<(Range<usize>, &'a [Hunk])> {
    let (mut old, mut count) = (hunks.first()?.old.clone(), 1);
    while let Some(next) = hunks.get(count).filter(|next| next.old.start < old.end || next.old == old) {
        (old.end, count) = (old.end.max(next.old.end), count + 1);
    }
    Some((old, hunks.split_off(..count)?))
}

fn hunks(base: &[&str], text: &[&str], side: usize) -> Vec<Hunk> {
    let (mut hunks, mut ends) = (Vec::<Hunk>::new(), (0, 0));
    for (tag, old, new) in capture_diff_slices(Algorithm::Myers, base, text).iter().map(|op| op.as_tag_tuple()) {
        let (old, new) = (ends.0..ends.0 + old.len(), ends.1..ends.1 + new.len());
        ends = (old.end, new.end);
        match hunks.last_mut() {
            _ if tag == DiffTag::Equal => {}
            Some(last) if last.old.end == old.start => (last.old.end, last.new.end) = ends,
            _ => hunks.push(Hunk { old, new, side }),
        }
    }
    hunks
}

/// Each with the character that ends it, so that edits which touch in a word always clash.
fn words(text: &str) -> Vec<&str> {
    text.split_inclusive([' ', '\n']).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each letter is a line.
    fn merge(base: &str, sides: [&str; 2]) -> [String; 2] {
        let text = |letters: &str| letters.chars().flat_map(|letter| [letter, '\n']).collect::<String>();
        let merged = ThreeWay::new(&text(base), [&text(sides[0]), &text(sides[1])]);
        [0, 1].map(|side| merged.text(|_| side).replace('\n', ""))
    }

    #[test]
    fn only_lines_that_both_sides_rewrote_need_a_choice() {
        for (base, sides, merged) in [
            ("abc", ["Abc", "aBc"], ["ABc", "ABc"]),
            ("abc", ["aXc", "aXc"], ["aXc", "aXc"]),
            ("abc", ["abcX", "abcY"], ["abcXY", "abcXY"]),
            ("abc", ["aXbc", "aYc"], ["aXYc", "aXYc"]),
            ("", ["X", "X"], ["X", "X"]),
            ("abcde", ["AbXde", "abYdE"], ["AbXdE", "AbYdE"]),
            ("abcde", ["ae", "abYde"], ["ae", "abYde"]),
            ("abcde", ["aXcYe", "aZe"], ["aXcYe", "aZe"]),
        ] {
            assert_eq!(merge(base, sides), merged, "{base} {sides:?}");
        }
    }

    #[test]
    fn an_edit_joins_other_words_of_its_line_and_overrules_the_same_ones() {
        let base = "a\nmove(1, 2)\n";
        assert_eq!(reconcile(base, "A\nmove(5, 2)\n", "a\nmove(1, 7)\n"), ("A\nmove(5, 7)\n".into(), vec![]));
        assert_eq!(reconcile(base, "A\nmove(1, 5)\n", "a\nmove(1, 7)\n"), ("A\nmove(1, 7)\n".into(), vec![2]));
    }

    #[test]
    fn a_side_that_changed_nothing_gives_the_other_exactly() {
        let mut random = fastrand::Rng::with_seed(6);
        for _ in 0..2000 {
            let mut text = || (0..random.usize(..12)).map(|_| ['a', 'b', '\n', '\n'][random.usize(..4)]).collect();
            let [base, other]: [String; 2] = [text(), text()];
            for sides in [[&*base, &*other], [&*other, &*base], [&*other, &*other]] {
                let merged = ThreeWay::new(&base, sides);
                assert!(merged.clashes.is_empty() && merged.text(|_| 0) == other, "{base:?} {sides:?}");
            }
        }
    }
}

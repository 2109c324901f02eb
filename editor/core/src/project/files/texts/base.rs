//! Which version of a script, or of the settings, a file was edited from. Only its lines can tell.

use std::collections::{HashMap, HashSet};

use blake3::Hash;
use weft_doc::ChangeHash;

use crate::{Folder, project::files::record::Version};

/// A line as short as `end)` is in everyone's edits, so it tells little.
const SHORTEST_TELLING: usize = 5;

pub(super) struct Base {
    pub(super) text: String,
    pub(super) hash: Hash,
    pub(super) heads: Vec<ChangeHash>,
    pub(super) distance: Distance,
    /// The version that the file last had, if that is another.
    pub(super) latest: Option<Box<Base>>,
}

/// How many lines one text has and the other lacks: those that tell, and then all.
pub(super) type Distance = (usize, usize);

/// The nearest version that is no older than any whose new lines the file has, and of equals the newest. A file that
/// keeps less than half of that one is a new text, which replaces the latest.
pub(super) fn base_of(folder: &Folder, versions: &[Version], text: &str) -> Option<Base> {
    let read = |version: &Version| String::from_utf8(version.text(folder)?).ok();
    let (versions, texts): (Vec<&Version>, Vec<String>) =
        versions.iter().filter_map(|it| Some((it, read(it)?))).unzip();
    let newest = versions.len().checked_sub(1)?;
    let candidates = (oldest_possible(&texts, text)..=newest).rev();
    let mut nearest = candidates.min_by_key(|&index| (texts[index] != text, distance(&texts[index], text)))?;
    // A buffer that has been saved since it was that version goes on from the save.
    for later in nearest + 1..=newest {
        if versions[later].base == Some(versions[nearest].hash.to_string()) {
            nearest = later;
        }
    }
    if !keeps_most_of(&texts[nearest], text) {
        nearest = newest;
    }
    let base = |index: usize, latest| Base {
        text: texts[index].clone(),
        hash: versions[index].hash,
        heads: versions[index].heads(),
        distance: distance(&texts[index], text),
        latest,
    };
    Some(base(nearest, (texts[nearest] != texts[newest]).then(|| Box::new(base(newest, None)))))
}

pub(super) fn keeps_most_of(earlier: &str, text: &str) -> bool {
    let own: HashSet<&str> = lines(text).collect();
    let (kept, lost): (Vec<&str>, Vec<&str>) = lines(earlier).filter(tells).partition(|line| own.contains(line));
    kept.len() >= lost.len()
}

/// The last of some versions that brought in lines of which `text` has most.
fn oldest_possible(versions: &[String], text: &str) -> usize {
    let (own, mut known, mut oldest) = (lines(text).collect::<HashSet<_>>(), HashSet::new(), 0);
    for (index, version) in versions.iter().enumerate() {
        let new = lines(version).filter(tells).filter(|&line| known.insert(line));
        let (held, lacked): (Vec<&str>, Vec<&str>) = new.partition(|line| own.contains(line));
        if held.len() > lacked.len() {
            oldest = index;
        }
    }
    oldest
}

fn distance(left: &str, right: &str) -> Distance {
    let mut surplus = HashMap::<&str, isize>::new();
    lines(left).for_each(|line| *surplus.entry(line).or_default() += 1);
    lines(right).for_each(|line| *surplus.entry(line).or_default() -= 1);
    let count =
        |counts: fn(&&str) -> bool| surplus.iter().filter(|it| counts(it.0)).map(|it| it.1.unsigned_abs()).sum();
    (count(tells), count(|_| true))
}

/// Adding to a list puts a comma after the item before, or opens its braces.
fn lines(text: &str) -> impl Iterator<Item = &str> {
    text.lines().map(|line| line.trim().trim_end_matches([',', '{', '}']))
}

fn tells(line: &&str) -> bool {
    line.len() >= SHORTEST_TELLING
}

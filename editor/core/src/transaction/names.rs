//! What an entity may be called.

use weft_format::{EntityId, Tree};

use super::MAX_NAME_BYTES;
use crate::{Error, Result};

pub(super) fn check_name(name: &str) -> Result<()> {
    if name.trim().is_empty() {
        Err(Error::invalid("a name cannot be empty"))
    } else if name.len() > MAX_NAME_BYTES {
        Err(Error::invalid(format!("a name can be at most {MAX_NAME_BYTES} bytes long")))
    } else if name.contains(|character: char| character == '/' || character.is_control()) {
        Err(Error::invalid("a name cannot hold a slash or a line break"))
    } else {
        Ok(())
    }
}

/// `wanted`, or the same with a number that no child of `parent` has.
pub(crate) fn free_name(tree: &Tree, parent: Option<EntityId>, wanted: &str) -> String {
    let is_free = |name: &str| tree.namesakes(parent, name).next().is_none();
    if is_free(wanted) {
        return wanted.to_owned();
    }
    let numbered = wanted.rsplit_once('_').filter(|(_, number)| number.parse::<u32>().is_ok());
    let stem = numbered.map_or(wanted, |(stem, _)| stem);
    let stem = &stem[..stem.floor_char_boundary(MAX_NAME_BYTES - 12)];
    // Doubling and then halving finds the end of a long run of copies without visiting each.
    let name = |number: u64| format!("{stem}_{number}");
    let (mut taken, mut free) = (1, 2);
    while !is_free(&name(free)) {
        (taken, free) = (free, free * 2);
    }
    while free - taken > 1 {
        let middle = taken.midpoint(free);
        *(if is_free(&name(middle)) { &mut free } else { &mut taken }) = middle;
    }
    name(free)
}

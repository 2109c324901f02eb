//! Which part of a model's old cook each part of its new one is.

use std::collections::HashMap;

use super::blueprint::Part;

/// Whether an old part could be a new one under another name, given whether their parents are the same part.
type Likeness = fn(&Part, &Part, bool) -> bool;

/// The surest first.
const LIKENESSES: [Likeness; 4] = [
    |old, new, _| old.shape.is_some() && old.shape == new.shape && is_posed_alike(old, new),
    |old, new, _| old.shape.is_some() && old.shape == new.shape,
    // Exporters sort siblings by name, so a renamed group may have moved among them.
    |old, new, same_parent| same_parent && old.shape.is_none() && new.shape.is_none() && is_posed_alike(old, new),
    |old, new, same_parent| same_parent && old.rank == new.rank,
];

/// For each new part, the old one of its name, or else one that is like it and whose name is gone. `is_known` says
/// that a name which the old cook lacks is no new name all the same.
pub(super) fn pair(old: &[Part], new: &[Part], is_known: impl Fn(&Part) -> bool) -> Vec<Option<usize>> {
    let mut named: HashMap<_, _> =
        old.iter().enumerate().map(|(index, part)| ((part.is_node, part.name.as_str()), index)).collect();
    let mut pairs: Vec<_> = new.iter().map(|part| named.remove(&(part.is_node, part.name.as_str()))).collect();
    let mut gone: Vec<usize> = named.into_values().collect();
    gone.sort_unstable();
    for is_like in LIKENESSES {
        for (index, part) in new.iter().enumerate() {
            if pairs[index].is_some() || is_known(part) {
                continue;
            }
            let parent = part.parent.map(|parent| pairs[parent]);
            let fits = |old: &Part| old.is_node == part.is_node && is_like(old, part, old.parent.map(Some) == parent);
            pairs[index] = gone.iter().position(|&it| fits(&old[it])).map(|position| gone.remove(position));
        }
    }
    pairs
}

fn is_posed_alike(old: &Part, new: &Part) -> bool {
    old.components.transform() == new.components.transform()
}

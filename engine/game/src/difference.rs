//! Catching up with a scene after some of its patches were missed.

use std::collections::BTreeMap;

use weft_format::{Edit, Entity, Scene};

/// The edits that turn `from` into `to`. They name only what differs, so a game that takes them keeps its state.
pub fn difference(from: &Scene, to: &Scene) -> Vec<Edit> {
    let mut edits = Vec::new();
    edits.extend(changes(from.assets(), to.assets()).map(|(id, asset)| Edit::Asset { id, asset }));
    let (before, after) = (from.gameplay(), to.gameplay());
    edits.extend(changes(&before.scripts, &after.scripts).map(|(id, script)| Edit::Script { id, script }));
    edits.extend((before.settings != after.settings).then(|| Edit::Settings(after.settings.clone())));
    edits.extend(changes(&before.tiles, &after.tiles).map(|(id, prefab)| Edit::TilePrefab { id, prefab }));

    // Parents come first, so each entity moves under one that is in its final place, and no move makes a cycle.
    for wanted in to.tree().walk(None).filter_map(|(id, _)| to.entity(id)) {
        let Some(present) = from.entity(wanted.id) else {
            edits.push(Edit::Spawn(wanted));
            continue;
        };
        let Entity { id: entity, name, suffix, place, components } = wanted;
        edits.extend((place != present.place).then_some(Edit::Move { entity, place }));
        let is_renamed = name != present.name || suffix != present.suffix;
        edits.extend(is_renamed.then_some(Edit::Rename { entity, name, suffix }));
        edits.extend(present.components.edits_to(entity, &components));
    }

    let stays = |entity| to.tree().contains(entity);
    let gone = from.tree().walk(None).map(|(entity, _)| entity).filter(|&entity| !stays(entity));
    let topmost = gone.filter(|&entity| from.tree().parent(entity).is_none_or(stays));
    edits.extend(topmost.map(|entity| Edit::Remove { entity }));
    edits
}

/// `None` is for a key that has gone.
fn changes<K: Ord + Copy, V: PartialEq + Clone>(
    from: &BTreeMap<K, V>,
    to: &BTreeMap<K, V>,
) -> impl Iterator<Item = (K, Option<V>)> {
    let gone = from.keys().filter(move |&key| !to.contains_key(key)).map(|&key| (key, None));
    let written = to.iter().filter(move |&(key, value)| from.get(key) != Some(value));
    gone.chain(written.map(|(&key, value)| (key, Some(value.clone()))))
}

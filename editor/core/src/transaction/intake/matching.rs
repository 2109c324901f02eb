//! Which prim of an edited file is which of the version that it was edited from.

use std::collections::{BTreeMap, HashMap, HashSet};

use weft_doc::Value;
use weft_format::EntityId;
use weft_usd::{Fact, LayerFile, Spec};

/// What is known of a prim from the two versions alone.
#[derive(Clone, Copy, Default)]
pub(super) struct Match {
    /// Its position in the earlier version.
    pub(super) earlier: Option<usize>,
    /// The id that it has the best claim to. A copy has none.
    pub(super) id: Option<EntityId>,
    /// Whether it has the parent that it had, and its order among the siblings that stay.
    pub(super) stays: bool,
}

pub(super) fn matches(before: &LayerFile, after: &LayerFile) -> Vec<Match> {
    let known = before.specs.iter().enumerate();
    let by_id: HashMap<_, _> =
        known.clone().filter_map(|(index, spec)| Some(((section(before, spec), spec.id?), index))).collect();
    let by_name: HashMap<_, _> =
        known.map(|(index, spec)| ((section(before, spec), spec.parent, &spec.segment), index)).collect();
    let (old_paths, new_paths) = (paths(before), paths(after));

    // Of the prims that carry one id, the one that has not moved keeps it.
    let earlier = |spec: &Spec| by_id.get(&(section(after, spec), spec.id?)).copied();
    let mut claimants: Vec<usize> = (0..after.specs.len()).collect();
    claimants
        .sort_by_cached_key(|&index| earlier(&after.specs[index]).is_none_or(|it| old_paths[it] != new_paths[index]));
    let (mut found, mut spoken_for, mut defined) =
        (vec![Match::default(); after.specs.len()], HashSet::new(), HashSet::new());
    for index in claimants {
        let spec = &after.specs[index];
        let is_free = |&id: &EntityId| (!spec.defines || defined.insert(id)) && spoken_for.insert((spec.variant, id));
        found[index].id = spec.id.filter(is_free);
        let is_alike = |&it: &usize| before.specs[it].defines == spec.defines || spec.id == Some(EntityId::WORLD);
        found[index].earlier = found[index].id.and(earlier(spec)).filter(is_alike);
    }

    let mut taken: HashSet<usize> = found.iter().filter_map(|it| it.earlier).collect();
    let mut families: HashMap<_, Vec<(usize, usize)>> = HashMap::new();
    for (index, spec) in after.specs.iter().enumerate() {
        let parent = spec.parent.map_or(Some(None), |parent| found[parent].earlier.map(Some));
        if found[index].id.is_none() {
            let namesake =
                parent.and_then(|parent| by_name.get(&(section(after, spec), parent, &spec.segment)).copied());
            found[index].earlier = namesake.filter(|&it| before.specs[it].defines == spec.defines && taken.insert(it));
        }
        let is_under = |&it: &usize| Some(before.specs[it].parent) == parent;
        if let Some(earlier) = found[index].earlier.filter(|_| spec.defines).filter(is_under) {
            families.entry((spec.variant, spec.parent)).or_default().push((earlier, index));
        }
    }
    for index in families.values().flat_map(|family| longest_run(family)) {
        found[index].stays = true;
    }
    found
}

/// How many things differ between two versions of a file.
pub(crate) fn distance(before: &LayerFile, after: &LayerFile) -> usize {
    let found = matches(before, after);
    let of_spec = |(spec, found): (&Spec, &Match)| match found.earlier.map(|earlier| &before.specs[earlier]) {
        Some(old) => differences(&old.facts, &spec.facts).count() + usize::from(spec.defines && !found.stays),
        None => 1 + spec.facts.len(),
    };
    let removed = before.specs.len() - found.iter().filter(|it| it.earlier.is_some()).count();
    let lists =
        [before.sublayers != after.sublayers, before.variants != after.variants, before.is_main != after.is_main];
    after.specs.iter().zip(&found).map(of_spec).sum::<usize>()
        + removed
        + differences(&before.foreign, &after.foreign).count()
        + lists.into_iter().filter(|&differs| differs).count()
}

/// Each fact that differs, with its new value. One that has gone is null.
pub(super) fn differences<'a>(
    before: &'a BTreeMap<Fact, Value>,
    after: &'a BTreeMap<Fact, Value>,
) -> impl Iterator<Item = (&'a Fact, Value)> {
    let gone = before.keys().filter(|fact| !after.contains_key(fact)).map(|fact| (fact, Value::Null));
    gone.chain(
        after
            .iter()
            .filter(|&(fact, value)| before.get(fact) != Some(value))
            .map(|(fact, value)| (fact, value.clone())),
    )
}

/// The variant that a prim is in.
pub(super) fn section<'a>(file: &'a LayerFile, spec: &Spec) -> Option<&'a (String, String)> {
    spec.variant.map(|variant| &file.variants[variant])
}

/// A hash of each prim's path below the root, whose name says nothing of which prim is which.
fn paths(file: &LayerFile) -> Vec<u64> {
    use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
    let mut paths = Vec::with_capacity(file.specs.len());
    for spec in &file.specs {
        let name = Some(&spec.segment).filter(|_| spec.id != Some(EntityId::WORLD));
        paths.push(
            BuildHasherDefault::<DefaultHasher>::default().hash_one((spec.parent.map(|parent| paths[parent]), name)),
        );
    }
    paths
}

/// The most siblings that are still in their earlier order. Each is given as its earlier position and its present one.
fn longest_run(siblings: &[(usize, usize)]) -> Vec<usize> {
    let (mut ends, mut previous): (Vec<usize>, Vec<Option<usize>>) = Default::default();
    for (index, sibling) in siblings.iter().enumerate() {
        let length = ends.partition_point(|&end| siblings[end].0 < sibling.0);
        previous.push(length.checked_sub(1).map(|shorter| ends[shorter]));
        ends.splice(length..ends.len().min(length + 1), [index]);
    }
    std::iter::successors(ends.last().copied(), |&index| previous[index]).map(|index| siblings[index].1).collect()
}

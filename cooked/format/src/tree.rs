//! The hierarchy of entities, and the paths that name them.

use std::{
    collections::{BTreeSet, HashMap},
    hash::{BuildHasher, RandomState},
    sync::Arc,
};

use unicode_xid::UnicodeXID;

use crate::{Edit, EntityId, Order, PatchError, Place, Siblings, did_you_mean};

/// Prims that a USD layer puts beside an entity's children start with this.
const RESERVED_PREFIX: &str = "weft_";

#[derive(Debug, thiserror::Error)]
#[error("there is no entity {reference:?}{hint}")]
pub struct NoSuchEntity {
    reference: String,
    hint: String,
}

#[derive(Clone, Debug)]
struct Node {
    name: Arc<str>,
    suffix: Option<EntityId>,
    place: Place,
}

impl Node {
    /// The name as a USD identifier, with the suffix if there is one.
    fn identifier(&self) -> String {
        segment(&self.name, self.suffix)
    }
}

/// Entities by parent, order and name. It is always a tree, and nothing that walks it recurses.
///
/// Among siblings whose names give the same identifier, the first keeps it and the others get their id as a suffix.
#[derive(Clone, Debug, Default)]
pub struct Tree {
    nodes: HashMap<EntityId, Node>,
    by_place: Siblings,
    /// By a hash of the parent and the identifier, which is smaller than they are and quicker to compare.
    by_name: BTreeSet<(u64, Order, EntityId)>,
    hasher: RandomState,
}

impl Tree {
    pub fn len(&self) -> usize {
        self.nodes.len()
    }

    pub fn is_empty(&self) -> bool {
        self.nodes.is_empty()
    }

    pub fn contains(&self, entity: EntityId) -> bool {
        self.nodes.contains_key(&entity)
    }

    pub fn name(&self, entity: EntityId) -> Option<&Arc<str>> {
        Some(&self.nodes.get(&entity)?.name)
    }

    /// See [`Entity::suffix`](crate::Entity::suffix).
    pub fn suffix(&self, entity: EntityId) -> Option<EntityId> {
        self.nodes.get(&entity)?.suffix
    }

    pub fn place(&self, entity: EntityId) -> Option<&Place> {
        Some(&self.nodes.get(&entity)?.place)
    }

    pub fn parent(&self, entity: EntityId) -> Option<EntityId> {
        self.place(entity)?.parent
    }

    /// The entity, its parent, and so on up.
    pub fn lineage(&self, entity: EntityId) -> impl Iterator<Item = EntityId> {
        std::iter::successors(Some(entity), |&entity| self.parent(entity))
    }

    /// In order. `None` gives the entities at the top.
    pub fn children(&self, parent: Option<EntityId>) -> impl DoubleEndedIterator<Item = EntityId> {
        self.by_place.under(parent)
    }

    /// The sibling just before it.
    pub fn previous(&self, entity: EntityId) -> Option<EntityId> {
        self.by_place.before(self.place(entity)?, entity)
    }

    /// The place after the last child of `parent`.
    pub fn end_of(&self, parent: Option<EntityId>) -> Place {
        let last = self.children(parent).next_back().and_then(|last| self.place(last));
        Place { parent, order: Order::after(last.map(|place| &place.order)) }
    }

    /// `root` and its descendants, or with `None` everything: parents first, each with its depth below the start.
    pub fn walk(&self, root: Option<EntityId>) -> impl Iterator<Item = (EntityId, usize)> {
        self.walk_where(root, |_| true)
    }

    /// Like [`Tree::walk`], leaving out the descendants of any entity that `enter` refuses.
    pub fn walk_where(
        &self,
        root: Option<EntityId>,
        enter: impl Fn(EntityId) -> bool,
    ) -> impl Iterator<Item = (EntityId, usize)> {
        let mut stack: Vec<(EntityId, usize)> = match root {
            Some(root) => self.contains(root).then_some((root, 0)).into_iter().collect(),
            None => self.children(None).rev().map(|entity| (entity, 0)).collect(),
        };
        std::iter::from_fn(move || {
            let (entity, depth) = stack.pop()?;
            if enter(entity) {
                stack.extend(self.children(Some(entity)).rev().map(|child| (child, depth + 1)));
            }
            Some((entity, depth))
        })
    }

    /// The children of `parent` whose names give the same identifier as `name`, in order.
    pub fn namesakes(&self, parent: Option<EntityId>, name: &str) -> impl Iterator<Item = EntityId> + use<'_> {
        let identifier = prim_name(name);
        let hash = self.hasher.hash_one((parent, &identifier));
        let from = self.by_name.range((hash, Order::default(), EntityId::default())..);
        from.take_while(move |(other, ..)| *other == hash).map(|&(.., entity)| entity).filter(move |entity| {
            self.nodes.get(entity).is_some_and(|node| node.place.parent == parent && node.identifier() == identifier)
        })
    }

    /// The last part of the entity's path.
    pub fn segment(&self, entity: EntityId) -> String {
        let Some(node) = self.nodes.get(&entity) else { return String::new() };
        let identifier = node.identifier();
        let is_first = self.namesakes(node.place.parent, &identifier).next() == Some(entity);
        if is_first && (node.suffix.is_some() || !is_reserved(&identifier)) {
            identifier
        } else {
            format!("{identifier}_{entity}")
        }
    }

    pub fn path(&self, entity: EntityId) -> String {
        let lineage: Vec<EntityId> = self.lineage(entity).collect();
        lineage.into_iter().rev().fold(String::new(), |path, entity| path + "/" + &self.segment(entity))
    }

    /// The child with this path segment, or this name.
    pub fn child(&self, parent: Option<EntityId>, segment: &str) -> Option<EntityId> {
        let suffixed =
            suffix(segment).filter(|&entity| self.parent(entity) == parent && self.segment(entity) == segment);
        let named = || self.namesakes(parent, segment).take(64).find(|entity| *self.nodes[entity].name == *segment);
        let first = || self.namesakes(parent, segment).next();
        // A segment that is an identifier is a path, and the first namesake has it. Anything else can only be a name.
        suffixed.or_else(|| if prim_name(segment) == segment { first() } else { named() })
    }

    /// Finds an entity by path or by id.
    pub fn find(&self, reference: &str) -> Result<EntityId, NoSuchEntity> {
        let fail = |hint: String| NoSuchEntity { reference: reference.chars().take(200).collect(), hint };
        let Some(path) = reference.strip_prefix('/') else {
            return match reference.parse() {
                Ok(entity) if self.contains(entity) => Ok(entity),
                Ok(_) => Err(fail(String::new())),
                Err(()) => Err(fail("; give a path that starts with /, such as /World/Crate, or an id".to_owned())),
            };
        };
        let mut found = None;
        for segment in path.trim_end_matches('/').split('/') {
            let hint = || {
                let parent = found.map(|parent| self.path(parent)).unwrap_or_default();
                let siblings = self.children(found).map(|sibling| self.segment(sibling));
                did_you_mean(segment, siblings).replace("mean \"", &format!("mean \"{parent}/"))
            };
            found = Some(self.child(found, segment).ok_or_else(|| fail(hint()))?);
        }
        found.ok_or_else(|| fail(String::new()))
    }

    /// Checks an edit, and applies the part of it that concerns the hierarchy. Returns the entities that it removed.
    pub fn apply(&mut self, edit: &Edit) -> Result<Vec<EntityId>, PatchError> {
        let Some(entity) = edit.entity() else { return Ok(Vec::new()) };
        if let Edit::Spawn(spawned) = edit {
            if self.contains(entity) {
                return Err(PatchError::Duplicate(entity));
            }
            self.require(spawned.place.parent)?;
            self.attach(
                entity,
                Node { name: spawned.name.clone(), suffix: spawned.suffix, place: spawned.place.clone() },
            );
            return Ok(Vec::new());
        }
        self.require(Some(entity))?;
        match edit {
            Edit::Remove { .. } => {
                let removed: Vec<EntityId> = self.walk(Some(entity)).map(|(entity, _)| entity).collect();
                removed.iter().for_each(|&entity| drop(self.detach(entity)));
                return Ok(removed);
            }
            Edit::Move { place, .. } => {
                self.require(place.parent)?;
                if place.parent.is_some_and(|parent| self.lineage(parent).any(|ancestor| ancestor == entity)) {
                    return Err(PatchError::Cycle(entity));
                }
                let node = self.detach(entity)?;
                self.attach(entity, Node { place: place.clone(), ..node });
            }
            Edit::Rename { name, suffix, .. } => {
                let node = self.detach(entity)?;
                self.attach(entity, Node { name: name.clone(), suffix: *suffix, ..node });
            }
            _ => {}
        }
        Ok(Vec::new())
    }

    fn require(&self, entity: Option<EntityId>) -> Result<(), PatchError> {
        entity.filter(|&entity| !self.contains(entity)).map_or(Ok(()), |entity| Err(PatchError::Missing(entity)))
    }

    fn attach(&mut self, entity: EntityId, node: Node) {
        self.by_place.insert(node.place.clone(), entity);
        self.by_name.insert(self.name_key(entity, &node));
        self.nodes.insert(entity, node);
    }

    fn detach(&mut self, entity: EntityId) -> Result<Node, PatchError> {
        let node = self.nodes.remove(&entity).ok_or(PatchError::Missing(entity))?;
        self.by_place.remove(node.place.clone(), entity);
        self.by_name.remove(&self.name_key(entity, &node));
        Ok(node)
    }

    fn name_key(&self, entity: EntityId, node: &Node) -> (u64, Order, EntityId) {
        (self.hasher.hash_one((node.place.parent, node.identifier())), node.place.order.clone(), entity)
    }
}

/// A name as a USD identifier: letters of any script, digits and `_`, not starting with a digit.
pub fn prim_name(name: &str) -> String {
    let keep = |character| if UnicodeXID::is_xid_continue(character) { character } else { '_' };
    let identifier: String = name.chars().map(keep).collect();
    match identifier.chars().next() {
        Some(first) if first == '_' || UnicodeXID::is_xid_start(first) => identifier,
        _ => format!("_{identifier}"),
    }
}

/// A name as the last part of a path.
pub fn segment(name: &str, suffix: Option<EntityId>) -> String {
    suffix.map_or_else(|| prim_name(name), |suffix| format!("{}_{suffix}", prim_name(name)))
}

/// Whether an identifier needs a suffix even with no namesake. One that ends in an id does, so that no two paths meet.
pub fn is_reserved(identifier: &str) -> bool {
    suffix(identifier).is_some() || identifier.starts_with(RESERVED_PREFIX)
}

fn suffix(segment: &str) -> Option<EntityId> {
    segment.rsplit_once('_')?.1.parse().ok()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Entity;

    fn id(number: u64) -> EntityId {
        EntityId(number.to_be_bytes())
    }

    fn tree(names: &[&str]) -> Tree {
        let mut tree = Tree::default();
        for (number, name) in (1..).zip([&"World"].into_iter().chain(names)) {
            let place = tree.end_of((number > 1).then_some(id(1)));
            let entity =
                Entity { id: id(number), name: (*name).into(), suffix: None, place, components: Default::default() };
            tree.apply(&Edit::Spawn(entity)).unwrap();
        }
        tree
    }

    #[test]
    fn every_entity_has_its_own_path_and_is_found_by_it() {
        let tree = tree(&["Foo", "Foo", "Foo_0000000000000003", "A b", "A_b", "2nd", "箱", "weft_shape", "\"😀"]);
        let paths: Vec<String> = tree.children(Some(id(1))).map(|entity| tree.segment(entity)).collect();
        let expected = [
            "Foo",
            "Foo_0000000000000003",
            "Foo_0000000000000003_0000000000000004",
            "A_b",
            "A_b_0000000000000006",
            "_2nd",
            "箱",
            "weft_shape_0000000000000009",
            "__",
        ];
        assert_eq!(paths, expected);
        for (entity, _) in tree.walk(None) {
            assert_eq!(tree.find(&tree.path(entity)).unwrap(), entity);
        }
        assert_eq!(tree.find("/World/A b").unwrap(), id(5));
    }

    #[test]
    fn a_wrong_path_names_the_nearest() {
        let message = tree(&["Crate", "Lamp"]).find("/World/Crat").unwrap_err().to_string();
        assert_eq!(message, r#"there is no entity "/World/Crat"; did you mean "/World/Crate"?"#);
    }

    #[test]
    fn an_edit_that_would_break_the_tree_is_refused() {
        let mut tree = tree(&["A"]);
        let under = |parent| Place { parent: Some(id(parent)), order: Order::default() };
        assert_eq!(tree.apply(&Edit::Move { entity: id(1), place: under(2) }), Err(PatchError::Cycle(id(1))));
        assert_eq!(tree.apply(&Edit::Move { entity: id(2), place: under(9) }), Err(PatchError::Missing(id(9))));
        assert_eq!(tree.walk(None).count(), 2);
    }
}

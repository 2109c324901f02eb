//! Which entities have a row, and where. Finding a row, and opening or closing one, cost little in a list of any length.

use std::{collections::HashSet, ops::Range};

use weft_format::{EntityId, Order, Tree, schema::ComponentId};
use weft_runtime::World;

const MOST_ROWS: usize = 500;
const MOST_WORDS: usize = 16;

pub(in crate::view) struct Outliner {
    expanded: HashSet<EntityId>,
    pub(super) window: Range<usize>,
    query: Vec<Word>,
    /// Every row with its depth, in the tree's order. `None` after the tree has changed shape.
    rows: Option<Vec<(EntityId, usize)>>,
}

/// One word of a search. An entity must match them all.
struct Word {
    /// In lower case. `None` for one that was written as `has:light`.
    in_name: Option<String>,
    components: Vec<ComponentId>,
}

impl Default for Outliner {
    fn default() -> Self {
        Self { expanded: HashSet::from([EntityId::WORLD]), window: 0..60, query: Vec::new(), rows: None }
    }
}

impl Outliner {
    pub(in crate::view) fn invalidate(&mut self) {
        self.rows = None;
    }

    pub(in crate::view) fn scroll(&mut self, offset: usize, count: usize) {
        self.window = offset..offset.saturating_add(count.min(MOST_ROWS));
    }

    /// A word matches a part of a name, or the whole of a component's. After `has:`, it matches a part of a component's.
    pub(in crate::view) fn search(&mut self, text: &str) {
        let word = |word: &str| {
            let having = |fits: &dyn Fn(String) -> bool| {
                ComponentId::all().filter(|it| fits(it.name().to_lowercase())).collect()
            };
            match word.strip_prefix("has:") {
                Some(part) => Word { in_name: None, components: having(&|name| name.contains(part)) },
                None => Word { in_name: Some(word.to_owned()), components: having(&|name| name == word) },
            }
        };
        self.query = text.to_lowercase().split_whitespace().take(MOST_WORDS).map(word).collect();
        self.invalidate();
    }

    pub(in crate::view) fn is_searching(&self) -> bool {
        !self.query.is_empty()
    }

    /// Whether it is what was searched for, and not only on the way to that.
    pub(in crate::view) fn matches(&self, world: &World, entity: EntityId) -> bool {
        let name =
            world.tree().name(entity).filter(|_| self.is_searching()).map(|it| it.to_lowercase()).unwrap_or_default();
        self.query.iter().all(|Word { in_name, components }| {
            in_name.as_ref().is_some_and(|part| name.contains(part))
                || components.iter().any(|&it| world.has(entity, it))
        })
    }

    pub(in crate::view) fn is_expanded(&self, entity: EntityId) -> bool {
        self.is_searching() || self.expanded.contains(&entity)
    }

    pub(in crate::view) fn expand(&mut self, world: &World, entity: EntityId, open: bool) {
        let is_news = if open { self.expanded.insert(entity) } else { self.expanded.remove(&entity) };
        let is_listed = is_news && !self.is_searching() && self.rows.is_some();
        let Some(index) = is_listed.then(|| self.index_of(world, entity)).flatten() else { return };
        let Some(rows) = &mut self.rows else { return };
        let (first, depth) = (index + 1, rows[index].1);
        let end = first + rows[first..].iter().take_while(|row| row.1 > depth).count();
        let below = world.listed(Some(entity), |entity| self.expanded.contains(&entity)).skip(1);
        rows.splice(first..end, Vec::from_iter(below.map(|(entity, further)| (entity, depth + further))));
    }

    pub(in crate::view) fn reveal(&mut self, world: &World, entity: EntityId) {
        world.tree().lineage(entity).skip(1).for_each(|ancestor| self.expand(world, ancestor, true));
    }

    pub(in crate::view) fn rows(&mut self, world: &World) -> &[(EntityId, usize)] {
        let rows = self.rows.take().unwrap_or_else(|| self.list(world));
        self.rows.insert(rows)
    }

    pub(in crate::view) fn index_of(&mut self, world: &World, entity: EntityId) -> Option<usize> {
        let wanted = address(world.tree(), entity);
        self.rows(world).binary_search_by(|row| address(world.tree(), row.0).cmp(&wanted)).ok()
    }

    /// A search lists what matches, each under its ancestors.
    fn list(&self, world: &World) -> Vec<(EntityId, usize)> {
        let mut rows: Vec<_> = world.listed(None, |entity| self.is_expanded(entity)).collect();
        if self.is_searching() {
            rows.reverse();
            let mut kept_depth = 0;
            rows.retain(|&(entity, depth)| {
                let is_kept = depth < kept_depth || self.matches(world, entity);
                kept_depth = if is_kept { depth } else { kept_depth };
                is_kept
            });
            rows.reverse();
        }
        rows
    }
}

pub(in crate::view) fn in_tree_order(tree: &Tree, mut entities: Vec<EntityId>) -> Vec<EntityId> {
    entities.sort_by_cached_key(|&entity| address(tree, entity));
    entities
}

/// These sort as the tree is walked.
fn address(tree: &Tree, entity: EntityId) -> Vec<(Option<&Order>, EntityId)> {
    let mut address = Vec::from_iter(tree.lineage(entity).map(|above| (tree.place(above).map(|it| &it.order), above)));
    address.reverse();
    address
}

//! Finding entities. A search starts from the shortest list that holds all its answers, and is charged for its length.

use glam::DVec3;
use mlua::Result;
use weft_format::{Bounds, EntityId, schema::RenderShape};
use weft_script::Query;

use super::Play;
use crate::aspect::Aspect;

/// What looking at one entity counts for, in instructions.
const VISIT_COST: u64 = 5;

/// A query whose names have been checked.
#[derive(Default)]
pub(crate) struct Filter {
    all: Vec<Aspect>,
    any: Vec<Aspect>,
    none: Vec<Aspect>,
    groups: Vec<String>,
    include_disabled: bool,
}

/// Some entities in no order, and how many they are.
type Candidates<'a> = (usize, Box<dyn Iterator<Item = EntityId> + 'a>);

impl Filter {
    pub(crate) fn of(query: &Query) -> Result<Self> {
        let find = |names: &[String]| names.iter().map(|name| Aspect::find(name)).collect::<Result<Vec<_>>>();
        let (all, any, none) = (find(&query.all)?, find(&query.any)?, find(&query.none)?);
        let include_disabled = query.include_disabled || all.iter().chain(&any).any(|&it| it == Aspect::Disabled);
        Ok(Self { all, any, none, groups: query.groups.clone(), include_disabled })
    }

    pub(crate) fn having(all: Vec<Aspect>) -> Self {
        Self { include_disabled: all.contains(&Aspect::Disabled), all, ..Self::default() }
    }

    pub(crate) fn nothing() -> Self {
        Self::having(vec![Aspect::Absent])
    }

    fn terms(&self) -> usize {
        self.all.len() + self.any.len() + self.none.len() + self.groups.len()
    }
}

impl Play {
    pub(crate) fn has(&self, entity: EntityId, aspect: Aspect) -> bool {
        match aspect {
            Aspect::Schema(component) => self.world.has(entity, component),
            Aspect::Pose | Aspect::Name => true,
            Aspect::PhysicsControl => self.physics.motion(entity).is_some_and(|it| it != weft_physics::Motion::Static),
            Aspect::Parent => self.world.tree().parent(entity).is_some(),
            Aspect::Lifetime => self.lifetimes.end_of(entity).is_some(),
            Aspect::Groups => self.groups.of(entity).next().is_some(),
            Aspect::Disabled => !self.world.is_enabled(entity),
            Aspect::Playback => self.parts.animations.playback(&self.world, entity).is_some(),
            Aspect::UvAnimation => self.parts.uv.progress(entity).is_some(),
            Aspect::Absent => false,
        }
    }

    /// In the order of the roll.
    pub(crate) fn select(&mut self, filter: &Filter) -> Vec<EntityId> {
        let mut found = self.search(filter);
        self.roll.sort(&mut found);
        found
    }

    /// In no order.
    pub(crate) fn search(&mut self, filter: &Filter) -> Vec<EntityId> {
        let (count, candidates) = self.candidates(filter);
        let found = candidates.filter(|&entity| self.matches(entity, filter)).collect();
        self.turn.work += count as u64 * (VISIT_COST + filter.terms() as u64);
        found
    }

    pub(crate) fn has_match(&self, filter: &Filter) -> bool {
        self.candidates(filter).1.any(|entity| self.matches(entity, filter))
    }

    /// By a path, or by an id.
    pub(crate) fn find_path(&self, reference: &str) -> Option<EntityId> {
        let found = match reference.strip_prefix('/') {
            Some(path) => {
                let mut segments = path.trim_end_matches('/').split('/');
                segments.try_fold(None, |parent, segment| self.world.tree().child(parent, segment).map(Some))?
            }
            None => reference.parse().ok().filter(|&entity| self.is_alive(entity)),
        };
        found.filter(|&entity| self.is_findable(entity, true))
    }

    pub(crate) fn find_name(&mut self, name: &str, root: Option<EntityId>, include_disabled: bool) -> Option<EntityId> {
        if root.is_some() {
            let is_named = |play: &Self, entity| play.world.tree().name(entity).is_some_and(|own| **own == *name);
            return self.find_below(root, include_disabled, is_named);
        }
        let mut visits = 0;
        let found = self.roll.named(name).inspect(|_| visits += 1).find(|&it| self.is_findable(it, include_disabled));
        self.turn.work += visits * VISIT_COST;
        found
    }

    /// The first descendant of `root` whose box meets this one.
    pub(crate) fn find_overlap(
        &mut self,
        root: Option<EntityId>,
        (center, half_extents): (DVec3, DVec3),
        include_disabled: bool,
    ) -> Option<EntityId> {
        let root = root.or_else(|| self.scene_root());
        self.find_below(root, include_disabled, |play, entity| {
            let half = play.world.get::<RenderShape>(entity).map_or(DVec3::ONE, |shape| shape.size) / 2.0;
            let own = Bounds { min: -half, max: half }.transformed(&play.world.matrix(Some(entity)));
            let reach = half_extents.abs();
            Some(entity) != root && own.min.cmple(center + reach).all() && own.max.cmpge(center - reach).all()
        })
    }

    /// In the order of the tree.
    pub(crate) fn children(&mut self, parent: EntityId, is_recursive: bool, include_disabled: bool) -> Vec<EntityId> {
        let tree = self.world.tree();
        let mut found: Vec<_> = match is_recursive {
            true => tree.walk(Some(parent)).skip(1).map(|(entity, _)| entity).collect(),
            false => tree.children(Some(parent)).collect(),
        };
        self.turn.work += found.len() as u64 * VISIT_COST;
        let is_shown = |&child: &EntityId| match self.unborn.contains(&parent) {
            // A new copy's parts are as usable as it is.
            true => include_disabled || self.world.is_enabled(child),
            false => self.is_findable(child, include_disabled),
        };
        found.retain(is_shown);
        found
    }

    /// `/World`, unless the game has destroyed it.
    pub(super) fn scene_root(&self) -> Option<EntityId> {
        Some(EntityId::WORLD).filter(|&root| self.is_alive(root)).or_else(|| self.find_path("/World"))
    }

    /// Looks at `root` too.
    fn find_below(
        &mut self,
        root: Option<EntityId>,
        include_disabled: bool,
        is_wanted: impl Fn(&Self, EntityId) -> bool,
    ) -> Option<EntityId> {
        let is_new = root.is_some_and(|root| self.unborn.contains(&root));
        let is_shown = |it| (is_new || self.is_findable(it, true)) && (include_disabled || self.world.is_enabled(it));
        let mut visits = 0;
        let below = self.world.tree().walk(root).map(|(entity, _)| entity);
        let found = below.inspect(|_| visits += 1).find(|&entity| is_shown(entity) && is_wanted(self, entity));
        self.turn.work += visits * 2 * VISIT_COST;
        found
    }

    fn matches(&self, entity: EntityId, filter: &Filter) -> bool {
        let has = |&aspect: &Aspect| self.has(entity, aspect);
        self.is_findable(entity, filter.include_disabled)
            && filter.all.iter().all(has)
            && (filter.any.is_empty() || filter.any.iter().any(has))
            && !filter.none.iter().any(has)
            && filter.groups.iter().all(|group| self.groups.contains(entity, group))
    }

    fn candidates<'a>(&'a self, filter: &'a Filter) -> Candidates<'a> {
        let required = filter.all.iter().map(|&aspect| self.holders(aspect));
        let grouped = filter.groups.iter().map(|group| listed(self.groups.members(group)));
        let optional = (!filter.any.is_empty()).then(|| {
            let count = filter.any.iter().map(|&aspect| self.holders(aspect).0).sum();
            // Each entity is taken from the list of the first that it has.
            let union = filter.any.iter().enumerate().flat_map(move |(position, &aspect)| {
                let first = move |entity| filter.any.iter().position(|&it| self.has(entity, it));
                self.holders(aspect).1.filter(move |&entity| first(entity) == Some(position))
            });
            (count, Box::new(union) as Box<dyn Iterator<Item = EntityId>>)
        });
        let lists = required.chain(grouped).chain(optional);
        lists.fold(listed(self.roll.all()), |shortest, list| if list.0 < shortest.0 { list } else { shortest })
    }

    /// At least the entities that have `aspect`.
    fn holders(&self, aspect: Aspect) -> Candidates<'_> {
        match aspect {
            Aspect::Schema(component) => listed(self.world.with_component(component)),
            Aspect::Lifetime => listed(self.lifetimes.entities()),
            Aspect::Groups => listed(self.groups.entities()),
            Aspect::Playback => listed(self.parts.animations.owners()),
            Aspect::UvAnimation => listed(self.world.with_component(weft_format::schema::ComponentId::UvTransform)),
            Aspect::Absent => listed(std::iter::empty()),
            _ => listed(self.roll.all()),
        }
    }
}

fn listed<'a>(entities: impl ExactSizeIterator<Item = EntityId> + 'a) -> Candidates<'a> {
    (entities.len(), Box::new(entities))
}

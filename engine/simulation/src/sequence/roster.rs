//! The sequences of a running game, each compiled again when one of its steps changes.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use weft_format::{EntityId, ScriptSource, schema::ComponentId};
use weft_runtime::{IdMap, World};

use super::Sequence;

#[derive(Default)]
pub(crate) struct Sequences {
    by_root: IdMap<Sequence>,
    /// The root of each step.
    roots: IdMap<EntityId>,
    /// Each module, with how many sequences compile to it.
    modules: BTreeMap<Arc<str>, (ScriptSource, usize)>,
}

impl Sequences {
    pub(crate) fn get(&self, root: EntityId) -> Option<&Sequence> {
        self.by_root.get(&root)
    }

    pub(crate) fn sources(&self) -> impl Iterator<Item = &ScriptSource> + Clone {
        self.modules.values().map(|(source, _)| source)
    }

    /// Takes in entities that may have changed. Returns the roots of the sequences that they are in, or were.
    pub(crate) fn follow(&mut self, world: &World, changed: impl Iterator<Item = EntityId>) -> BTreeSet<EntityId> {
        if self.roots.is_empty() && world.with_component(ComponentId::Step).len() == 0 {
            return BTreeSet::new();
        }
        let roots = changed.flat_map(|entity| [self.roots.remove(&entity), Sequence::root_of(world, entity)]);
        let roots = BTreeSet::from_iter(roots.flatten());
        roots.iter().for_each(|&root| self.compile(world, root));
        roots
    }

    fn compile(&mut self, world: &World, root: EntityId) {
        let former = self.by_root.remove(&root);
        if Sequence::root_of(world, root) == Some(root) {
            let sequence = Sequence::compile(world, root);
            self.roots.extend(world.tree().walk(Some(root)).map(|(step, _)| (step, root)));
            self.modules.entry(sequence.source.module.clone()).or_insert_with(|| (sequence.source.clone(), 0)).1 += 1;
            self.by_root.insert(root, sequence);
        }
        if let Some(Sequence { source, .. }) = former
            && let Some((_, users)) = self.modules.get_mut(&source.module)
        {
            *users -= 1;
            if *users == 0 {
                self.modules.remove(&source.module);
            }
        }
    }
}

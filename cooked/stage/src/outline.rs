//! A scene's whole tree, with what does not show: its files must hold that too.

use std::{collections::HashMap, ops::Range, sync::Arc};

use weft_format::{EntityId, LayerId, Order, segment};

use crate::{Content, Layer, Source, expansion::Expansion};

/// Every entity that is not deleted, in any layer, with each payload loaded. One that shows has the same path here
/// as on the stage.
pub struct Outline<'a> {
    content: &'a Content,
    expansion: Expansion,
    nodes: Vec<Node>,
}

#[derive(Debug)]
pub struct Node {
    pub id: EntityId,
    pub depth: usize,
    pub name: Arc<str>,
    /// The last part of its path.
    pub segment: String,
    /// The layer that defines it. `None` for a part of an instance.
    pub home: Option<Layer>,
    /// Where its descendants are among the nodes.
    below: Range<usize>,
}

impl<'a> Outline<'a> {
    pub fn new(content: &'a Content, scene: LayerId) -> Self {
        let expansion = Expansion::new(scene, content.stack(scene, |_| None), true);
        let mut outline = Self { content, expansion, nodes: Vec::new() };
        let mut families = Families::new();
        outline.adopt(None, &mut families);
        let mut waiting = Vec::new();
        let enter = |parent, depth, families: &mut Families, waiting: &mut Vec<Node>| {
            let mut children = families.remove(&parent).unwrap_or_default();
            children.sort_by(|(left, one), (right, other)| (right, other.id).cmp(&(left, one.id)));
            waiting.extend(children.into_iter().map(|(_, node)| Node { depth, ..node }));
        };
        enter(None, 0, &mut families, &mut waiting);
        while let Some(node) = waiting.pop() {
            if node.home.is_some() {
                outline.adopt(Some(node.id), &mut families);
            }
            enter(Some(node.id), node.depth + 1, &mut families, &mut waiting);
            outline.nodes.push(node);
        }
        let nodes = &mut outline.nodes;
        for index in (0..nodes.len()).rev() {
            let mut end = index + 1;
            while let Some(child) = nodes.get(end).filter(|next| next.depth > nodes[index].depth) {
                end = child.below.end;
            }
            nodes[index].below = index + 1..end;
        }
        outline
    }

    /// Parents first, and siblings in order.
    pub fn nodes(&self) -> &[Node] {
        &self.nodes
    }

    pub fn children(&self, parent: &Node) -> impl Iterator<Item = &Node> {
        let at = move |index| parent.below.contains(&index).then(|| &self.nodes[index]);
        std::iter::successors(at(parent.below.start), move |child| at(child.below.end))
    }

    /// The scene's own layers that are in effect, strongest first.
    pub fn stack(&self) -> &[Layer] {
        &self.expansion.stack
    }

    /// Each layer of a prefab that may speak of an entity, strongest first, with the id that it has there.
    pub fn inherited_sites(&self, entity: EntityId) -> impl Iterator<Item = (Layer, EntityId)> {
        self.expansion.inherited_sites(entity)
    }

    /// What prefabs say of an entity, strongest first.
    pub fn inherited_sources(&self, entity: EntityId) -> impl Iterator<Item = Source<'a>> {
        self.inherited_sites(entity).filter_map(|(layer, entity)| self.content.source(layer, entity))
    }

    /// The prefab that an instance shows, whether the scene defines it or another prefab does.
    pub fn prefab_of(&self, instance: EntityId) -> Option<LayerId> {
        self.expansion.stack_of(instance).first().map(|layer| layer.scene)
    }

    /// Files under their parents all that hangs from one of the scene's own entities.
    fn adopt(&mut self, parent: Option<EntityId>, families: &mut Families) {
        let (content, scene) = (self.content, self.expansion.scene);
        let node = |id, (scene, source), is_suffixed: bool, home| {
            let name = content.name(scene, source);
            Node { id, depth: 0, segment: segment(&name, is_suffixed.then_some(source)), name, home, below: 0..0 }
        };
        if let Some(instance) = parent {
            self.expansion.expand(content, instance);
            for id in self.expansion.parts_of(instance) {
                let Some(part) = self.expansion.part(id) else { continue };
                let node = node(id, (part.prefab, id.relative_to(part.instance)), part.is_suffixed, None);
                families.entry(part.place.parent).or_default().push((part.place.order.clone(), node));
            }
        }
        // What shows of a prefab differs from instance to instance, so there it cannot decide a path.
        let (expansion, is_prefab) = (&self.expansion, content.catalog().is_prefab(scene));
        let shows =
            |entity| is_prefab || (expansion.is_in_stack(content, entity) && expansion.is_active(content, entity));
        for child in expansion.children(content, (scene, EntityId::WORLD), parent, shows) {
            let home = Layer { scene, inner: content.record(scene, child.source).home };
            let node = node(child.source, (scene, child.source), child.is_suffixed, Some(home));
            families.entry(child.place.parent).or_default().push((child.place.order, node));
        }
    }
}

/// The children of entities that have not had their turn yet.
type Families = HashMap<Option<EntityId>, Vec<(Order, Node)>>;

//! Where entities are while a game runs, and which of them take part.

use std::{
    mem,
    ops::{Index, IndexMut},
};

use glam::{DAffine3, DQuat, DVec3, EulerRot};
use serde::{Deserialize, Serialize};
use weft_format::{
    Components, EntityId,
    schema::{FieldId, Transform, Value, tidy},
};

use crate::World;

/// Where an entity is now, relative to its parent. It starts as the authored `Transform`, and is never written to it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct LocalPose {
    pub translation: DVec3,
    pub rotation: DQuat,
    pub scale: DVec3,
}

impl LocalPose {
    pub const IDENTITY: Self = Self { translation: DVec3::ZERO, rotation: DQuat::IDENTITY, scale: DVec3::ONE };

    /// The nearest pose to `matrix`, which is the same one unless the matrix shears. A flat matrix has none.
    pub fn from_matrix(matrix: &DAffine3) -> Option<Self> {
        let (scale, rotation, translation) = matrix.to_scale_rotation_translation();
        Some(Self { translation, rotation: rotation.normalize(), scale }).filter(Self::is_finite)
    }

    pub fn matrix(&self) -> DAffine3 {
        DAffine3::from_scale_rotation_translation(self.scale, self.rotation, self.translation)
    }

    pub fn is_finite(&self) -> bool {
        self.translation.is_finite() && self.rotation.is_finite() && self.scale.is_finite()
    }

    /// The rotation that a `Transform` means by these degrees.
    pub fn rotation_from_degrees(degrees: DVec3) -> DQuat {
        let [x, y, z] = degrees.to_array().map(f64::to_radians);
        DQuat::from_euler(EulerRot::ZYX, z, y, x)
    }

    /// The rotation as a `Transform` would have it.
    pub fn degrees(&self) -> DVec3 {
        let (z, y, x) = self.rotation.to_euler(EulerRot::ZYX);
        tidy(DVec3::new(x, y, z).map(f64::to_degrees))
    }

    /// Takes one field of a `Transform` from `authored`, and keeps the others.
    pub(crate) fn take_field(&mut self, field: FieldId, authored: Self) {
        match field {
            FieldId::TRANSLATION => self.translation = authored.translation,
            FieldId::ROTATION => self.rotation = authored.rotation,
            _ => self.scale = authored.scale,
        }
    }

    /// Writes the parts that are no longer as authored. The others keep their numbers, such as a turn of 270°.
    pub(crate) fn show_in(&self, components: &mut Components) {
        let authored = Self::from(components.transform());
        let parts = [
            (FieldId::TRANSLATION, self.translation != authored.translation, tidy(self.translation)),
            (FieldId::ROTATION, self.rotation != authored.rotation, self.degrees()),
            (FieldId::SCALE, self.scale != authored.scale, tidy(self.scale)),
        ];
        for (field, _, value) in parts.into_iter().filter(|&(_, differs, _)| differs) {
            components.set(field, Some(Value::Vector(value.into())));
        }
    }
}

impl Default for LocalPose {
    fn default() -> Self {
        Self::IDENTITY
    }
}

impl From<Transform> for LocalPose {
    fn from(Transform { translation, rotation, scale }: Transform) -> Self {
        Self { translation, rotation: Self::rotation_from_degrees(rotation), scale }
    }
}

/// What an entity hands down to its children.
#[derive(Clone, Copy)]
pub(crate) struct Frame {
    /// From the entity's space to the world's.
    pub(crate) matrix: DAffine3,
    /// Kept beside the matrix, because one that shears or mirrors does not tell it.
    rotation: DQuat,
    /// -1 for each axis that is mirrored, and else 1.
    mirror: DVec3,
    is_enabled: bool,
}

impl Frame {
    const WORLD: Self =
        Self { matrix: DAffine3::IDENTITY, rotation: DQuat::IDENTITY, mirror: DVec3::ONE, is_enabled: true };

    fn of_child(&self, pose: &LocalPose, is_enabled: bool) -> Self {
        Self {
            matrix: self.matrix * pose.matrix(),
            rotation: self.rotation * self.mirrored(pose.rotation),
            mirror: self.mirror * pose.scale.signum(),
            is_enabled: self.is_enabled && is_enabled,
        }
    }

    /// A turn as it looks from the other side of this frame's mirrors.
    fn mirrored(&self, rotation: DQuat) -> DQuat {
        let axis = rotation.xyz() * self.mirror * self.mirror.element_product();
        DQuat::from_xyzw(axis.x, axis.y, axis.z, rotation.w)
    }
}

/// An entity's running state. It repeats a little of the tree, so that moving a leaf searches nothing.
#[derive(Clone)]
pub(crate) struct Node {
    pub(crate) pose: LocalPose,
    pub(crate) frame: Frame,
    pub(crate) parent: Option<hecs::Entity>,
    pub(crate) children: usize,
    /// Whether it has a `MeshAsset`, without which it is no node of a model.
    pub(crate) has_model: bool,
    /// Whether it is known to draw nothing, so that its moves are no changes.
    pub(crate) is_bare: bool,
    /// Whether it is among the changes that the renderer has yet to take.
    pub(crate) is_marked: bool,
    /// The number of the last journal that lists it as placed.
    pub(crate) journal: u64,
    is_enabled: bool,
}

impl Node {
    fn new(pose: LocalPose) -> Self {
        let frame = Frame::WORLD;
        Self {
            pose,
            frame,
            parent: None,
            children: 0,
            has_model: false,
            is_bare: false,
            is_marked: false,
            journal: 0,
            is_enabled: true,
        }
    }

    /// It keeps its scale, and under a flat parent its translation.
    fn set_world_pose(&mut self, parent: &Frame, position: DVec3, rotation: DQuat) {
        let translation = parent.matrix.matrix3.inverse() * (position - parent.matrix.translation);
        let rotation = parent.mirrored(parent.rotation.conjugate() * rotation).normalize();
        if translation.is_finite() {
            self.pose.translation = translation;
        }
        if rotation.is_finite() {
            self.pose.rotation = rotation;
        }
    }
}

/// By the number of each entity's handle. They are kept out of hecs, whose lookups cost more than moving one does.
#[derive(Default)]
pub(crate) struct Nodes(Vec<Node>);

impl Nodes {
    pub(crate) fn insert(&mut self, handle: hecs::Entity, pose: LocalPose) {
        self.0.resize(self.0.len().max(handle.id() as usize + 1), Node::new(pose));
        self[handle] = Node::new(pose);
    }
}

impl Index<hecs::Entity> for Nodes {
    type Output = Node;

    fn index(&self, handle: hecs::Entity) -> &Node {
        &self.0[handle.id() as usize]
    }
}

impl IndexMut<hecs::Entity> for Nodes {
    fn index_mut(&mut self, handle: hecs::Entity) -> &mut Node {
        &mut self.0[handle.id() as usize]
    }
}

impl World {
    pub fn pose(&self, entity: EntityId) -> Option<LocalPose> {
        Some(self.node(entity)?.pose)
    }

    /// Its position and rotation in the world. A mirroring scale is not part of the rotation.
    pub fn world_pose(&self, entity: EntityId) -> Option<(DVec3, DQuat)> {
        self.node(entity).map(|node| (node.frame.matrix.translation, node.frame.rotation))
    }

    /// Its descendants follow. A pose that is not finite is ignored.
    pub fn set_pose(&mut self, entity: EntityId, pose: LocalPose) {
        if pose.is_finite() {
            self.change_node(entity, |node, _| node.pose = pose);
            self.note_posed(entity);
        }
    }

    /// The inverse of [`World::world_pose`]. The entity keeps its scale, and under a flat parent its translation.
    pub fn set_world_pose(&mut self, entity: EntityId, position: DVec3, rotation: DQuat) {
        self.change_node(entity, |node, parent| node.set_world_pose(parent, position, rotation));
        self.note_posed(entity);
    }

    /// Like [`World::set_world_pose`], for the reader of the journal: that lists only the descendants.
    pub fn write_back(&mut self, entity: EntityId, position: DVec3, rotation: DQuat) {
        if let Some(handle) = self.handle(entity) {
            self.change_alone(entity, handle, |node, parent| node.set_world_pose(parent, position, rotation));
            self.hand_down(entity, handle);
            self.note_posed(entity);
        }
    }

    /// A disabled entity and its descendants draw nothing, and are no light or camera.
    pub fn set_enabled(&mut self, entity: EntityId, is_enabled: bool) {
        if self.is_enabled_self(entity) != is_enabled {
            self.change_node(entity, |node, _| node.is_enabled = is_enabled);
            self.note_rearranged(entity);
            self.trail.iter_mut().for_each(|trail| _ = trail.restyled.insert(entity));
            self.note_versions_under(entity);
            self.mark_morphed(entity);
        }
    }

    /// Whether it is there, and it and all its ancestors are enabled.
    pub fn is_enabled(&self, entity: EntityId) -> bool {
        self.node(entity).is_some_and(|node| node.frame.is_enabled)
    }

    /// Whether it is there and enabled, whatever its ancestors are.
    pub fn is_enabled_self(&self, entity: EntityId) -> bool {
        self.node(entity).is_some_and(|node| node.is_enabled)
    }

    pub(crate) fn node(&self, entity: EntityId) -> Option<&Node> {
        Some(&self.nodes[self.handle(entity)?])
    }

    /// Changes a node, given its parent's frame, and brings its own frame and its descendants' in line.
    pub(crate) fn change_node(&mut self, root: EntityId, change: impl FnOnce(&mut Node, &Frame)) {
        if let Some(handle) = self.handle(root) {
            self.change_alone(root, handle, change);
            self.note_placed(root, handle);
            self.hand_down(root, handle);
        }
    }

    pub(crate) fn hand_down(&mut self, root: EntityId, handle: hecs::Entity) {
        if self.nodes[handle].children > 0 {
            let below = self.tree().walk(Some(root)).skip(1).filter_map(|(it, _)| Some((it, self.handle(it)?)));
            for (entity, handle) in below.collect::<Vec<_>>() {
                self.change_alone(entity, handle, |_, _| {});
                self.note_placed(entity, handle);
            }
        }
        if self.nodes[handle].has_model {
            self.mark_pose(root);
        }
    }

    fn change_alone(&mut self, entity: EntityId, handle: hecs::Entity, change: impl FnOnce(&mut Node, &Frame)) {
        let parent = self.nodes[handle].parent.map_or(Frame::WORLD, |parent| self.nodes[parent].frame);
        let node = &mut self.nodes[handle];
        change(node, &parent);
        node.frame = parent.of_child(&node.pose, node.is_enabled);
        self.mark(entity, handle);
    }

    fn note_placed(&mut self, entity: EntityId, handle: hecs::Entity) {
        if let Some(journal) = &mut self.journal
            && mem::replace(&mut self.nodes[handle].journal, self.journals_taken) != self.journals_taken
        {
            journal.placed.push(entity);
        }
    }
}

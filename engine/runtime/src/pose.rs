//! Where entities are while a game runs, and which of them take part.

use glam::{DAffine3, DQuat, DVec3, EulerRot};
use weft_format::{
    Components, EntityId,
    schema::{FieldId, Transform, Value, tidy},
};

use crate::World;

/// Where an entity is now, relative to its parent. It starts as the authored `Transform`, and is never written to it.
#[derive(Clone, Copy, Debug, PartialEq)]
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
pub(crate) struct Node {
    pub(crate) pose: LocalPose,
    pub(crate) frame: Frame,
    pub(crate) parent: Option<hecs::Entity>,
    pub(crate) children: usize,
    is_enabled: bool,
}

impl Node {
    pub(crate) fn new(pose: LocalPose) -> Self {
        Self { pose, frame: Frame::WORLD, parent: None, children: 0, is_enabled: true }
    }
}

impl World {
    pub fn pose(&self, entity: EntityId) -> Option<LocalPose> {
        Some(self.typed::<Node>(entity)?.pose)
    }

    /// Its position and rotation in the world. A mirroring scale is not part of the rotation.
    pub fn world_pose(&self, entity: EntityId) -> Option<(DVec3, DQuat)> {
        self.typed::<Node>(entity).map(|node| (node.frame.matrix.translation, node.frame.rotation))
    }

    /// Its descendants follow. A pose that is not finite is ignored.
    pub fn set_pose(&mut self, entity: EntityId, pose: LocalPose) {
        if pose.is_finite() {
            self.change_node(entity, |node, _| node.pose = pose);
        }
    }

    /// The inverse of [`World::world_pose`]. The entity keeps its scale, and under a flat parent its translation.
    pub fn set_world_pose(&mut self, entity: EntityId, position: DVec3, rotation: DQuat) {
        self.change_node(entity, |Node { pose, .. }, parent| {
            let translation = parent.matrix.matrix3.inverse() * (position - parent.matrix.translation);
            let rotation = parent.mirrored(parent.rotation.conjugate() * rotation).normalize();
            if translation.is_finite() {
                pose.translation = translation;
            }
            if rotation.is_finite() {
                pose.rotation = rotation;
            }
        });
    }

    /// A disabled entity and its descendants draw nothing, and are no light or camera.
    pub fn set_enabled(&mut self, entity: EntityId, is_enabled: bool) {
        self.change_node(entity, |node, _| node.is_enabled = is_enabled);
    }

    /// Whether it is there, and it and all its ancestors are enabled.
    pub fn is_enabled(&self, entity: EntityId) -> bool {
        self.typed::<Node>(entity).is_some_and(|node| node.frame.is_enabled)
    }

    /// Whether it is there and enabled, whatever its ancestors are.
    pub fn is_enabled_self(&self, entity: EntityId) -> bool {
        self.typed::<Node>(entity).is_some_and(|node| node.is_enabled)
    }

    /// Changes a node, given its parent's frame, and brings its own frame and its descendants' in line.
    pub(crate) fn change_node(&mut self, root: EntityId, change: impl FnOnce(&mut Node, &Frame)) {
        if self.change_alone(root, change).is_some_and(|children| children > 0) {
            for entity in self.tree().walk(Some(root)).skip(1).map(|(entity, _)| entity).collect::<Vec<_>>() {
                self.change_alone(entity, |_, _| {});
            }
        }
        self.mark_pose(root);
    }

    /// Returns how many children it has left behind.
    fn change_alone(&mut self, entity: EntityId, change: impl FnOnce(&mut Node, &Frame)) -> Option<usize> {
        let handle = self.handle(entity)?;
        let parent = self.node(handle)?.parent;
        let parent = parent.and_then(|parent| self.node(parent)).map_or(Frame::WORLD, |parent| parent.frame);
        let node = self.node(handle)?;
        change(node, &parent);
        node.frame = parent.of_child(&node.pose, node.is_enabled);
        let children = node.children;
        self.mark(entity);
        Some(children)
    }

    pub(crate) fn node(&mut self, handle: hecs::Entity) -> Option<&mut Node> {
        self.entities.query_one_mut::<&mut Node>(handle).ok()
    }
}

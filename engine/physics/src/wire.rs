//! Colliders and joints as lines, made from the same shapes that a game would collide with.

use std::{collections::BTreeSet, f32::consts::TAU};

use glam::{DQuat, DVec3, Vec2, Vec3};
use rapier3d::{
    geometry::{Shape, TypedShape},
    parry::shape::SupportMap,
};
use weft_format::{
    EntityId, Loaded,
    schema::{ColliderKind, Joint, JointKind},
};
use weft_runtime::World;

use crate::{
    Motion,
    character::capsule_around,
    joint::Anchors,
    shape::{Form, Soup},
    space::{Stretch, relative_to},
    spec::{BodySpec, PartSpec, is_holder},
};

/// For one entity. Of a denser mesh, only some triangles show.
const MAX_WIRES: usize = 3000;
/// The edges of a hull with more would paint it solid.
const MAX_CORNERS: usize = 64;
const SEGMENTS: u32 = 24;
/// Half the length of a joint's mark, in metres.
const MARK: f64 = 0.15;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Wire {
    /// In the world's space.
    pub ends: [DVec3; 2],
    pub kind: WireKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WireKind {
    Static,
    Dynamic,
    /// Characters too.
    Kinematic,
    Sensor,
    Joint,
}

/// Points, and the pairs of them to join.
type Outline = (Vec<Vec3>, Vec<[u32; 2]>);

/// An entity's joint and what it collides as, which may be what its descendants draw. It needs no running game.
pub fn wireframe(world: &World, loaded: &Loaded, entity: EntityId) -> Vec<Wire> {
    let mut wires = joint_wires(world, entity);
    if !is_holder(world, entity) {
        return wires;
    }
    let mut solid_boxes = Vec::new();
    for (part, _) in world.tree().walk_where(Some(entity), |it| it == entity || !is_holder(world, it)) {
        let Some(spec) = PartSpec::of(world, loaded, part).filter(|spec| spec.holder == entity) else { continue };
        let (Some((position, rotation)), stretch) = (world.world_pose(part), Stretch::of(world, part)) else {
            continue;
        };
        let kind = kind_of(world, &spec);
        if let Form::Model(form) = spec.form
            && form.kind == ColliderKind::Mesh
        {
            let outline = Soup::of_model(loaded, form, stretch).map(mesh_outline).unwrap_or_default();
            wires.extend(place(outline, position, rotation, kind));
        } else if let Ok(Some(solid)) = spec.form.solid(loaded, stretch) {
            let position = position + rotation * solid.offset.as_dvec3();
            wires.extend(place(outline(&*solid.shape), position, rotation, kind));
            let within = relative_to(world, Some(entity), position, rotation);
            solid_boxes.extend((!spec.is_sensor).then(|| solid.shape.compute_aabb(&within)));
        }
        if wires.len() >= MAX_WIRES {
            break;
        }
    }
    wires.truncate(MAX_WIRES);
    if solid_boxes.len() > 1
        && BodySpec::of(world, entity).is_some_and(|spec| spec.character.is_some())
        && let Some((position, rotation)) = world.world_pose(entity)
    {
        let (capsule, within) = capsule_around(solid_boxes.into_iter());
        let position = position + rotation * within.translation.as_dvec3();
        wires.extend(place(outline(&*capsule), position, rotation, WireKind::Kinematic));
    }
    wires
}

fn kind_of(world: &World, spec: &PartSpec) -> WireKind {
    match BodySpec::of(world, spec.body).map(|body| Motion::of(&body, false)) {
        _ if spec.is_sensor => WireKind::Sensor,
        Some(Motion::Dynamic) => WireKind::Dynamic,
        Some(Motion::Kinematic | Motion::Character) => WireKind::Kinematic,
        Some(Motion::Static) | None => WireKind::Static,
    }
}

fn place((points, edges): Outline, position: DVec3, rotation: DQuat, kind: WireKind) -> impl Iterator<Item = Wire> {
    let point = move |index: u32| position + rotation * points[index as usize].as_dvec3();
    let wires = edges.into_iter().map(move |edge| Wire { ends: edge.map(&point), kind });
    wires.filter(|wire| wire.ends.iter().all(|end| end.is_finite()))
}

fn outline(shape: &dyn Shape) -> Outline {
    match shape.as_typed_shape() {
        TypedShape::Compound(compound) => {
            let (mut points, mut edges) = Outline::default();
            for (pose, part) in compound.shapes() {
                let (first, (own_points, own_edges)) = (points.len() as u32, outline(&**part));
                points.extend(own_points.into_iter().map(|point| pose * point));
                edges.extend(own_edges.into_iter().map(|edge| edge.map(|end| first + end)));
            }
            (points, edges)
        }
        TypedShape::Cuboid(cuboid) => cuboid.to_outline(),
        TypedShape::Ball(ball) => ball.to_outline(SEGMENTS),
        TypedShape::Capsule(capsule) => capsule.to_outline(SEGMENTS),
        TypedShape::Cylinder(cylinder) => cylinder.to_outline(SEGMENTS),
        TypedShape::ConvexPolyhedron(hull) if hull.points().len() > MAX_CORNERS => rings(hull),
        TypedShape::ConvexPolyhedron(hull) => {
            let borders: BTreeSet<u32> = hull.edges_adj_to_face().iter().copied().collect();
            (hull.points().to_vec(), borders.into_iter().map(|edge| hull.edges()[edge as usize].vertices).collect())
        }
        _ => Outline::default(),
    }
}

/// Its silhouette along each axis.
fn rings(shape: &impl SupportMap) -> Outline {
    let around = |index: u32| {
        let Vec2 { x, y } = Vec2::from_angle(TAU * index as f32 / SEGMENTS as f32);
        [Vec3::new(x, y, 0.0), Vec3::new(0.0, x, y), Vec3::new(y, 0.0, x)][(index / SEGMENTS) as usize]
    };
    let next = |index: u32| index - index % SEGMENTS + (index + 1) % SEGMENTS;
    (0..3 * SEGMENTS).map(|index| (shape.local_support_point(around(index)), [index, next(index)])).unzip()
}

fn mesh_outline(Soup { points, triangles }: Soup) -> Outline {
    let shown = triangles.iter().step_by((triangles.len() * 3).div_ceil(MAX_WIRES).max(1));
    let sides = shown.flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]]);
    let edges: BTreeSet<[u32; 2]> = sides.map(|[from, to]| [from.min(to), from.max(to)]).collect();
    (points, edges.into_iter().collect())
}

/// A cross at each anchor, a longer line for an axis, and a line to the other end.
fn joint_wires(world: &World, entity: EntityId) -> Vec<Wire> {
    let Some(joint) = world.get::<Joint>(entity).filter(|_| world.is_enabled(entity)) else { return Vec::new() };
    let Ok(Anchors { ends: [far, own], axis }) = Anchors::of(world, entity, &joint) else { return Vec::new() };
    let cross = |middle: DVec3| DVec3::AXES.map(|arm| [middle - arm * MARK, middle + arm * MARK]);
    let mut lines = cross(own).to_vec();
    match joint.kind {
        JointKind::Spring => lines.extend(cross(far).into_iter().chain([[own, far]])),
        JointKind::Slider if joint.limited => lines.push([own + axis * joint.min, own + axis * joint.max]),
        JointKind::Slider | JointKind::Hinge => lines.push([own - axis * 4.0 * MARK, own + axis * 4.0 * MARK]),
        JointKind::Fixed | JointKind::Ball => {}
    }
    if let Some((target, _)) = joint.target.and_then(|target| world.world_pose(target)) {
        lines.push([far, target]);
    }
    lines.into_iter().map(|ends| Wire { ends, kind: WireKind::Joint }).collect()
}

//! Resizing by dragging a face of an entity's box. The opposite face stays where it is.

use glam::{DAffine3, DMat3, DVec2, DVec3};
use serde_json::json;
use weft_format::{
    Bounds,
    schema::{Collider, ColliderShape, ComponentId, RenderShape, Shape},
};

use super::{
    AXIS_COLORS, Grip, HIGHLIGHT, Outcome, Snapping, brief,
    gizmo::GRAB_DISTANCE,
    poses::{Change, Start, to_millionths},
    set, stepped,
    transforming::along_line,
};
use crate::{
    transaction::Transaction,
    view::{
        View,
        guides::Guides,
        sketch::{circle, edges, translucent},
    },
};

/// In metres.
const THINNEST: f64 = 0.01;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::view) struct Face {
    axis: usize,
    is_positive: bool,
}

pub(super) struct Block {
    start: Start,
    /// In the entity's own space.
    bounds: Bounds,
    sizing: Sizing,
}

/// What gives an entity its size.
#[derive(Clone, Copy, PartialEq)]
enum Sizing {
    Shape(RenderShape),
    Collider,
    Scale,
}

pub(in crate::view) struct Pull {
    pub(super) face: Face,
    block: Block,
    pressed: DVec2,
    /// They stay where they are when a shape's middle moves.
    children: Vec<Start>,
}

impl View {
    pub(super) fn block(&self) -> Option<Block> {
        let start = Start::of(&self.world, self.subject()?)?;
        let around = |center: DVec3, size: DVec3| Bounds { min: center - size / 2.0, max: center + size / 2.0 };
        let is_sized =
            |it: &Collider| !matches!(it.shape, ColliderShape::Hull | ColliderShape::Mesh | ColliderShape::None);
        let is_unseen = || self.world.rough_bounds(start.entity, &self.loaded).is_none();
        let (bounds, sizing) = if let Some(shape) = self.world.get::<RenderShape>(start.entity) {
            let size = if shape.shape == Shape::Plane { shape.size.with_y(0.0) } else { shape.size };
            (around(DVec3::ZERO, size), Sizing::Shape(shape))
        } else if let Some(collider) = self.world.get(start.entity).filter(|it| is_sized(it) && is_unseen()) {
            (around(collider.center, collider.size), Sizing::Collider)
        } else {
            let to_own = start.world.inverse();
            let own = self.outline_of(&[start.entity]).into_iter().map(|point| to_own.transform_point3(point));
            (Bounds::around(own)?, Sizing::Scale)
        };
        (bounds.radius() > 0.0 && bounds.radius().is_finite()).then_some(Block { start, bounds, sizing })
    }

    pub(super) fn begin_pull(&self, face: Face, pressed: DVec2) -> Option<Pull> {
        let block = self.block()?;
        let children = self.world.listed(Some(block.start.entity), |entity| entity == block.start.entity).skip(1);
        let children = children.filter_map(|(child, _)| Start::of(&self.world, child)).collect();
        Some(Pull { face, block, pressed, children })
    }

    pub(super) fn continue_pull(&self, pull: &Pull, snapping: Snapping, pixel: DVec2) -> Option<Outcome> {
        let Pull { face, block: Block { start, bounds, sizing }, pressed, children } = pull;
        let (axis, middle) = (start.world.matrix3.col(face.axis), pull.block.middle_of(*face));
        let (outwards, sight) = (axis.try_normalize()? * face.sign(), self.ray(*pressed).direction);
        let old = (bounds.max - bounds.min)[face.axis] * axis.length();
        let marker = snapping.vertex.then(|| self.vertex_to_meet(pixel)).flatten();
        let far = |pixel| along_line(self.ray(pixel), middle, outwards, sight);
        let new = match marker {
            Some(vertex) => (old + (vertex - middle).dot(outwards)).max(THINNEST),
            None if snapping.grid => {
                stepped(old + far(pixel)? - far(*pressed)?, snapping.distance).max(snapping.distance)
            }
            None => stepped(old + far(pixel)? - far(*pressed)?, 0.001).max(THINNEST),
        };

        let growth = DVec3::AXES[face.axis] * (new - old) / axis.length();
        let mut ops = Vec::new();
        match sizing {
            Sizing::Shape(shape) => {
                let shift = outwards * (new - old) / 2.0;
                ops.push(set(
                    start.entity,
                    ComponentId::RenderShape,
                    json!({ "size": to_millionths(shape.size + growth) }),
                ));
                ops.extend(start.changed(Change::shift(shift)));
                ops.extend(children.iter().filter_map(|child| child.changed(Change::shift(-shift))));
            }
            Sizing::Collider => {
                let (size, center) = (bounds.max - bounds.min + growth, bounds.center() + growth * face.sign() / 2.0);
                let mut data = json!({ "size": to_millionths(size), "center": to_millionths(center) });
                if self.world.get::<Collider>(start.entity)?.shape == ColliderShape::Auto {
                    data["shape"] = json!("box");
                }
                ops.push(set(start.entity, ComponentId::Collider, data));
            }
            Sizing::Scale => {
                let DAffine3 { matrix3: DMat3 { x_axis, y_axis, z_axis }, .. } = start.world;
                ops.extend(start.changed(Change {
                    pivot: Some(pull.block.middle_of(Face { is_positive: !face.is_positive, ..*face })),
                    stretch: DVec3::ONE + DVec3::AXES[face.axis] * (new / old - 1.0),
                    axes: DMat3::from_cols(x_axis.normalize(), y_axis.normalize(), z_axis.normalize()),
                    ..Change::NONE
                }));
            }
        }
        let transaction = Transaction::new(self.label("Resize", [start.entity].into_iter()), ops);
        Some(Outcome {
            transaction: ((new - old).abs() > 1e-6).then_some(transaction),
            readout: format!("{} m", brief(new)),
            marker,
        })
    }
}

impl Block {
    /// By its knob, which those at the back have too, or else anywhere on a face that shows.
    pub(super) fn face_at(&self, view: &View, pixel: DVec2) -> Option<Face> {
        let viewpoint = view.viewpoint();
        let knob = |face| Some((viewpoint.project(self.middle_of(face), view.size)?, face));
        let knobs = self.faces().filter_map(knob).filter(|((knob, _), _)| knob.distance(pixel) <= GRAB_DISTANCE);
        knobs.min_by(|left, right| left.0.1.total_cmp(&right.0.1)).map(|(_, face)| face).or_else(|| {
            let ray = view.ray(pixel).into_space(&self.start.world);
            let entry = ray.at(ray.enters(&self.bounds)?);
            self.faces().find(|face| (entry[face.axis] - self.side(*face)).abs() < 1e-5)
        })
    }

    pub(super) fn draw(&self, guides: &mut Guides<'_>, grip: Option<Grip>) {
        for face in self.faces() {
            let (corners, is_held) = (self.corners_of(face), grip == Some(Grip::Face(face)));
            edges(&corners).for_each(|(from, to)| guides.line(from, to, [255, 255, 255, 70]));
            if is_held {
                guides.fill(&corners, translucent(HIGHLIGHT, 70));
            }
        }
        for face in self.faces() {
            if let Some((knob, _)) = guides.viewpoint.project(self.middle_of(face), guides.size) {
                let color = if grip == Some(Grip::Face(face)) { HIGHLIGHT } else { AXIS_COLORS[face.axis] };
                guides.sketch.disc(knob, 5.5, color);
                guides.sketch.outline(&circle(knob, 5.5), 1.5, [255; 4]);
            }
        }
    }

    /// A box that is flat along an axis has none there, unless it has a size of its own to give.
    fn faces(&self) -> impl Iterator<Item = Face> {
        let is_plane = matches!(self.sizing, Sizing::Shape(shape) if shape.shape == Shape::Plane);
        let can_grow = move |axis: usize| match self.sizing {
            Sizing::Scale => self.bounds.max[axis] > self.bounds.min[axis],
            _ => !(is_plane && axis == 1),
        };
        (0..3)
            .filter(move |&axis| can_grow(axis))
            .flat_map(|axis| [true, false].map(|is_positive| Face { axis, is_positive }))
    }

    fn side(&self, face: Face) -> f64 {
        (if face.is_positive { self.bounds.max } else { self.bounds.min })[face.axis]
    }

    fn middle_of(&self, face: Face) -> DVec3 {
        let [one, _, other, _] = self.corners_of(face);
        one.midpoint(other)
    }

    fn corners_of(&self, face: Face) -> [DVec3; 4] {
        let Bounds { min, max } = self.bounds;
        let [u, v] = [1, 2].map(|step| (face.axis + step) % 3);
        [(min, min), (max, min), (max, max), (min, max)].map(|(first, second)| {
            let mut corner = DVec3::splat(self.side(face));
            (corner[u], corner[v]) = (first[u], second[v]);
            self.start.world.transform_point3(corner)
        })
    }
}

impl Face {
    fn sign(self) -> f64 {
        if self.is_positive { 1.0 } else { -1.0 }
    }
}

//! Another place, as it is seen through a portal's opening.

use std::sync::Arc;

use glam::{DAffine3, DVec2, DVec3, DVec4};

use crate::{Bounds, Drawable, EntityId, Environment, Loaded, Viewpoint};

#[derive(Clone)]
pub struct Vista {
    /// The opening is a rectangle of `size` round this one's origin, in its XY plane.
    pub opening: DAffine3,
    pub size: DVec2,
    /// From either side, the opening looks along -Z of this.
    pub arrival: DAffine3,
    /// `None` is the scene that the opening is in.
    pub scenery: Option<(Arc<Scenery>, Loaded)>,
}

/// What a scene that is not running looks like.
pub struct Scenery {
    pub drawables: Vec<(EntityId, Drawable)>,
    pub environment: Environment,
}

impl Vista {
    /// In the order of a triangle strip.
    pub fn corners(&self) -> [DVec3; 4] {
        let corner =
            |signs: [f64; 2]| self.opening.transform_point3((self.size / 2.0 * DVec2::from(signs)).extend(0.0));
        [[-1.0, -1.0], [1.0, -1.0], [-1.0, 1.0], [1.0, 1.0]].map(corner)
    }

    pub fn bounds(&self) -> Bounds {
        let corners = self.corners();
        let extreme = |pick: fn(DVec3, DVec3) -> DVec3| corners.into_iter().fold(corners[0], pick);
        Bounds { min: extreme(DVec3::min), max: extreme(DVec3::max) }
    }

    /// Where someone who looks through it seems to stand, and the plane before which they must see nothing there.
    /// `None` if the opening or the arrival is flattened.
    pub fn beyond(&self, viewpoint: Viewpoint) -> Option<(Viewpoint, DVec4)> {
        let (mut opening, arrival) = (unscaled(&self.opening)?, unscaled(&self.arrival)?);
        if opening.z_axis.dot(viewpoint.position() - opening.translation) < 0.0 {
            opening *= DAffine3::from_rotation_y(std::f64::consts::PI);
        }
        let world = arrival * opening.inverse() * viewpoint.world;
        Some((Viewpoint { world, ..viewpoint }, (-arrival.z_axis).extend(arrival.z_axis.dot(arrival.translation))))
    }
}

impl std::fmt::Debug for Vista {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_struct("Vista").field("opening", &self.opening).finish_non_exhaustive()
    }
}

fn unscaled(pose: &DAffine3) -> Option<DAffine3> {
    let back = pose.z_axis.try_normalize()?;
    let right = pose.y_axis.cross(back).try_normalize()?;
    Some(DAffine3::from_cols(right, back.cross(right), back, pose.translation))
}

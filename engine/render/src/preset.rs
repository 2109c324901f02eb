//! What each quality spends.

use weft_format::schema::Quality;

use crate::Gpu;

#[derive(Clone, Copy)]
pub(crate) struct Preset {
    /// With 1, edges are smoothed by FXAA in place of multisampling.
    pub(crate) samples: u32,
    /// Pixels along a side of each shadow map.
    pub(crate) shadow_side: u32,
    pub(crate) cascades: usize,
    pub(crate) spot_shadows: usize,
    /// How many pixels along a side share a value of ambient occlusion. `None` leaves it out.
    pub(crate) occlusion_step: Option<u32>,
    pub(crate) has_bloom: bool,
    /// How many pixels a level of detail may stray from its mesh.
    pub(crate) tolerance: f64,
}

impl Preset {
    const LOW: Self = Self {
        samples: 1,
        shadow_side: 1024,
        cascades: 2,
        spot_shadows: 1,
        occlusion_step: None,
        has_bloom: false,
        tolerance: 2.0,
    };
    const MEDIUM: Self = Self {
        samples: 1,
        shadow_side: 1536,
        cascades: 3,
        spot_shadows: 4,
        occlusion_step: Some(2),
        has_bloom: true,
        tolerance: 1.0,
    };
    pub(crate) const HIGH: Self = Self {
        samples: 4,
        shadow_side: 2048,
        cascades: 4,
        spot_shadows: 8,
        occlusion_step: Some(1),
        has_bloom: true,
        tolerance: 0.5,
    };

    pub(crate) fn of(quality: Quality, gpu: &Gpu) -> Self {
        match quality {
            Quality::Low => Self::LOW,
            Quality::Medium => Self::MEDIUM,
            Quality::Auto if gpu.is_software() => Self::MEDIUM,
            Quality::High | Quality::Auto => Self::HIGH,
        }
    }
}

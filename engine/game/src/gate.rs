//! The part of a window that a game is seen in, when it keeps a shape of its own.

use std::sync::Arc;

use glam::{UVec2, Vec2, Vec4};
use weft_format::{Hud, Panel, Rect, Viewpoint};

#[derive(Clone, Copy)]
pub struct Gate {
    window: Vec2,
    area: Rect,
}

impl Gate {
    /// In pixels. With no aspect it is the whole window.
    pub fn new(window: [u32; 2], aspect: Option<f32>) -> Self {
        let window = UVec2::from(window).max(UVec2::ONE).as_vec2();
        let fitted = |aspect: f32| window.min(Vec2::new(window.y * aspect, window.x / aspect)).round().max(Vec2::ONE);
        let size = aspect.map_or(window, fitted);
        Self { window, area: Rect::at(((window - size) / 2.0).floor(), size) }
    }

    pub fn size(self) -> [u32; 2] {
        self.area.size().as_uvec2().into()
    }

    /// A pixel of the window, as one of the gate.
    pub fn inside(self, [x, y]: [f64; 2]) -> [f64; 2] {
        [x - f64::from(self.area.min.x), y - f64::from(self.area.min.y)]
    }

    /// The view of the whole window, in which the gate shows what the camera would.
    pub fn widened(self, camera: Viewpoint) -> Viewpoint {
        camera.widened(f64::from(self.window.y / self.area.size().y))
    }

    /// Moves the game's UI into the gate, and blacks out the rest.
    pub fn framed(self, hud: Option<Arc<Hud>>) -> Option<Arc<Hud>> {
        let Self { window, area } = self;
        if area.size() == window {
            return hud;
        }
        let own = hud.iter().flat_map(|hud| &hud.panels).map(|panel| panel.inside(area));
        let bars = Panel::outline(area.grown(Vec2::splat(window.max_element())), window.max_element(), Vec4::W);
        Some(Arc::new(Hud { size: window, panels: own.chain([bars]).collect() }))
    }
}

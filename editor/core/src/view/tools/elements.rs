//! Game UI in the viewport: showing it in the game's frame, and moving and resizing its elements.

use std::sync::Arc;

use glam::{DVec2, Vec2, Vec4};
use serde_json::{Map, json};
use weft_format::{
    EntityId, Hud, Panel, Rect,
    schema::{ComponentId, UiLayout},
};
use weft_ui::{Interface, Showing, Window, anchor_point, canvas_of, is_element};

use super::{Outcome, Snapping, set, stepped};
use crate::{
    transaction::Transaction,
    view::{Level, View},
};

/// In CSS pixels.
const HANDLE: f32 = 8.0;
/// The toolbars lie over the viewport's top.
const MARGIN: Vec2 = Vec2::new(16.0, 48.0);
/// In a canvas's pixels.
const GRID: f64 = 8.0;
const SELECTED: Vec4 = Vec4::new(1.0, 0.34, 0.025, 1.0);

/// The UI as it is being designed.
#[derive(Default)]
pub(in crate::view) struct Design {
    interface: Interface,
    /// In CSS pixels. `None` while no UI shows.
    frame: Option<Rect>,
    /// What was last drawn, and what that was made from.
    drawn: Option<(Option<Arc<Hud>>, Marks, Arc<Hud>)>,
}

/// The size of the picture, the frame, and the selected elements with the active one last.
type Marks = (Vec2, Rect, Vec<Rect>);

/// An element that is being dragged.
pub(in crate::view) struct Shift {
    entity: EntityId,
    layout: UiLayout,
    /// For each axis, -1 or 1 for the side that is held, or else 0.
    sides: DVec2,
    pressed: DVec2,
    /// In its canvas's pixels.
    size: DVec2,
    /// How many of those a CSS pixel is.
    scale: f64,
}

impl View {
    /// The selected element's canvas, and the others too if the person has asked for them or looks through a camera.
    pub(in crate::view) fn designed_hud(&mut self, pixels: Vec2) -> Option<Arc<Hud>> {
        let shows_all = self.appearance.ui || self.scene_viewpoint().is_some();
        let showing = match self.selection.active().filter(|&active| self.is_ui(active)) {
            Some(element) => Some(Showing::Revealing(element, shows_all)),
            None => shows_all.then_some(Showing::AsPlayed),
        };
        let showing = showing.filter(|_| self.world.with_component(ComponentId::UiCanvas).len() > 0);
        self.tools.design.frame = showing.map(|_| self.design_frame());
        let (frame, scale) = (self.tools.design.frame?, pixels / self.size.as_vec2());
        let window = Window::of_size(Vec2::new(self.appearance.aspect.ratio() as f32, 1.0));
        self.tools.design.interface.follow(&self.world, &self.loaded, window, showing?);
        self.tools
            .design
            .interface
            .problems
            .take()
            .into_iter()
            .for_each(|problem| self.notice(Level::Warning, problem));

        let in_pixels = |area: Rect| area.map(|corner| (corner * scale).round());
        let selected =
            self.selection.iter().filter(|&it| Some(it) != self.selection.active()).chain(self.selection.active());
        let marks = (
            pixels,
            in_pixels(frame),
            Vec::from_iter(selected.take(256).filter_map(|it| self.element_area(it)).map(in_pixels)),
        );
        let (has_handles, design) = (self.shiftable().is_some(), &mut self.tools.design);
        let hud = design.interface.hud(marks.1.size());
        design.drawn.take_if(|(own, marked, _)| {
            *marked != marks || own.as_ref().map(Arc::as_ptr) != hud.as_ref().map(Arc::as_ptr)
        });
        let compose = || {
            let panels = framed(hud.as_deref(), &marks, scale.y, has_handles);
            (hud, marks, Arc::new(Hud { size: pixels, panels }))
        };
        Some(design.drawn.get_or_insert_with(compose).2.clone())
    }

    /// Whether it is a canvas, or an element of one.
    pub(in crate::view) fn is_ui(&self, entity: EntityId) -> bool {
        is_element(&self.world, entity) && canvas_of(&self.world, entity).is_some()
    }

    pub(in crate::view) fn element_at(&self, pixel: DVec2) -> Option<EntityId> {
        let frame = self.tools.design.frame.filter(|_| !self.is_playing())?;
        let found = self.tools.design.interface.element_at((pixel.as_vec2() - frame.min) / frame.size());
        found.filter(|&element| self.world.tree().contains(element) && self.is_selectable(element))
    }

    pub(super) fn begin_shift(&self, pressed: DVec2) -> Option<Shift> {
        let entity = self.shiftable()?;
        let (area, point) = (self.element_area(entity)?, pressed.as_vec2());
        let reach = Vec2::splat(HANDLE * 0.75);
        let side = |axis: usize| {
            let inwards = reach[axis].min(area.size()[axis] / 4.0);
            f64::from(point[axis] > area.max[axis] - inwards) - f64::from(point[axis] < area.min[axis] + inwards)
        };
        let (part, canvas) =
            self.tools.design.interface.area_of(entity).filter(|_| area.grown(reach).contains(point))?;
        Some(Shift {
            entity,
            layout: self.world.get(entity).unwrap_or_default(),
            sides: DVec2::new(side(0), side(1)),
            pressed,
            size: (part.size() * canvas).as_dvec2(),
            scale: (canvas.y / self.tools.design.frame?.size().y).into(),
        })
    }

    pub(super) fn continue_shift(&self, shift: &Shift, snapping: Snapping, pixel: DVec2) -> Outcome {
        let &Shift { entity, layout, sides, pressed, size, scale } = shift;
        let (moved, point) = ((pixel - pressed) * scale, anchor_point(layout.anchor));
        let step = if snapping.grid { GRID } else { 1.0 };
        let (mut data, mut shown) =
            (Map::new(), if sides == DVec2::ZERO { [layout.x, layout.y] } else { size.round().into() });
        for (axis, (place, offset, extent)) in
            [("x", layout.x, "width"), ("y", layout.y, "height")].into_iter().enumerate()
        {
            let (side, pinned) = (sides[axis], point.map(|point| point[axis]));
            let offset = match pinned {
                // Stretched, its offset is a margin.
                Some(None) if side != 0.0 => stepped(offset - side * moved[axis], step),
                Some(None) => continue,
                _ if sides == DVec2::ZERO => {
                    shown[axis] = stepped(offset + moved[axis], step);
                    shown[axis]
                }
                _ if side == 0.0 => continue,
                _ => {
                    shown[axis] = stepped(size[axis] + side * moved[axis], step).max(step);
                    data.extend([(extent.to_owned(), json!(shown[axis])), (format!("{extent}Unit"), json!("pixels"))]);
                    let Some(Some(pin)) = pinned else { continue };
                    // The opposite side stays where it is.
                    stepped(offset + (shown[axis] - size[axis]) * (f64::from(pin) - f64::from(side < 0.0)), 0.5)
                }
            };
            data.insert(place.to_owned(), json!(offset));
        }
        let (verb, between) = if sides == DVec2::ZERO { ("Move", ",") } else { ("Resize", " ×") };
        let is_drag = pixel.distance(pressed) > 3.0 && !data.is_empty();
        let transaction =
            Transaction::new(self.label(verb, [entity].into_iter()), [set(entity, ComponentId::UiLayout, data.into())]);
        Outcome {
            transaction: is_drag.then_some(transaction),
            readout: format!("{}{between} {} px", shown[0], shown[1]),
            marker: None,
        }
    }

    fn shiftable(&self) -> Option<EntityId> {
        let active = self.selection.active().filter(|_| self.can_edit() && !self.is_playing());
        active.filter(|&it| self.is_ui(it) && self.is_selectable(it) && !self.world.has(it, ComponentId::UiCanvas))
    }

    /// In CSS pixels.
    fn element_area(&self, element: EntityId) -> Option<Rect> {
        let (frame, (part, _)) = (self.tools.design.frame?, self.tools.design.interface.area_of(element)?);
        Some(part.map(|corner| frame.min + corner * frame.size()))
    }

    fn design_frame(&self) -> Rect {
        let (size, shape) = (self.size.as_vec2(), Vec2::new(self.appearance.aspect.ratio() as f32, 1.0));
        let fitted = shape * ((size - 2.0 * MARGIN).max(size / 2.0) / shape).min_element();
        Rect::around(size / 2.0, if self.scene_viewpoint().is_some() { self.gate().as_vec2() } else { fitted })
    }
}

/// The UI in its frame, under the marks of the selection. `scale` is how many pixels make a CSS pixel.
fn framed(hud: Option<&Hud>, (_, frame, selected): &Marks, scale: f32, has_handles: bool) -> Vec<Panel> {
    let mut panels = Vec::from_iter(hud.iter().flat_map(|hud| &hud.panels).map(|panel| panel.inside(*frame)));
    let line = scale.round().max(1.0);
    panels.push(Panel::outline(frame.grown(Vec2::splat(line)), line, Vec4::ONE.with_w(0.55)));
    panels.extend(selected.iter().map(|area| Panel::outline(area.grown(Vec2::splat(line)), line, SELECTED)));
    if let Some(area) = selected.last().filter(|_| has_handles) {
        for handle in (0..9).filter(|&handle| handle != 4) {
            let center = (area.min + area.size() * Vec2::new((handle % 3) as f32, (handle / 3) as f32) / 2.0).round();
            let knob = Panel::outline(Rect::around(center, Vec2::splat(HANDLE * line)), line, SELECTED);
            panels.push(Panel { color: Vec4::ONE, ..knob.rounded(2.0 * line) });
        }
    }
    panels
}

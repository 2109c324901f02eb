//! What a view asks a renderer to draw.

use std::{collections::BTreeMap, mem::take};

use glam::DVec2;
use weft_format::{Drawable, EntityId, Environment, Loaded, Overlay, OverlayVertex, Shading, Viewpoint};

use super::{
    View,
    guides::Guides,
    icons::{Emphasis, Icon},
    pointer::{Gesture, Hover},
    sketch::Sketch,
};

/// The most pixels along either side of a frame.
const LARGEST_FRAME: f64 = 4096.0;
/// How many selected lights and cameras show their guides.
const MOST_GUIDES: usize = 16;

/// What a renderer needs for the next frame.
pub struct Picture {
    /// The entities that differ from the last picture. `None` is one that is gone.
    pub changes: Vec<(EntityId, Option<Drawable>)>,
    pub setting: Setting,
    pub loaded: Loaded,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Setting {
    pub viewpoint: Viewpoint,
    pub size: [u32; 2],
    /// The scene's, at this person's quality.
    pub environment: Environment,
    pub overlay: Overlay,
    pub shading: Shading,
    pub traced: bool,
}

impl View {
    /// `None` if the last picture still holds, so an idle viewport draws nothing.
    pub fn picture(&mut self) -> Option<Picture> {
        let pixels = self.size * self.scale?;
        let pixels = (pixels * (LARGEST_FRAME / pixels.max_element()).min(1.0)).round().max(DVec2::ONE);
        self.settle_hover();
        let changes = self.take_changes();
        self.forget_wires(&changes);
        let mut environment = self.world.environment();
        environment.finish.quality = self.appearance.quality.unwrap_or(environment.finish.quality);
        let setting = Setting {
            viewpoint: self.viewpoint(),
            size: pixels.as_uvec2().into(),
            environment,
            overlay: self.overlay(pixels.y / self.size.y),
            shading: self.appearance.shading,
            traced: self.appearance.traced,
        };
        (self.drawn.as_ref() != Some(&setting) || !changes.is_empty()).then(|| {
            self.drawn = Some(setting.clone());
            Picture { changes, setting, loaded: self.loaded.clone() }
        })
    }

    /// The whole scene, for a path tracer.
    pub fn drawables(&self) -> Vec<(EntityId, Drawable)> {
        self.world.drawables()
    }

    fn take_changes(&mut self) -> Vec<(EntityId, Option<Drawable>)> {
        let changes = self.world.take_changed();
        if self.redrawn.is_empty() {
            return changes;
        }
        let mut changes = BTreeMap::from_iter(changes);
        for entity in take(&mut self.redrawn) {
            changes.entry(entity).or_insert_with(|| self.world.drawable(entity));
        }
        changes.into_iter().collect()
    }

    /// Through a camera of the game it has nothing but the colliders, if those were asked for.
    fn overlay(&mut self, scale: f64) -> Overlay {
        let is_through_game = self.game_viewpoint().is_some();
        let roots = self.selection.roots(self.world.tree());
        let outlined = self.with_descendants(roots.into_iter().filter(|_| !is_through_game));
        let mut sketch = Sketch::new(self.size, scale);
        self.draw_wires(&mut Guides { sketch: &mut sketch, viewpoint: self.viewpoint(), size: self.size }, &outlined);
        if is_through_game {
            return Overlay { grid: false, triangles: sketch.into_triangles(), ..Overlay::default() };
        }

        let hovered = match self.hover {
            Hover::Entity(entity) if self.world.tree().contains(entity) => Some(entity),
            _ => None,
        };
        let clickable = hovered.map(|it| self.click_target(it)).filter(|&it| !self.selection.contains(it));
        Overlay {
            grid: self.appearance.grid,
            outlined,
            hovered: self.with_descendants(clickable),
            triangles: self.triangles(hovered, sketch),
        }
    }

    /// The scene's root is left out, as an outline round everything says nothing.
    fn with_descendants(&self, roots: impl IntoIterator<Item = EntityId>) -> Vec<EntityId> {
        let roots = roots.into_iter().filter(|&root| root != EntityId::WORLD);
        roots.flat_map(|root| self.world.tree().walk(Some(root))).map(|(entity, _)| entity).collect()
    }

    fn triangles(&self, hovered: Option<EntityId>, mut sketch: Sketch) -> Vec<OverlayVertex> {
        let mut guides = Guides { sketch: &mut sketch, viewpoint: self.camera.viewpoint(), size: self.size };
        let selected = self.world.lights_and_cameras().into_iter().filter(|&it| self.selection.contains(it));
        for entity in selected.take(MOST_GUIDES) {
            if let Some(components) = self.world.components(entity) {
                guides.draw(&components, &self.world.matrix(Some(entity)));
            }
        }

        // The gizmo's arrows come out from under the icon of what they move, and pass over all others.
        let (active, others): (Vec<Icon>, _) =
            self.icons().into_iter().rev().partition(|icon| Some(icon.entity) == self.selection.active());
        let emphasis = |icon: &Icon| match icon.entity {
            entity if self.selection.contains(entity) => Emphasis::Selected,
            entity if hovered == Some(entity) => Emphasis::Hovered,
            _ => Emphasis::None,
        };
        others.iter().for_each(|icon| icon.draw(&mut sketch, emphasis(icon)));
        if let Some(gizmo) = self.gizmo() {
            let highlighted = match (&self.gesture, self.hover) {
                (Some(Gesture::Move(drag)), _) => Some(drag.handle),
                (_, Hover::Handle(handle)) => Some(handle),
                _ => None,
            };
            gizmo.draw(&mut sketch, highlighted);
        }
        active.iter().for_each(|icon| icon.draw(&mut sketch, emphasis(icon)));
        sketch.into_triangles()
    }
}

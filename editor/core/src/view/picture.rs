//! What a view asks a renderer to draw.

use std::{collections::BTreeMap, mem::take};

use glam::DVec2;
use weft_format::{
    Drawable, Effects, EntityId, Environment, Loaded, Overlay, OverlayVertex, Shading, Viewpoint, schema::ComponentId,
};

use super::{
    View,
    guides::Guides,
    icons::{Emphasis, Icon, SELECTED},
    pointer::{Gesture, Hover},
    sketch::{Sketch, rectangle, translucent},
};

/// The most pixels along either side of a frame.
const LARGEST_FRAME: f64 = 4096.0;
/// How many selected lights and cameras show their guides.
const MOST_GUIDES: usize = 16;
const MOST_OUTLINED_CELLS: usize = 1024;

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
    pub effects: Effects,
    pub shading: Shading,
    pub traced: bool,
}

impl View {
    /// `None` if the last picture still holds, so an idle viewport draws nothing.
    pub fn picture(&mut self) -> Option<Picture> {
        let pixels = self.size * self.scale?;
        let pixels = (pixels * (LARGEST_FRAME / pixels.max_element()).min(1.0)).round().max(DVec2::ONE);
        self.settle_hover();
        self.uncover_ghost();
        self.preview_animation();
        let mut changes = self.take_changes();
        self.forget_wires(&changes);
        let effects = self.effects(pixels.as_vec2(), &changes);
        changes.extend(self.ghost_changes());
        let mut environment = self.world.environment();
        environment.finish.quality = self.appearance.quality.unwrap_or(environment.finish.quality);
        // An orthographic view stands far back, and would see nothing but fog.
        environment.fog.take_if(|_| self.viewpoint() == self.camera.viewpoint() && self.camera.is_orthographic());
        let setting = Setting {
            viewpoint: self.viewpoint(),
            size: pixels.as_uvec2().into(),
            environment,
            overlay: self.overlay(pixels.y / self.size.y),
            effects,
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
        let all = self.world.drawables().into_iter();
        all.filter_map(|(entity, drawable)| Some((entity, self.veiled(entity, Some(drawable))?))).collect()
    }

    fn take_changes(&mut self) -> Vec<(EntityId, Option<Drawable>)> {
        let mut changes = self.world.take_changed();
        if !self.redrawn.is_empty() {
            let mut all = BTreeMap::from_iter(changes);
            for entity in take(&mut self.redrawn) {
                all.entry(entity).or_insert_with(|| self.world.drawable(entity));
            }
            changes = all.into_iter().collect();
        }
        changes.into_iter().map(|(entity, drawable)| (entity, self.veiled(entity, drawable))).collect()
    }

    /// Through a camera of the game it has nothing but the colliders and the routes, if those were asked for.
    fn overlay(&mut self, scale: f64) -> Overlay {
        let is_through_game = self.game_viewpoint().is_some();
        let roots = self.selection.roots(self.world.tree());
        let outlined = self.with_descendants(roots.into_iter().filter(|_| !is_through_game));
        let mut sketch = Sketch::new(self.size, scale);
        let mut guides = Guides { sketch: &mut sketch, viewpoint: self.viewpoint(), size: self.size };
        self.draw_wires(&mut guides, &outlined);
        self.draw_routes(&mut guides);
        if is_through_game {
            return Overlay { grid: false, triangles: sketch.into_triangles(), ..Overlay::default() };
        }

        let hovered = match self.hover {
            Hover::Entity(entity) if self.world.tree().contains(entity) && self.tools.carried.is_none() => Some(entity),
            _ => None,
        };
        let clickable = hovered.filter(|&entity| !self.selection.contains(entity));
        Overlay {
            grid: self.appearance.grid,
            outlined,
            hovered: self.with_descendants(clickable).into_iter().chain(self.ghost_parts()).collect(),
            shared: self.shared_selections(),
            triangles: self.triangles(hovered, sketch),
        }
    }

    /// The scene's root is left out, as an outline round everything says nothing. So are the cells of a tile layer
    /// that is being painted, or that has too many to go through for each frame.
    pub(super) fn with_descendants(&self, roots: impl IntoIterator<Item = EntityId>) -> Vec<EntityId> {
        let has_few_cells =
            |layer| self.world.components(layer).is_some_and(|it| it.cells.len() <= MOST_OUTLINED_CELLS);
        let is_entered = |entity| {
            !self.world.is_cell_holder(entity)
                || (!self.is_painting() && self.world.tree().parent(entity).is_some_and(has_few_cells))
        };
        let roots = roots.into_iter().filter(|&root| root != EntityId::WORLD);
        roots.flat_map(|root| self.world.tree().walk_where(Some(root), is_entered)).map(|(entity, _)| entity).collect()
    }

    fn triangles(&self, hovered: Option<EntityId>, mut sketch: Sketch) -> Vec<OverlayVertex> {
        if self.appearance.grid {
            self.draw_wall_grid(&mut sketch);
        }
        self.draw_gate(&mut sketch);
        let mut guides = Guides { sketch: &mut sketch, viewpoint: self.viewpoint(), size: self.size };
        let is_guided = |&entity: &EntityId| self.selection.contains(entity) && Some(entity) != self.travel.through;
        let watchers = self.world.with_component(ComponentId::Perception);
        for entity in self.with_icons().chain(watchers).filter(is_guided).take(MOST_GUIDES) {
            if let Some(components) = self.world.components(entity) {
                guides.draw(&components, &self.world.matrix(Some(entity)), self.appearance.aspect.ratio());
            }
        }
        self.draw_teammates(&mut guides);

        // The gizmo's arrows come out from under the icon of what they move, and pass over all others.
        let (active, others): (Vec<Icon>, _) =
            self.icons().into_iter().rev().partition(|icon| Some(icon.entity) == self.selection.active());
        let emphasis = |icon: &Icon| match icon.entity {
            entity if self.selection.contains(entity) => Emphasis::Selected,
            entity if hovered == Some(entity) => Emphasis::Hovered,
            _ => Emphasis::None,
        };
        others.iter().for_each(|icon| icon.draw(guides.sketch, emphasis(icon)));
        self.draw_tools(&mut guides);
        active.iter().for_each(|icon| icon.draw(&mut sketch, emphasis(icon)));
        if let Some(Gesture::Marquee { from, to }) = self.gesture {
            sketch.fill(&rectangle(from, to), translucent(SELECTED, 36));
            sketch.outline(&rectangle(from, to), 1.0, SELECTED);
        }
        sketch.into_triangles()
    }
}

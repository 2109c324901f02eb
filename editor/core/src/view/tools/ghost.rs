//! What is about to be placed or painted, shown where it would go. It is drawn, and is no part of any world.

use std::mem::replace;

use glam::{DAffine3, DQuat, DVec3};
use weft_format::{AssetKind, Bounds, Drawable, EntityId, LayerId, Revision, schema::MeshAsset};
use weft_runtime::World;

use super::{HIGHLIGHT, Placeable};
use crate::{
    Location, Result,
    view::{View, guides::Guides},
};

/// Its parts have the ids that they would in an instance of this id.
const INSTANCE: EntityId = EntityId(*b"\xce\x12ghost\0");
/// In CSS pixels.
const MARKER_RADIUS: f64 = 26.0;

#[derive(Default)]
pub(super) struct Ghost {
    /// What it is of, as of when.
    subject: Option<(Placeable, Revision)>,
    /// About its own origin.
    parts: Vec<(EntityId, Drawable)>,
    /// What the renderer has.
    drawn: Vec<(EntityId, Drawable)>,
    /// The tile that it stands in for.
    replaced: Option<EntityId>,
}

impl View {
    /// The editor must not be held.
    pub(in crate::view) fn prepare_ghost(&mut self) -> Result<()> {
        let in_hand = || self.tile_in_hand().map(|(prefab, _)| Placeable::Prefab(prefab));
        let subject =
            self.tools.carried.map(|(what, _)| what).or_else(in_hand).map(|it| (it, self.world.authored.revision()));
        if replace(&mut self.tools.ghost.subject, subject) != subject {
            self.tools.ghost.parts = subject.map(|(what, _)| self.parts_of(what)).transpose()?.unwrap_or_default();
            self.shelf.want(self.tools.ghost.parts.iter().flat_map(|(_, part)| part.assets()));
        }
        Ok(())
    }

    /// What it would draw, about its own origin.
    pub(super) fn parts_of(&self, what: Placeable) -> Result<Vec<(EntityId, Drawable)>> {
        let whole = match what {
            Placeable::Prefab(prefab) => return self.prefab_parts(prefab),
            Placeable::Preset(preset) => {
                preset.shape().map(|shape| Drawable { shape: Some(shape), ..Drawable::default() })
            }
            Placeable::Asset(id) => self.world.assets().get(&id).filter(|it| it.kind() == AssetKind::Model).map(|_| {
                Drawable { model: Some(MeshAsset { asset: Some(id), ..MeshAsset::default() }), ..Drawable::default() }
            }),
        };
        Ok(Vec::from_iter(whole.map(|whole| (INSTANCE, whole))))
    }

    fn prefab_parts(&self, prefab: LayerId) -> Result<Vec<(EntityId, Drawable)>> {
        let (mut editor, mut world) = (self.project.editor()?, World::default());
        if editor.catalog(self.location.workspace)?.prefab(prefab) == Some(prefab) {
            world.load(editor.stage(Location { scene: prefab, ..self.location })?.scene().snapshot())?;
        }
        let to_origin = DAffine3::from_translation(-world.matrix(Some(EntityId::WORLD)).translation);
        let part = |(entity, part): (EntityId, Drawable)| {
            (entity.inside(INSTANCE), Drawable { world: to_origin * part.world, pose: None, light: None, ..part })
        };
        Ok(world.drawables().into_iter().map(part).collect())
    }

    /// What the renderer must be told for the ghost to be where it now belongs.
    pub(in crate::view) fn ghost_changes(&mut self) -> Vec<(EntityId, Option<Drawable>)> {
        let placed = self.ghost_matrix().into_iter().flat_map(|matrix| {
            self.tools
                .ghost
                .parts
                .iter()
                .map(move |(id, part)| (*id, Drawable { world: matrix * part.world, ..part.clone() }))
        });
        let wanted: Vec<_> = placed.collect();
        let before = replace(&mut self.tools.ghost.drawn, wanted.clone());
        if before == wanted {
            return Vec::new();
        }
        let gone = before.into_iter().map(|(id, _)| (id, None));
        gone.chain(wanted.into_iter().map(|(id, part)| (id, Some(part)))).collect()
    }

    /// Takes the tile under the brush out of the picture, and puts back the last.
    pub(in crate::view) fn uncover_ghost(&mut self) {
        let cell = self.tile_in_hand().and_then(|(_, place)| Some(place?.1)).filter(|_| self.tools.carried.is_none());
        let before = replace(&mut self.tools.ghost.replaced, cell);
        let changed =
            [before, cell].into_iter().flatten().filter(|&it| before != cell && self.world.tree().contains(it));
        self.redrawn.extend(changed.flat_map(|root| self.world.tree().walk(Some(root))).map(|(part, _)| part));
    }

    pub(in crate::view) fn is_under_ghost(&self, entity: EntityId) -> bool {
        self.tools.ghost.replaced.is_some_and(|cell| self.world.tree().lineage(entity).any(|above| above == cell))
    }

    pub(in crate::view) fn ghost_parts(&self) -> impl Iterator<Item = EntityId> {
        self.tools.ghost.drawn.iter().map(|&(id, _)| id)
    }

    /// A ring on the surface where what is carried will land.
    pub(super) fn draw_landing(&self, guides: &mut Guides<'_>) {
        let Some((_, pixel)) = self.tools.carried.filter(|_| self.ghost_matrix().is_some()) else { return };
        let landing = self.spot(Some(pixel)).landing;
        let radius = MARKER_RADIUS * guides.pixel_size_at(landing.point);
        guides.circle(landing.point, landing.normal, radius, HIGHLIGHT);
        guides.line(landing.point, landing.point + landing.normal * radius, HIGHLIGHT);
        guides.mark(landing.point, HIGHLIGHT);
    }

    fn ghost_matrix(&self) -> Option<DAffine3> {
        let Some((what, pixel)) = self.tools.carried else {
            return Some(self.tile_in_hand()?.1?.0);
        };
        let parts = &self.tools.ghost.parts;
        let bounds = parts.iter().filter_map(|(_, part)| part.bounds(&self.loaded)).reduce(Bounds::union);
        let (origin, turn): (DVec3, DQuat) = self.spot(Some(pixel)).rest(what.extent(bounds));
        let is_placed = !parts.is_empty() || !matches!(what, Placeable::Asset(_));
        (is_placed && self.can_edit()).then(|| DAffine3::from_rotation_translation(turn, origin))
    }
}

//! Reading and editing a scene.

use std::{collections::HashMap, path::Path, sync::Arc};

use serde::{Deserialize, Serialize};
use serde_json::Value as Json;
use ts_rs::TS;
use weft_format::{
    Bounds, Drawable, EntityId, EntityReport, Loaded, Revision, Surface,
    schema::{ComponentId, ComponentSchema},
};
use weft_import::{Progress, Sources};
use weft_runtime::World;

use super::Command;
use crate::{
    Project, Result, Target, command,
    transaction::{Applied, Transaction},
};

impl Command for Transaction {
    const NAME: &str = "apply";
    type Output = Applied;

    fn from_json(json: Json) -> Result<Self> {
        Self::from_json(json)
    }

    fn run(self, project: &Arc<Project>, target: &Target) -> Result<Applied> {
        let gather = |file: &Path| Ok(Sources::obtain(file, &Progress::default())?);
        project.transact(target, &self, gather, |editor, at, run| editor.edit(at, self.label(), run))
    }
}

#[derive(Serialize, Deserialize, TS)]
pub struct Schema {}

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct SchemaReport {
    /// Those that an entity can have.
    #[ts(as = "Vec<ComponentSchema>")]
    pub components: Vec<&'static ComponentSchema>,
    #[ts(as = "Vec<ComponentSchema>")]
    pub asset_components: Vec<&'static ComponentSchema>,
}

command!("schema": Schema => SchemaReport, |_, _, _| Ok(SchemaReport {
    components: ComponentId::all().map(ComponentId::schema).collect(),
    asset_components: ComponentId::of_assets().map(ComponentId::schema).collect(),
}));

/// The composed scene, or one subtree, parents first.
#[derive(Default, Serialize, Deserialize, TS)]
pub struct Inspect {
    #[ts(optional = nullable)]
    pub path: Option<String>,
}

#[derive(Debug, Serialize, Deserialize, TS)]
pub struct Inspection {
    pub revision: Revision,
    pub entities: Vec<EntityReport>,
    /// Assets that cannot be had, and why. Such a model is left out of `triangles` and `bounds`.
    pub warnings: Vec<String>,
}

command!("inspect": Inspect => Inspection, |Inspect { path }, project, target| {
    let (world, root) = project.world(target, path.as_deref())?;
    let (loaded, warnings) = project.loaded(&world, root);

    let ids: Vec<EntityId> = world.tree().walk(root).map(|(entity, _)| entity).collect();
    let mut totals: HashMap<EntityId, Measure> = HashMap::new();
    let mut entities = Vec::with_capacity(ids.len());
    // Children first, so that each total is whole before it is added to its parent's.
    for &entity in ids.iter().rev() {
        let (Some(report), Some(drawable)) = (world.report(entity), world.drawable(entity)) else { continue };
        let total = Measure::of(&drawable, &loaded).plus(totals.remove(&entity).unwrap_or_default());
        if let Some(parent) = world.tree().parent(entity) {
            totals.entry(parent).and_modify(|sum| *sum = sum.plus(total)).or_insert(total);
        }
        if world.tile_layer_of(entity).is_some() {
            continue;
        }
        entities.push(EntityReport { triangles: Some(total.triangles), bounds: total.bounds.map(Into::into), ..report });
    }
    entities.reverse();
    Ok(Inspection { revision: world.revision(), entities, warnings })
});

#[derive(Clone, Copy, Default)]
struct Measure {
    triangles: u64,
    bounds: Option<Bounds>,
}

impl Measure {
    fn of(drawable: &Drawable, loaded: &Loaded) -> Self {
        let surfaces = drawable.surfaces(loaded);
        let triangles = surfaces.iter().map(|surface| surface.mesh.triangles().len() as u64).sum();
        Self { triangles, bounds: surfaces.iter().filter_map(Surface::bounds).reduce(Bounds::union) }
    }

    fn plus(self, other: Self) -> Self {
        let bounds = self.bounds.into_iter().chain(other.bounds).reduce(Bounds::union);
        Self { triangles: self.triangles + other.triangles, bounds }
    }
}

impl Project {
    /// A copy of a scene to measure or draw without holding up edits. With a path, it has only that entity, its
    /// descendants, and as much around them as their paths and poses depend on.
    pub fn world(&self, target: &Target, path: Option<&str>) -> Result<(World, Option<EntityId>)> {
        let mut editor = self.editor()?;
        let location = editor.locate(target)?;
        let scene = editor.stage(location)?.scene();
        let root = path.filter(|&path| path != "/").map(|path| scene.tree().find(path)).transpose()?;
        let snapshot = root.map_or_else(|| scene.snapshot(), |root| scene.excerpt(root));
        drop(editor);
        let mut world = World::default();
        world.load(snapshot)?;
        Ok((world, root))
    }

    /// Cooks the assets that `root` and its descendants use. Those that cannot be had become warnings.
    pub fn loaded(&self, world: &World, root: Option<EntityId>) -> (Loaded, Vec<String>) {
        let (mut loaded, mut warnings) = (Loaded::default(), Vec::new());
        for id in world.assets_used(root) {
            match world.assets().get(&id).map(|asset| self.cooked(asset)) {
                Some(Ok(cooked)) => _ = loaded.insert(id, cooked),
                Some(Err(error)) => warnings.push(error.message),
                None => warnings.push(format!("asset {id} is not in this workspace")),
            }
        }
        (loaded, warnings)
    }
}

//! Starting a game from an open project, and giving it the scenes, prefabs and assets that it asks for.
//!
//! Everything here takes the editor's lock, and waits for assets to cook. That way a game gets the same things at the
//! same ticks whenever it is played.

use std::{collections::BTreeMap, mem};

use tokio::sync::broadcast::error::TryRecvError;
use weft_doc::WorkspaceId;
use weft_format::{
    Asset, AssetId, Components, LayerId, Loaded, Snapshot,
    schema::{ComponentId, Material, MeshAsset, Value},
};
use weft_game::{Game, Request};

use super::Project;
use crate::{Editor, Error, Feed, Location, Result};

/// The project's side of one running [`Game`].
pub(crate) struct Playing {
    location: Location,
    templates: Templates,
}

impl Playing {
    /// `snapshot` is the scene at `location`. Whoever follows its feed passes the edits to [`Game::apply`].
    pub(crate) fn start(project: &Project, location: Location, snapshot: Snapshot) -> Result<(Self, Game)> {
        let loaded = project.load_scene_assets(&snapshot, Loaded::default());
        let mut game = Game::new(snapshot, loaded)?;
        let mut playing = Self { location, templates: Templates::default() };
        playing.follow_prefabs(project, &mut game)?;
        Ok((playing, game))
    }

    /// Of the scene that the game is in now.
    pub(crate) fn location(&self) -> Location {
        self.location
    }

    /// Answers the game's requests; call it after each [`Game::advance`] and [`Game::step`]. It is free when there are
    /// none. If the game has moved to another scene, this returns the patches of that one.
    pub(crate) fn answer(&mut self, project: &Project, game: &mut Game) -> Option<Feed> {
        let mut feed = None;
        for request in game.take_requests() {
            match request {
                Request::Scene(file) => feed = self.load_scene(project, game, &file).or(feed),
                Request::Preload(id) => project.load_assets(game, [id]),
                Request::Release(id) => release(game, id),
            }
        }
        feed
    }

    /// Brings the game's prefabs up to date. Call it when the project has changed.
    pub(crate) fn follow_prefabs(&mut self, project: &Project, game: &mut Game) -> Result<()> {
        let changed = self.templates.take_changed(&mut *project.editor()?, self.location.workspace)?;
        for (file, snapshot) in changed {
            project.load_assets(game, snapshot.entities.iter().flat_map(|entity| named_assets(&entity.components)));
            game.add_template(&file, snapshot);
        }
        Ok(())
    }

    fn load_scene(&mut self, project: &Project, game: &mut Game, file: &str) -> Option<Feed> {
        match project.follow_scene(self.location.workspace, file) {
            Ok((location, snapshot, feed)) => {
                game.set_loaded(project.load_scene_assets(&snapshot, game.simulation().loaded().clone()));
                game.load_scene(Ok(snapshot)).then(|| {
                    self.location = location;
                    feed
                })
            }
            Err(error) => {
                game.load_scene(Err(error.message));
                None
            }
        }
    }
}

impl Project {
    /// Gives a game the present version of these assets, and of the images that they use.
    pub(crate) fn load_assets(&self, game: &mut Game, wanted: impl IntoIterator<Item = AssetId>) {
        let loaded = self.load_into(game.simulation().loaded().clone(), game.world().assets(), wanted);
        game.set_loaded(loaded);
    }

    /// The scene that a script names, and its patches from here on.
    pub(super) fn follow_scene(&self, workspace: WorkspaceId, file: &str) -> Result<(Location, Snapshot, Feed)> {
        let mut editor = self.editor()?;
        let location = Location { workspace, scene: editor.find_scene(workspace, file)? };
        if editor.catalog(workspace)?.is_prefab(location.scene) {
            return Err(Error::refused(format!("{file} is a prefab, which can be spawned and not loaded")));
        }
        let (snapshot, feed) = editor.follow(location)?;
        Ok((location, snapshot, feed))
    }

    fn load_scene_assets(&self, snapshot: &Snapshot, loaded: Loaded) -> Loaded {
        let wanted = snapshot.entities.iter().flat_map(|entity| named_assets(&entity.components));
        self.load_into(loaded, &snapshot.assets.iter().cloned().collect(), wanted)
    }

    /// An asset that cannot be cooked, or whose originals have not arrived, is left out. It shows as a stand-in.
    fn load_into(
        &self,
        mut loaded: Loaded,
        assets: &BTreeMap<AssetId, Asset>,
        wanted: impl IntoIterator<Item = AssetId>,
    ) -> Loaded {
        let mut wanted: BTreeMap<_, _> = wanted.into_iter().filter_map(|id| assets.get_key_value(&id)).collect();
        let maps: Vec<_> = wanted.values().flat_map(|asset| asset.get::<Material>().maps()).collect();
        wanted.extend(maps.into_iter().filter_map(|(_, image)| assets.get_key_value(&image?)));
        for (&id, asset) in wanted {
            if let Some(Ok(cooked)) = self.library.load(asset) {
                loaded.insert(id, cooked);
            }
        }
        loaded
    }
}

fn named_assets(components: &Components) -> impl Iterator<Item = AssetId> {
    components.explicit_values().filter_map(|(_, value)| if let Value::Asset(id) = value { *id } else { None })
}

/// Only a model is let go of, and only while no entity has it.
fn release(game: &mut Game, id: AssetId) {
    let (world, mut loaded) = (game.world(), game.simulation().loaded().clone());
    let has_it = |entity| world.get::<MeshAsset>(entity).is_some_and(|model| model.asset == Some(id));
    let is_used = world.with_component(ComponentId::MeshAsset).any(has_it);
    if !is_used && loaded.model(id).is_some() {
        loaded.retain(|other| other != id);
        game.set_loaded(loaded);
    }
}

/// The prefabs that a game has been given to spawn, each with its file and its patches since.
#[derive(Default)]
pub(super) struct Templates(BTreeMap<LayerId, (String, Feed)>);

impl Templates {
    /// Each prefab that is new, renamed or edited, by its file.
    pub(super) fn take_changed(
        &mut self,
        editor: &mut Editor,
        workspace: WorkspaceId,
    ) -> Result<Vec<(String, Snapshot)>> {
        let prefabs = editor.prefabs(workspace)?;
        let (mut before, mut changed) = (mem::take(&mut self.0), Vec::new());
        for prefab in prefabs {
            let mut known = before.remove(&prefab.id).filter(|(file, _)| *file == prefab.file);
            known.take_if(|(_, feed)| has_edited_entities(feed));
            if known.is_none() {
                let (Snapshot { entities, .. }, feed) = editor.follow(Location { workspace, scene: prefab.id })?;
                changed.push((prefab.file.clone(), Snapshot { entities, ..Snapshot::default() }));
                known = Some((prefab.file, feed));
            }
            self.0.extend(known.map(|known| (prefab.id, known)));
        }
        Ok(changed)
    }
}

fn has_edited_entities(feed: &mut Feed) -> bool {
    loop {
        match feed.try_recv() {
            Ok(patch) if patch.edits.iter().all(|edit| edit.entity().is_none()) => {}
            Err(TryRecvError::Empty) => return false,
            Ok(_) | Err(_) => return true,
        }
    }
}

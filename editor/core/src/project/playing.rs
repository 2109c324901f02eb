//! Starting a game from an open project, and giving it the scenes, prefabs and assets that it asks for.
//!
//! Everything here takes the editor's lock, and waits for assets to cook. That way a game gets the same things at the
//! same ticks whenever it is played.

use std::{collections::BTreeMap, mem};

use tokio::sync::broadcast::error::TryRecvError;
use weft_doc::WorkspaceId;
use weft_format::{Asset, AssetId, Cooked, LayerId, Snapshot};
use weft_game::{Game, Supply, named_assets};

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
        let mut game = Game::supplied(snapshot, project)?;
        game.name_scene(location.scene);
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
        let find_scene = |file: &str| {
            let found = project.follow_scene(self.location.workspace, file).map_err(|error| error.message);
            found.map(|(location, snapshot, feed)| (snapshot, (location, feed)))
        };
        let (location, feed) = game.answer(project, find_scene)?;
        self.location = location;
        game.name_scene(location.scene);
        Some(feed)
    }

    /// For a game that has been restored, and so has its prefabs.
    pub(crate) fn resume(workspace: WorkspaceId, game: &Game) -> Self {
        Self { location: Location { workspace, scene: game.scene() }, templates: Templates::default() }
    }

    /// Follows a game that has gone back in time to another scene. Returns whether it has.
    pub(crate) fn realign(&mut self, game: &Game) -> bool {
        mem::replace(&mut self.location.scene, game.scene()) != game.scene()
    }

    /// Brings the game's prefabs up to date. Call it when the project has changed.
    pub(crate) fn follow_prefabs(&mut self, project: &Project, game: &mut Game) -> Result<()> {
        let changed = self.templates.take_changed(&mut *project.editor()?, self.location.workspace)?;
        for (file, snapshot) in changed {
            game.load_assets(snapshot.entities.iter().flat_map(|entity| named_assets(&entity.components)), project);
            game.add_template(&file, snapshot);
        }
        Ok(())
    }
}

/// An asset that cannot be cooked, or whose originals have not arrived, is left out.
impl Supply for Project {
    fn cooked(&self, _: AssetId, asset: &Asset, _: Option<&Cooked>) -> Option<Cooked> {
        self.library.load(asset)?.ok()
    }
}

impl Project {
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

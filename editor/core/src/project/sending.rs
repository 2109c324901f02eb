//! What goes to one live player.

use std::{sync::Arc, time::Duration};

use parking_lot::Mutex;
use tokio::{sync::broadcast, task::block_in_place, time::Instant};
use weft_format::{
    Asset, Edit, Patch, Snapshot,
    live::{Following, ToPlayer},
};
use weft_game::Probe;
use weft_link::{FrameWriter, LinkError};
use weft_stage::Catalog;

use super::{Project, Question, playing::Templates};
use crate::{Error, Feed, Location, Result, Target, editor::Frozen};

/// An edit to a prefab reaches what a player spawns this much later.
const TEMPLATE_DELAY: Duration = Duration::from_millis(100);

/// A scene of a workspace, as it is or as it was.
pub(super) struct Followed {
    location: Location,
    /// With a feed that stays open and silent.
    frozen: Option<(Frozen, broadcast::Sender<Arc<Patch>>)>,
}

pub(super) struct Sending<'a> {
    project: &'a Project,
    pub(super) writer: FrameWriter,
    followed: Arc<Mutex<Followed>>,
    templates: Templates,
    /// When to look for edited prefabs. That takes the editor's lock, and so is kept out of each patch's way.
    pub(super) templates_due: Option<Instant>,
}

impl Followed {
    pub(super) fn find(project: &Project, Following { workspace, scene, version, .. }: Following) -> Result<Self> {
        let mut editor = project.editor()?;
        let Some(version) = version else {
            return Ok(Self { location: editor.locate(&Target { workspace, scene })?, frozen: None });
        };
        let workspace = editor.locate_workspace(&Target { workspace, scene: None })?;
        let frozen = editor.freeze(workspace, &version)?;
        let location = Location { workspace, scene: frozen.find_scene(scene.as_deref())? };
        Ok(Self { location, frozen: Some((frozen, broadcast::Sender::new(1))) })
    }

    pub(super) fn asset(&self, project: &Project, digest: blake3::Hash) -> Result<Option<Asset>> {
        self.with_catalog(project, |catalog| {
            catalog.each_asset().find(|(_, it)| it.digest() == digest).map(|(_, it)| it.clone())
        })
    }

    fn with_catalog<T>(&self, project: &Project, read: impl FnOnce(&Catalog) -> T) -> Result<T> {
        Ok(match &self.frozen {
            Some((frozen, _)) => read(frozen.catalog()),
            None => read(project.editor()?.catalog(self.location.workspace)?),
        })
    }

    fn glance_at(&mut self, project: &Project, file: &str) -> Result<Snapshot> {
        match &mut self.frozen {
            Some((frozen, _)) => Ok(frozen.snapshot(frozen.find_scene(Some(file))?)),
            None => project.follow_scene(self.location.workspace, file).map(|(_, snapshot, _)| snapshot),
        }
    }

    /// Moves first to the scene in a file, if one is given.
    fn follow(&mut self, project: &Project, file: Option<&str>) -> Result<(Snapshot, Feed)> {
        match (&mut self.frozen, file) {
            (Some((frozen, silence)), _) => {
                self.location.scene = file.map_or(Ok(self.location.scene), |_| frozen.find_scene(file))?;
                Ok((frozen.snapshot(self.location.scene), silence.subscribe()))
            }
            (None, Some(file)) => {
                let (location, snapshot, feed) = project.follow_scene(self.location.workspace, file)?;
                self.location = location;
                Ok((snapshot, feed))
            }
            (None, None) => project.editor()?.follow(self.location),
        }
    }
}

impl<'a> Sending<'a> {
    pub(super) fn new(project: &'a Project, writer: FrameWriter, followed: Arc<Mutex<Followed>>) -> Self {
        Self { project, writer, followed, templates: Templates::default(), templates_due: None }
    }

    pub(super) fn location(&self) -> Location {
        self.followed.lock().location
    }

    pub(super) fn is_frozen(&self) -> bool {
        self.followed.lock().frozen.is_some()
    }

    pub(super) async fn snapshot(&mut self) -> Result<Feed, LinkError> {
        let follow = || -> Result<_> {
            let mut followed = self.followed.lock();
            Ok((
                followed.with_catalog(self.project, |it| it.project_name().to_owned())?,
                followed.follow(self.project, None)?,
            ))
        };
        let (title, (snapshot, feed)) = block_in_place(follow).map_err(lost)?;
        self.templates().await?;
        self.writer.send(&ToPlayer::Snapshot { title, scene: self.location().scene, snapshot }).await?;
        Ok(feed)
    }

    pub(super) async fn patch(&mut self, patch: Arc<Patch>) -> Result<(), LinkError> {
        // A script may spawn a prefab that came in the same change.
        if patch.edits.iter().any(|edit| matches!(edit, Edit::Script { .. })) {
            self.templates().await?;
        } else {
            self.templates_due.get_or_insert_with(|| Instant::now() + TEMPLATE_DELAY);
        }
        self.writer.send(&ToPlayer::Patch(patch)).await
    }

    pub(super) async fn templates(&mut self) -> Result<(), LinkError> {
        self.templates_due = None;
        let take = || match &mut *self.followed.lock() {
            Followed { frozen: Some((frozen, _)), .. } => Ok(frozen.prefabs()),
            Followed { location, .. } => self.templates.take_changed(&mut *self.project.editor()?, location.workspace),
        };
        for (file, snapshot) in block_in_place(take).map_err(lost)? {
            self.writer.send(&ToPlayer::Template { file, snapshot }).await?;
        }
        Ok(())
    }

    pub(super) async fn question(&mut self, number: u64, question: Question) -> Result<(), LinkError> {
        if self.templates_due.is_some() {
            self.templates().await?;
        }
        let probe = match question {
            Question::Probe(probe) => probe,
            Question::Switch { .. } => Probe::Status.to_parcel(Vec::new()),
        };
        self.writer.send(&ToPlayer::Probe { number, probe }).await
    }

    /// Moves the player to another scene, and returns the patches of that one. `None` if there is no such scene.
    pub(super) async fn scene(&mut self, file: &str) -> Result<Option<Feed>, LinkError> {
        let followed = block_in_place(|| self.followed.lock().follow(self.project, Some(file)));
        let (answer, feed) = match followed {
            Ok((snapshot, feed)) => (Ok((self.location().scene, snapshot)), Some(feed)),
            Err(error) => (Err(error.message), None),
        };
        self.writer.send(&ToPlayer::Scene(answer)).await?;
        Ok(feed)
    }

    /// A player hears of a scene that is missing when someone steps into the portal.
    pub(super) async fn destination(&mut self, name: Arc<str>) -> Result<(), LinkError> {
        match block_in_place(|| self.followed.lock().glance_at(self.project, name.trim())) {
            Ok(snapshot) => self.writer.send(&ToPlayer::Destination(name, snapshot)).await,
            Err(_) => Ok(()),
        }
    }

    /// Moves the player to the same scene elsewhere. The inner error is for a place that does not have it.
    pub(super) async fn switch(&mut self, workspace: &str, version: Option<String>) -> Result<Result<Feed>, LinkError> {
        let scene = Some(self.location().scene.to_string());
        let following =
            Following { workspace: Some(workspace.to_owned()), scene, version: version.clone(), headless: false };
        let followed = match block_in_place(|| Followed::find(self.project, following)) {
            Ok(followed) => followed,
            Err(error) => return Ok(Err(error)),
        };
        let workspace = followed.location.workspace.to_string();
        let listed = block_in_place(|| self.project.editor().map(|editor| editor.workspaces())).map_err(lost)?;
        let name =
            version.clone().or(listed.into_iter().find(|it| it.id == workspace).map(|it| it.name)).unwrap_or_default();
        (*self.followed.lock(), self.templates) = (followed, Templates::default());
        self.writer.send(&ToPlayer::Moved { workspace, version, name }).await?;
        self.snapshot().await.map(Ok)
    }

    /// To the next that is not archived and has the scene. A player at a version stays there.
    pub(super) async fn next_workspace(&mut self) -> Result<Option<Feed>, LinkError> {
        let mut listed = block_in_place(|| self.project.editor().map(|editor| editor.workspaces())).map_err(lost)?;
        let (own, is_frozen) = (self.location().workspace.to_string(), self.is_frozen());
        let position = listed.iter().position(|it| it.id == own).unwrap_or_default();
        listed.rotate_left(position);
        for next in listed.iter().skip(1).filter(|it| !it.archived && !is_frozen) {
            if let Ok(feed) = self.switch(&next.id, None).await? {
                return Ok(Some(feed));
            }
        }
        Ok(None)
    }
}

fn lost(error: Error) -> LinkError {
    LinkError::Lost(error.message)
}

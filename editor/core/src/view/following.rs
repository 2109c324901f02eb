//! Keeping a view's world current, in whichever workspace and scene it is in, and through whatever it looks.
//!
//! A preview, a lens or a timeline's playhead is a detour: edits that take the world somewhere that the project is not, and others that
//! bring it back before the next patch.

use std::mem::take;

use tokio::sync::broadcast::error::TryRecvError;
use weft_format::{Edit, EntityId, Nudge, Patch, Previewing, Snapshot};

use super::{View, ViewInput};
use crate::{
    Editor, Feed, Lens, Location, Project, Result,
    editor::Detour,
    transaction::{Drafting, Transaction},
};

/// Where a new view is, and what it shows. The scene that was kept comes with no feed.
pub(super) fn start(project: &Project) -> Result<(Location, Snapshot, Option<Feed>)> {
    if let Some((location, snapshot)) = project.take_kept_scene() {
        return Ok((location, snapshot, None));
    }
    project.finish_opening();
    let mut editor = project.editor()?;
    let location = editor.starting_location()?;
    editor.follow(location).map(|(snapshot, feed)| (location, snapshot, Some(feed)))
}

impl View {
    /// The scene that was kept is only for looking at. Anything else waits for the project to open.
    pub(super) fn prepare_for(&mut self, input: &ViewInput) -> Result<()> {
        if self.feed.is_some() || input.only_looks() {
            return Ok(());
        }
        self.project.finish_opening();
        self.follow_editor()
    }

    /// It does not wait for a long edit, so the camera can move meanwhile.
    pub(super) fn catch_up(&mut self) -> Result<()> {
        if self.project.is_busy() { Ok(()) } else { self.follow_editor() }
    }

    /// The editor is held throughout, so a detour starts from exactly the revision that the world has reached.
    fn follow_editor(&mut self) -> Result<()> {
        let project = self.project.clone();
        let mut editor = project.editor()?;
        let destination = self.destination(&mut editor)?;
        self.is_writable = editor.check_writable(destination.workspace).is_ok();
        // A lens may show other workspaces, whose changes are not in this one's feed.
        let history = self.lens.as_ref().map(|_| editor.change_count());
        let lens_is_stale = std::mem::replace(&mut self.lens_history, history) != history;
        let detour_is_stale = take(&mut self.detour_is_stale);
        let is_behind = self.feed.as_ref().is_none_or(|feed| !feed.is_empty());
        if detour_is_stale || lens_is_stale || is_behind || destination != self.shown {
            let way_back = take(&mut self.way_back);
            self.walk(&way_back)?;
            self.take_patches(&mut editor)?;
            self.go_to(&mut editor, destination)?;
            self.take_detour(&mut editor)?;
            // What is selected may be absent from the past, and is still wanted on the way back.
            if self.lens.is_none() {
                self.selection.retain(|entity| self.world.tree().contains(entity));
            }
        }
        drop(editor);
        self.update_game(detour_is_stale)?;

        let arrived: Vec<EntityId> = self.arriving.drain(..).filter(|&it| self.world.tree().contains(it)).collect();
        if !arrived.is_empty() {
            arrived.iter().for_each(|&entity| self.outliner.reveal(&self.world, entity));
            self.admit_to_isolation(&arrived);
            self.selection.replace(arrived);
        }
        Ok(())
    }

    pub(super) fn set_preview(&mut self, preview: Option<Transaction>) {
        self.detour_is_stale |= preview != self.preview;
        self.preview = preview;
    }

    pub(super) fn set_lens(&mut self, lens: Option<Lens>) {
        self.detour_is_stale |= lens != self.lens;
        self.lens = lens;
        self.gesture.take_if(|gesture| gesture.edits());
        self.set_preview(None);
    }

    /// A gesture ends in the workspace where it began, so a switch from elsewhere waits for it. So it does for a game
    /// that has unkept edits. Any other game stops.
    fn destination(&mut self, editor: &mut Editor) -> Result<Location> {
        if self.preview.is_some() || self.gesture.as_ref().is_some_and(|gesture| gesture.edits()) {
            return Ok(self.shown);
        }
        let workspace = editor.current();
        if workspace != self.location.workspace {
            self.set_lens(None);
        }
        let catalog = editor.catalog(workspace)?;
        if self.lens.is_none() && !catalog.has(self.wanted_scene) {
            self.wanted_scene = catalog.main_scene();
        }
        let is_prefab = catalog.is_prefab(self.wanted_scene);
        let target = editor.edit_target(Location { workspace, scene: self.wanted_scene })?;
        let destination =
            Location { workspace, scene: target.inner.filter(|_| is_prefab).unwrap_or(self.wanted_scene) };
        if destination != self.shown && self.stop_unless_edited().is_err() {
            return Ok(self.shown);
        }
        self.target = target;
        Ok(destination)
    }

    fn go_to(&mut self, editor: &mut Editor, destination: Location) -> Result<()> {
        let origin = std::mem::replace(&mut self.shown, destination);
        let left = std::mem::replace(&mut self.location, Location { scene: self.target.scene, ..destination }).scene;
        if origin.scene != destination.scene {
            self.reload(editor)?;
            if left != self.location.scene {
                let place = (self.camera, take(&mut self.selection));
                self.visited.insert(left, place);
                match self.visited.remove(&self.location.scene) {
                    Some(place) => (self.camera, self.selection) = place,
                    None => self.frame_scene(),
                }
                self.travel = Default::default();
                self.recall_veils()?;
                self.keep_up();
            }
        } else if origin.workspace != destination.workspace {
            let (patch, feed) = editor.cross(origin, destination.workspace)?;
            self.feed = Some(feed);
            self.note_patch(&patch);
            self.world.authored.patch(&patch)?;
        }
        Ok(())
    }

    fn take_detour(&mut self, editor: &mut Editor) -> Result<()> {
        let (mut detour, mut nudges) = (Detour::default(), Vec::new());
        if let Some(lens) = &self.lens {
            detour = editor.look(self.shown, lens).inspect_err(|_| self.lens = None)?;
        } else if !self.is_playing() {
            // A preview that no longer fits, say of something that a teammate has deleted, is refused when applied.
            if let Some(preview) = &self.preview {
                let keyed = self.keyed(preview);
                let run = |drafting: &mut Drafting<'_>| {
                    drafting.enter(self.target);
                    drafting.run(keyed.as_ref().unwrap_or(preview))
                };
                detour = editor.rehearse(self.shown, run).map(|draft| draft.detour).unwrap_or_default();
            }
            let (scene, mut theirs) = (editor.stage(self.shown)?.scene(), Previewing::default());
            nudges.extend(detour.there.iter().filter_map(|edit| Nudge::of(edit, scene)));
            detour.there.splice(0..0, theirs.follow(self.presence.drags.at(self.shown), scene));
            detour.back.extend(theirs.follow([], scene));
        }
        self.tell_drag(nudges);
        self.way_back = detour.back;
        self.walk(&detour.there)?;
        let Detour { there, back } = self.timeline_detour();
        self.way_back.splice(0..0, back);
        self.walk(&there)
    }

    fn take_patches(&mut self, editor: &mut Editor) -> Result<()> {
        loop {
            match self.feed.as_mut().map(Feed::try_recv) {
                Some(Ok(patch)) if self.world.authored.patch(&patch).is_ok() => self.note_patch(&patch),
                Some(Err(TryRecvError::Empty)) => return Ok(()),
                None if self.world.authored.share_with(editor.stage(self.shown)?.scene()) => {
                    self.feed = Some(editor.feed(self.shown)?);
                }
                _ => self.reload(editor)?,
            }
        }
    }

    fn reload(&mut self, editor: &mut Editor) -> Result<()> {
        let (snapshot, feed) = editor.follow(self.shown)?;
        self.feed = Some(feed);
        self.outliner.invalidate();
        self.adjusting.forget_variety();
        self.shelf.start(&snapshot);
        Ok(self.world.authored.load(snapshot)?)
    }

    fn walk(&mut self, edits: &[Edit]) -> Result<()> {
        self.note_edits(edits);
        Ok(edits.iter().try_for_each(|edit| self.world.authored.apply(edit))?)
    }

    fn note_patch(&mut self, patch: &Patch) {
        self.note_edits(&patch.edits);
        if patch.edits.iter().any(|edit| matches!(edit, Edit::Asset { .. })) {
            self.shelf.list_again();
        }
    }

    fn note_edits(&mut self, edits: &[Edit]) {
        self.shelf.note(edits);
        let moves_rows = |edit: &Edit| match edit {
            Edit::Rename { .. } | Edit::Component { .. } => self.outliner.is_searching(),
            _ => matches!(edit, Edit::Spawn(_) | Edit::Remove { .. } | Edit::Move { .. }),
        };
        if edits.iter().any(moves_rows) {
            self.outliner.invalidate();
        }
        if !edits.is_empty() {
            self.adjusting.forget_variety();
        }
    }
}

//! Edits while a game runs: this person's, which stay unkept, and everyone else's.

use weft_format::{Edit, EntityId};
use weft_stage::{EntityField, Layer};

use super::View;
use crate::{
    Error, ErrorCode, Result,
    editor::Scratch,
    transaction::{Applied, Drafting, Transaction},
};

impl View {
    /// The layer that an edit goes to.
    pub(in crate::view) fn edit_layer(&self) -> Layer {
        self.world.session.as_ref().map_or(self.target, |session| session.layer(self.target))
    }

    /// Whether the running game made it.
    pub(in crate::view) fn is_spawned(&self, entity: EntityId) -> bool {
        self.world.scratch().is_some_and(|scratch| !scratch.stage().scene().tree().contains(entity))
    }

    /// As `Component.field`, or `Component`.
    pub(in crate::view) fn unkept_fields(&self, entity: EntityId) -> Vec<String> {
        let fields = self.world.scratch().into_iter().flat_map(|scratch| scratch.unkept_fields(entity));
        let is_value = |field: &EntityField| {
            matches!(field, EntityField::Component(_) | EntityField::Field(_) | EntityField::Property(_))
        };
        fields.filter(is_value).map(|field| field.to_string()).collect()
    }

    /// Gives the game what the project has gained, and the preview. The editor must not be held.
    pub(in crate::view) fn update_game(&mut self, has_new_preview: bool) -> Result<()> {
        let Some(session) = &mut self.world.session else { return Ok(()) };
        session.scratch.hear(&mut *self.project.editor()?)?;
        let edits = if self.play.is_holding {
            session.scratch.take_own()
        } else {
            session.follow_prefabs(&self.project, self.world.authored.revision())?;
            session.scratch.take_all()
        };
        if has_new_preview || !edits.is_empty() {
            self.give(&edits);
        }
        if let Some(session) = &mut self.world.session {
            session.show_drags(Some(&self.presence.drags).filter(|_| !self.play.is_holding));
            session.stock(&self.project);
        }
        self.look_at_game();
        Ok(())
    }

    pub(in crate::view) fn edit_game(
        &mut self,
        label: String,
        edit: impl FnOnce(&mut Drafting<'_>) -> Result<()>,
    ) -> Result<()> {
        let has_spawned = self.selection.iter().any(|entity| self.is_spawned(entity));
        let Some(session) = &mut self.world.session else { return Ok(()) };
        let draft = session.rehearse(self.target, edit).map_err(|error| match error.code {
            ErrorCode::NotFound if has_spawned => {
                Error::refused("What the game has spawned cannot be edited. Edit its template.")
            }
            _ => error,
        })?;
        let mut editor = self.project.editor()?;
        let edits = session.scratch.edit(&mut editor, label, &draft)?;
        let revision = editor.revision(self.location.workspace);
        drop(editor);
        self.give(&edits);
        self.applied(Applied { revision, warnings: draft.warnings, added: draft.added });
        Ok(())
    }

    pub(in crate::view) fn insist(&mut self, transaction: &Transaction) {
        if let Some(session) = &mut self.world.session {
            session.insist(transaction);
        }
    }

    pub(in crate::view) fn undo_in_game(&mut self, step: fn(&mut Scratch) -> Result<Vec<Edit>>) -> Result<()> {
        self.gesture.take_if(|gesture| gesture.edits());
        self.set_preview(None);
        let edits = self.world.session.as_mut().map(|session| step(&mut session.scratch)).transpose()?;
        self.give(&edits.unwrap_or_default());
        Ok(())
    }

    pub(in crate::view) fn keep(&mut self) -> Result<()> {
        let session = self.world.session.as_mut().ok_or_else(|| Error::refused("No game is running."))?;
        let edits = session.scratch.keep(&mut *self.project.editor()?)?;
        self.give(&edits);
        Ok(())
    }

    /// The edits go beneath the preview.
    fn give(&mut self, edits: &[Edit]) {
        let Some(session) = &mut self.world.session else { return };
        session.apply(edits);
        if let Some(preview) = &self.preview {
            session.preview(self.target, preview);
        }
        if !edits.is_empty() {
            self.drawn = None;
        }
        if edits.iter().any(|edit| matches!(edit, Edit::Asset { .. })) {
            self.shelf.list_again();
        }
    }
}

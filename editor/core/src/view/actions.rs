//! Making edits, and the commands that act on the selection.

use weft_doc::WorkspaceId;
use weft_format::EntityId;

use super::{Level, View, outliner::in_tree_order};
use crate::{
    Editor, Error, Result, Undone,
    transaction::{Applied, Delete, Drafting, Op, PrefabOp, Transaction},
};

impl View {
    pub(super) fn undo(&mut self, step: fn(&mut Editor, WorkspaceId) -> Result<Undone>) -> Result<()> {
        self.gesture.take_if(|gesture| gesture.edits());
        self.set_preview(None);
        self.project.store_manuscripts()?;
        let Undone { label, kept, .. } = step(&mut *self.project.editor()?, self.location.workspace)?;
        if kept > 0 {
            self.notice(
                Level::Info,
                format!("Part of \"{label}\" was left as it is, because someone has changed it since."),
            );
        }
        Ok(())
    }

    /// Ops that name no layer go to this person's edit target.
    pub(super) fn apply(&mut self, transaction: &Transaction) -> Result<()> {
        self.set_preview(None);
        // A field shows what was typed until it hears back, even if that turns out to change nothing.
        self.told.clear();
        if transaction.ops.iter().any(|step| matches!(step.op, Op::AssetOp(_))) {
            self.shelf.list_again();
        }
        let keyed = self.keyed(transaction);
        self.edit(transaction.label(), |drafting| drafting.run(keyed.as_ref().unwrap_or(transaction)))?;
        self.insist(transaction);
        Ok(())
    }

    pub(super) fn edit(&mut self, label: String, edit: impl FnOnce(&mut Drafting<'_>) -> Result<()>) -> Result<()> {
        if self.is_playing() {
            return self.edit_game(label, edit);
        }
        let applied = self.project.editor()?.edit(self.shown, label, |drafting| {
            drafting.enter(self.target);
            edit(drafting)
        })?;
        self.applied(applied);
        Ok(())
    }

    pub(super) fn make_prefab(&mut self, name: String) -> Result<()> {
        let entities = self.selected_ids();
        if entities.is_empty() {
            return Err(Error::refused("Select what the prefab is to be made of."));
        }
        let label = format!("Make prefab {name}");
        self.apply(&Transaction::new(
            label,
            [PrefabOp { entities: Some(entities), name: Some(name), ..PrefabOp::default() }],
        ))
    }

    pub(super) fn delete(&mut self, verb: &str) -> Result<()> {
        let label = self.label(verb, self.selection.roots(self.world.tree()).into_iter());
        self.apply(&Transaction::new(label, self.selected_ids().into_iter().map(|entity| Delete { entity })))
    }

    pub(super) fn copy(&mut self) -> Result<()> {
        self.project.copy(self.shown, &self.selected_ids()).map(drop)
    }

    pub(super) fn paste(&mut self) -> Result<()> {
        self.set_preview(None);
        self.project.clone().with_clipboard(|clipboard| self.edit(clipboard.label(), |it| clipboard.paste(it)))
    }

    /// The topmost of the selection, in the outliner's order.
    fn selected_ids(&self) -> Vec<String> {
        let tree = self.world.tree();
        in_tree_order(tree, self.selection.roots(tree)).iter().map(EntityId::to_string).collect()
    }

    /// Such as "Move Crate", or "Move 3 entities".
    pub(super) fn label(&self, verb: &str, mut entities: impl ExactSizeIterator<Item = EntityId>) -> String {
        match (entities.len(), entities.next().and_then(|entity| self.world.tree().name(entity))) {
            (1, Some(name)) => format!("{verb} {name}"),
            (count, _) => format!("{verb} {count} entities"),
        }
    }

    pub(super) fn applied(&mut self, applied: Applied) {
        for warning in applied.warnings {
            self.notice(Level::Warning, warning);
        }
        if !applied.added.is_empty() {
            self.arriving = applied.added;
        }
    }

    pub(super) fn refused(&mut self, error: &Error) {
        self.notice(Level::Error, error.without_op_path().to_owned());
    }
}

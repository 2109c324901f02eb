//! What each input does.

use glam::DVec2;

use super::{View, ViewInput};
use crate::{Editor, Error, Result, Target, editor::Scratch, transaction::Transaction};

impl View {
    pub(super) fn act(&mut self, input: ViewInput) -> Result<()> {
        if self.lens.is_some() && input.edits() {
            return Err(Error::refused("This is not the present scene. Go back to it to edit."));
        }
        if self.leaves_scene(&input) {
            self.stop_unless_edited()?;
        }
        match input {
            ViewInput::Resize { width, height, scale } => {
                self.size = DVec2::new(width, height).clamp(DVec2::ONE, DVec2::splat(1e5));
                if self.scale.replace(scale.clamp(0.1, 8.0)).is_none() {
                    self.frame_scene();
                }
            }
            ViewInput::Display(appearance) => self.appearance = appearance,
            ViewInput::Pointer(pointer) => self.pointer(pointer)?,
            ViewInput::Tools { toolbox } => self.tools.settings = toolbox.tamed(),
            ViewInput::Wheel { delta } => self.wheel(delta.clamp(-1000.0, 1000.0)),
            ViewInput::Cancel if self.gesture.is_some() || self.preview.is_some() => {
                self.gesture = None;
                self.set_preview(None);
            }
            ViewInput::Cancel if self.lens.is_some() => self.set_lens(None),
            ViewInput::Cancel if self.presence.followed.is_some() => self.follow(None)?,
            ViewInput::Cancel => self.selection.replace([]),
            ViewInput::Frame => self.frame(),
            ViewInput::Navigate { to } => self.navigate(to)?,
            ViewInput::Veil { veiling } => self.veil(veiling)?,
            ViewInput::SelectAll => self.select_all(),
            ViewInput::Search { text } => self.outliner.search(&text),
            ViewInput::Rehang { target, place } => self.rehang(target, place)?,
            ViewInput::Select { entity, mode } => self.select(entity, mode),
            ViewInput::Step { direction } => self.step(direction),
            ViewInput::Expand { entity, open } => self.outliner.expand(&self.world, entity, open),
            ViewInput::Outline { offset, count } => self.outliner.scroll(offset, count),
            ViewInput::Preview(set) => self.set_preview(Some(Transaction::new("", [set]))),
            ViewInput::PreviewAsset(op) => self.set_preview(Some(Transaction::new("", [op]))),
            ViewInput::Apply { transaction } => self.apply(&transaction)?,
            ViewInput::Adjust { adjustment, preview: true } => self.set_preview(Some(self.transaction_of(adjustment)?)),
            ViewInput::Adjust { adjustment, preview: false } => self.apply(&self.transaction_of(adjustment)?)?,
            ViewInput::CopyComponent { component } => self.copy_component(&component)?,
            ViewInput::Carry { what, at } => self.tools.carried = at.map(|pixel| (what, pixel.into())),
            ViewInput::Place { what, at } => self.place(what, at.map(DVec2::from))?,
            ViewInput::Stamp => self.stamp()?,
            ViewInput::PaintWith { model } => self.paint_with(model)?,
            ViewInput::Arrange { arrangement } => self.arrange(arrangement)?,
            ViewInput::Copy => self.copy()?,
            ViewInput::Cut => self.copy().and_then(|()| self.delete("Cut"))?,
            ViewInput::Paste => self.paste()?,
            ViewInput::MakePrefab { name } => self.make_prefab(name)?,
            ViewInput::EditTarget { layer } => {
                self.project.editor()?.set_edit_target(self.location, &layer.to_string())?;
            }
            ViewInput::Import(files) => self.import(files),
            ViewInput::CancelTask => self.cancel_task(),
            ViewInput::Duplicate => self.duplicate()?,
            ViewInput::Delete => self.delete("Delete")?,
            ViewInput::Undo if self.is_playing() => self.undo_in_game(Scratch::undo)?,
            ViewInput::Redo if self.is_playing() => self.undo_in_game(Scratch::redo)?,
            ViewInput::Undo => self.undo(Editor::undo)?,
            ViewInput::Redo => self.undo(Editor::redo)?,
            ViewInput::SwitchWorkspace { name } => {
                self.project
                    .at(&Target { workspace: Some(name), scene: None }, |editor, at| editor.switch(at.workspace))?;
                self.project.notify();
            }
            ViewInput::OpenScene { scene } => {
                (self.wanted_scene, self.presence.followed) = (scene, None);
                self.project.editor()?.remember_scene(scene)?;
            }
            ViewInput::Look { lens } => self.set_lens(lens),
            ViewInput::Comment { text, at } => self.comment(&text, at)?,
            ViewInput::ShowComment { thread } => self.show_comment(&thread)?,
            ViewInput::Play => self.resume()?,
            ViewInput::Pause => self.pause(),
            ViewInput::Breakpoints { breakpoints } => self.set_breakpoints(breakpoints),
            ViewInput::DebugMode { mode } => self.set_debug_mode(mode)?,
            ViewInput::OpenCapsule { source } => self.open_capsule(&source)?,
            ViewInput::Tick => self.tick()?,
            ViewInput::Stop => self.stop(),
            ViewInput::Keep => self.keep()?,
            ViewInput::Hold { on } => self.play.is_holding = on,
            ViewInput::PlayThrough { camera } => self.play.camera = camera,
            ViewInput::Game { input } => self.game_input(input),
            ViewInput::Scrub(scrubbing) => self.scrub(scrubbing),
            ViewInput::Audition { asset } => self.audition(asset)?,
            ViewInput::SaveScenario { name } => self.save_scenario(name)?,
            ViewInput::OpenScript { script } => self.open_script(script)?,
            ViewInput::CloseScript { script } => self.close_script(script)?,
            ViewInput::ScriptUpdate { script, epoch, update } => self.type_in(script, epoch, &update)?,
            ViewInput::ScriptCaret { script, caret } => self.move_caret(script, caret)?,
            // These are for whoever carries the frames.
            ViewInput::Shown | ViewInput::Underlay(_) => {}
        }
        Ok(())
    }

    fn leaves_scene(&self, input: &ViewInput) -> bool {
        match input {
            ViewInput::OpenScene { scene } => *scene != self.location.scene,
            ViewInput::Look { lens } => lens.is_some(),
            ViewInput::SwitchWorkspace { .. } => true,
            _ => false,
        }
    }
}

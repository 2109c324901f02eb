//! One module's turn: what it may touch, and how to take back what it did.

use std::{mem, sync::Arc};

use mlua::Result;
use weft_format::{
    Edit, EntityId,
    schema::{FieldId, Value},
};
use weft_runtime::LocalPose;

use super::{
    Play, PlayerNumber, Scalar,
    motion::{Running, Track},
    time::Timer,
};
use crate::{aspect::Access, refuse};

#[derive(Default)]
pub(crate) struct Turn {
    pub(crate) access: Access,
    pub(crate) module: Option<Arc<str>>,
    /// Whom the script acts for.
    pub(crate) player: Option<PlayerNumber>,
    /// Work done in Rust that the script's budget has yet to be charged for, in instructions.
    pub(crate) work: u64,
    undo: Vec<Undo>,
    /// How many commands stand if the turn is taken back.
    kept_commands: usize,
    /// The writes that stand, for as long as a debugger may need to show the tick as it began.
    pub(crate) past: Option<Vec<Undo>>,
}

/// What something was before a write.
#[derive(Clone)]
pub(crate) enum Undo {
    Pose(EntityId, LocalPose),
    Field(EntityId, FieldId, Option<Value>),
    State(Option<EntityId>, Arc<str>, Option<Scalar>),
    Saved(Arc<str>, Option<Scalar>),
    Timer(Arc<str>, Option<Timer>),
    Motion(Track, Option<Box<Running>>),
    Spawn(EntityId),
}

impl Turn {
    #[inline]
    pub(super) fn note(&mut self, undo: Undo) {
        self.undo.push(undo);
    }
}

impl Play {
    pub(crate) fn begin_turn(&mut self, module: Arc<str>, access: Access) {
        (self.turn.module, self.turn.access) = (Some(module), access);
        (self.turn.work, self.turn.player) = (0, None);
        self.commit();
    }

    /// What has been done so far stands.
    pub(crate) fn commit(&mut self) {
        self.turn.past.iter_mut().for_each(|past| past.append(&mut self.turn.undo));
        self.turn.undo.clear();
        self.turn.kept_commands = self.commands.len();
    }

    /// Takes back the writes and commands since the last commit.
    pub(crate) fn roll_back(&mut self) {
        self.commands.truncate(self.turn.kept_commands);
        let writes = mem::take(&mut self.turn.undo);
        self.undo(writes);
    }

    /// Has `other`, a copy of this play, take back all that scripts have written in this tick.
    pub(crate) fn undo_tick_in(&self, other: &mut Self) {
        other.undo(self.turn.past.iter().flatten().chain(&self.turn.undo).cloned().collect());
    }

    /// Sets the turn aside, for something that [`Play::resume_turn`] is to take back. That may read everything.
    pub(crate) fn suspend_turn(&mut self) -> Turn {
        let aside = Turn { access: Access::READ_ALL, kept_commands: self.commands.len(), ..Turn::default() };
        mem::replace(&mut self.turn, aside)
    }

    pub(crate) fn resume_turn(&mut self, turn: Turn) {
        self.roll_back();
        self.turn = turn;
    }

    fn undo(&mut self, writes: Vec<Undo>) {
        for undo in writes.into_iter().rev() {
            match undo {
                Undo::Pose(entity, pose) => self.world.set_pose(entity, pose),
                Undo::Field(entity, field, value) => drop(self.world.apply(&Edit::Set { entity, field, value })),
                Undo::Saved(key, value) => drop(self.saved.replace(key, value)),
                Undo::State(owner, key, value) => drop(self.store.replace(owner, key, value)),
                Undo::Timer(key, timer) => drop(self.timers.replace(key, timer)),
                Undo::Motion(track, motion) => drop(self.motions.replace(track, motion.map(|it| *it))),
                Undo::Spawn(root) => drop(self.remove(root)),
            }
        }
    }

    /// For any component but `Transform`, which [`Play::place`] is for.
    pub(crate) fn set_field(&mut self, entity: EntityId, field: FieldId, value: Value) -> Result<()> {
        if let Err(why) = field.kind().check(&value) {
            refuse!("{field}: {why}");
        }
        // Scripts set the same value tick after tick, and each edit of a collider would build it again.
        let components = self.world.components(entity).filter(|components| components.value(field) != value);
        if let Some(before) = components.map(|components| components.explicit(field).cloned()) {
            self.turn.note(Undo::Field(entity, field, before));
            if let Value::Asset(Some(asset)) = value {
                self.host.want(asset, &self.loaded);
            }
            self.world.apply(&Edit::Set { entity, field, value: Some(value) }).map_err(mlua::Error::runtime)?;
        }
        Ok(())
    }
}

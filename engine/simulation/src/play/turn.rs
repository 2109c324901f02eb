//! One module's turn: what it may touch, and how to take back what it did.

use std::{mem, sync::Arc};

use mlua::Result;
use weft_format::{
    Edit, EntityId,
    schema::{FieldId, Value},
};
use weft_runtime::LocalPose;

use super::{
    Play, Scalar,
    motion::{Running, Track},
    time::Timer,
};
use crate::{aspect::Access, refuse};

#[derive(Default)]
pub(crate) struct Turn {
    pub(crate) access: Access,
    /// Work done in Rust that the script's budget has yet to be charged for, in instructions.
    pub(crate) work: u64,
    undo: Vec<Undo>,
    /// How many commands stand if the turn is taken back.
    kept_commands: usize,
}

/// What something was before a write.
pub(super) enum Undo {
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
    pub(crate) fn begin_turn(&mut self, access: Access) {
        self.turn.access = access;
        self.turn.work = 0;
        self.commit();
    }

    /// What has been done so far stands.
    pub(crate) fn commit(&mut self) {
        self.turn.undo.clear();
        self.turn.kept_commands = self.commands.len();
    }

    /// Takes back the writes and commands since the last commit.
    pub(crate) fn roll_back(&mut self) {
        self.commands.truncate(self.turn.kept_commands);
        for undo in mem::take(&mut self.turn.undo).into_iter().rev() {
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

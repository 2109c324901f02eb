//! The first change of every document. It makes all the maps, so no two peers can ever make the same one.

use std::sync::LazyLock;

use automerge::{Automerge, Change, ObjId};

use crate::{ActorId, ChangeHash, register::MAP_COUNT};

/// The hash of the genesis change. It is part of the stored format, and a test holds it.
pub(crate) const HASH: ChangeHash = ChangeHash([
    0xcc, 0x6f, 0x1d, 0xb6, 0xdc, 0xcd, 0x9f, 0x86, 0x4e, 0x5f, 0x99, 0x0d, 0xfa, 0x42, 0x3e, 0xa1, 0xf7, 0xb8, 0x85,
    0x1c, 0xd3, 0x23, 0xfc, 0x58, 0x0a, 0x7d, 0x8a, 0x46, 0xaa, 0x00, 0x61, 0x3d,
]);

/// The counter of the last op in the genesis change.
pub(crate) const LAST_OP: u64 = MAP_COUNT as u64;

/// Kept as bytes, so that no version of Automerge can make it differently. A test says how it was made.
static DOCUMENT: LazyLock<Automerge> = LazyLock::new(|| {
    let mut document = Automerge::new();
    let change = Change::try_from(include_bytes!("genesis.automerge").as_slice()).expect("the genesis is a change");
    document.apply_changes([change]).expect("the genesis depends on nothing");
    document
});

pub(crate) fn actor() -> automerge::ActorId {
    ActorId::GENESIS.0.as_slice().into()
}

pub(crate) fn document() -> Automerge {
    DOCUMENT.clone()
}

pub(crate) fn map_id(map: usize) -> ObjId {
    ObjId::Id(map as u64 + 1, actor(), 0)
}

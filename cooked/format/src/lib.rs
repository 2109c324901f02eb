//! The vocabulary that editor, renderer and players share.
//!
//! The [`schema`] declares each component once. A [`Scene`] is a tree of entities that carry them; a [`Snapshot`]
//! is the whole of one, and a [`Patch`] the difference to the next. An [`Asset`] is [`Cooked`] into a [`Model`], an
//! [`Image`], a [`Sound`], a [`Font`] or a material.
//!
//! This crate depends on no other part of Weft.

mod asset;
mod components;
mod draw;
mod gameplay;
mod ids;
mod image;
pub mod input;
pub mod live;
mod model;
mod package;
mod patch;
mod place;
mod preview;
mod report;
mod scene;
pub mod schema;
mod shapes;
mod sound;
mod suggest;
mod tiles;
mod tree;

pub use asset::{Asset, AssetKind, Cooked, Damaged, FILE_KINDS, Font, Loaded, SourceFile};
pub use components::Components;
pub use draw::*;
pub use gameplay::{GameSettings, Gameplay, ScriptMessage, ScriptMessageKind, ScriptSource};
pub use ids::{AssetId, EntityId, LayerId, Revision, ScriptId};
pub use image::{Depth, Image};
pub use model::*;
pub use package::{Capability, Package};
pub use patch::{Edit, Entity, Patch, PatchError, Snapshot};
pub use place::{Order, Place, Siblings};
pub use preview::{Nudge, Previewing};
pub use report::{BoundsReport, EntityReport, WorldReport};
pub use scene::Scene;
pub use shapes::Primitive;
pub use sound::{Sound, Soundscape, Voice};
pub use suggest::{choose_among, did_you_mean};
pub use tiles::{Cell, Cells, Tile, TilePrefab};
pub use tree::{NoSuchEntity, Tree, is_reserved, prim_name, segment};

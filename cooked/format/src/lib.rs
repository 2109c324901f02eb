//! The vocabulary that editor, renderer and players share.
//!
//! The [`schema`] declares each component once. A [`Scene`] is a tree of entities that carry them; a [`Snapshot`]
//! is the whole of one, and a [`Patch`] the difference to the next. A [`Model`] is a cooked asset.
//!
//! This crate depends on no other part of Weft.

mod components;
mod draw;
mod ids;
pub mod live;
mod model;
mod patch;
mod report;
mod scene;
pub mod schema;
mod shapes;
mod suggest;
mod tree;

pub use components::Components;
pub use draw::{Bounds, Drawable, Models, Overlay, OverlayVertex, Viewpoint};
pub use ids::{AssetId, EntityId, LayerId, Revision};
pub use model::{Alpha, BadModel, Fixture, Image, Material, Mesh, Model, ModelNode, TextureUse, Wrap};
pub use patch::{Asset, Edit, Entity, Patch, PatchError, Snapshot, SourceFile};
pub use report::{BoundsReport, EntityReport, WorldReport};
pub use scene::Scene;
pub use shapes::Primitive;
pub use suggest::did_you_mean;
pub use tree::{NoSuchEntity, Order, Place, Tree, is_reserved, prim_name, segment};

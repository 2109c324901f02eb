//! What a document's registers mean, and the scene that they compose to.
//!
//! A [`Register`] is a key read as part of a project. A [`Stage`] takes in the registers that changed, and gives the
//! edits that bring a cooked scene up to date. It is a pure function of the registers: the order in which they
//! arrive makes no difference, and moving an entity never touches its siblings.
//!
//! Nothing here knows about the network or the GPU.

mod catalog;
mod hierarchy;
mod register;
mod stage;

pub use catalog::{Catalog, file_name};
pub use register::{
    AssetField, EntityField, Register, SceneField, decode_field, decode_place, encode_field, encode_place,
};
pub use stage::{Stage, revision};

#[cfg(test)]
mod tests;

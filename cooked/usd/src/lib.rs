//! Scenes and prefabs as OpenUSD text layers, and those layers read back.
//!
//! Each entity is one prim at its own path, in a standard schema wherever one exists, so that other tools show it.
//! The rest goes in `weft:` attributes. The text is a pure function of the content, and USD composes it to what Weft
//! shows. A [`LayerFile`] is what a text says, however it is spelt, with all that Weft does not understand kept.
//!
//! This crate must not know the network or the GPU.

mod caution;
mod directory;
mod foreign;
mod mapping;
mod model;
mod package;
mod paths;
mod read;
mod stamps;
mod syntax;
mod targets;
#[cfg(test)]
mod tests;
mod write;

pub use caution::caution;
pub use directory::Directory;
pub use foreign::{kept_arcs, kept_selection};
pub use mapping::read_tile;
pub use model::{DerivedModel, derive_material, derive_model, png};
pub use package::package;
pub use paths::{derived_layer, relative};
pub use read::{Fact, LayerFile, Spec, Sublayer};
pub use stamps::stamps;
pub use syntax::{SyntaxError, decode};
pub use write::Writer;

/// The names of what Weft adds to the standard schemas.
mod names {
    /// On an entity's prim: its id.
    pub(crate) const ID: &str = "weft:id";
    /// In place of the id, on a prim that a prefab defines.
    pub(crate) const PART: &str = "weft:part";
    /// See [`crate::stamps()`].
    pub(crate) const STAMP: &str = "weft:stamp";
    /// Components and fields that a prim spells out only for other tools, where a reader could take them for overrides.
    pub(crate) const UNSET: &str = "weft:unset";
    /// In place of a reference that USD could not follow.
    pub(crate) const PREFAB: &str = "weft:prefab";
    pub(crate) const LOADED: &str = "weft:loaded";
    /// On the root prim: the id of the scene or prefab.
    pub(crate) const SCENE: &str = "weft:scene";
    pub(crate) const MAIN: &str = "weft:main";
    /// On the root prim, while any sublayer is muted: all of them, in order.
    pub(crate) const LAYERS: &str = "weft:layers";
    /// The class that holds a prefab's root layer if it has variants, which USD makes stronger only than a reference.
    pub(crate) const BASE: &str = "weft_base";
    /// With a schema's name after it: the class through which a variant gives the prefab's root that schema.
    pub(crate) const SCHEMA: &str = "weft_schema_";
    /// Stands for a prefab's root in targets, because the root's name and place can change.
    pub(crate) const ROOT: &str = "weft_root";
    /// In a target, between the root and the id of an entity that is gone.
    pub(crate) const MISSING: &str = "weft_missing";
    /// In a model's derived layer: the class that shows any one node, and its variant set, which says which.
    pub(crate) const NODE: &str = "Node";
}

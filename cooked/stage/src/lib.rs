//! What a document's registers mean, and the scenes that they compose to.
//!
//! A [`Register`] is a key read as part of a project, and [`Content`] is all that the registers say. A [`Composer`]
//! takes in those that changed, and gives the edits that bring each cooked scene up to date; a [`Stage`] is a look at
//! one. All of it is a pure function of the registers, whatever order they arrive in. Moving an entity never touches
//! its siblings, and editing a prefab touches only its instances.
//!
//! Nothing here knows about the network or the GPU.

mod assets;
mod authored;
mod catalog;
mod composer;
mod composition;
mod content;
mod expansion;
mod hierarchy;
mod name;
mod nesting;
mod opinion;
mod outline;
mod references;
mod register;
mod scripts;
mod settings;
mod stage;
mod tiles;
mod values;

pub use assets::{MAX_FOLDER_DEPTH, folder_name};
pub use authored::Record;
pub use catalog::{Catalog, InnerLayer, file_name, variant_name};
pub use composer::{Composer, revision};
pub use content::{Changes, Content};
pub use name::Name;
pub use nesting::{MAX_NESTED_INSTANCES, MAX_NESTING, Severed};
pub use opinion::{Opinion, Source};
pub use outline::{Node, Outline};
pub use register::{
    AssetField, EntityField, Layer, LayerField, Register, SceneField, ScriptField, Tag, entity_key, entity_of,
};
pub use scripts::{Scripts, store_burst};
pub use settings::{decode_controls, encode_controls};
pub use stage::Stage;
pub use values::{
    Loading, Seat, decode_field, decode_id, decode_key, decode_property, decode_tile, encode_field, encode_id,
    encode_key, encode_property, encode_tile, map_reference, module_field, properties_field,
};

#[cfg(test)]
mod tests;

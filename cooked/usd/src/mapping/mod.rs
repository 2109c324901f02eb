//! Components as USD, and back. Each file here has both ways for one component.

mod assets;
mod body;
mod camera;
mod collider;
mod custom;
mod joint;
mod keys;
mod light;
mod material;
mod properties;
mod reading;
mod shape;
mod sheet;
mod tiles;
mod transform;

use glam::DAffine3;
use weft_format::{
    AssetId, Components,
    schema::{ComponentId, Script},
};

pub use self::tiles::read_tile;
pub(crate) use self::{
    assets::Assets,
    custom::presence,
    keys::attributes as key_attributes,
    reading::{Reading, Rest},
    shape::read_typed_override,
    sheet::{Entry, Item, Sheet, Slot, attribute},
    tiles::{attributes as cell_attributes, write_instancer},
    transform::declare_ops,
};
use crate::{SyntaxError, syntax::Prim};

/// What an entity's USD takes from other entities. Only a scene's root layer knows it.
#[derive(Clone, Copy, Default)]
pub(crate) struct Setting {
    /// The material that a model's node has from an ancestor.
    pub(crate) material: Option<AssetId>,
    /// Where a joint's target is in the world, and the entity.
    pub(crate) poses: Option<[DAffine3; 2]>,
}

/// The USD that shows these components, whichever layers come to hold it.
pub(crate) fn render(components: &Components, setting: Setting, assets: Assets<'_>) -> Sheet {
    let mut sheet = Sheet::default();
    // A prim can be only one thing, so the light of a camera has no schema.
    if let Some(camera) = components.get() {
        camera::write(&mut sheet, &camera);
    } else if !components.has(ComponentId::Light) {
        sheet.section(ComponentId::Transform, Slot::Own).item(Item::Schema("Xform"), &[]);
    }
    transform::write(&mut sheet, &components.transform());
    if let Some(light) = components.get() {
        light::write(&mut sheet, &light, components);
    }
    if let Some(shape) = components.get() {
        shape::write(&mut sheet, &shape);
    }
    let look = assets::write(&mut sheet, components, setting.material, assets);
    if let Some(finish) = components.get() {
        material::write(&mut sheet, &finish, components.get(), look);
    }
    if let Some(body) = components.get() {
        body::write(&mut sheet, &body);
    }
    collider::write(&mut sheet, components);
    if let Some(joint) = components.get() {
        joint::write(&mut sheet, &joint, setting.poses);
    }
    custom::write(&mut sheet, components, assets);
    if let Some(script) = components.get::<Script>() {
        properties::write(&mut sheet, &script.properties, assets);
    }
    sheet
}

/// Takes from a prim all that speaks of components. A standard attribute counts for more than a `weft:` one.
pub(crate) fn read(prim: &mut Prim, reading: &mut Reading) -> Result<(), SyntaxError> {
    custom::read(prim, reading)?;
    transform::read(prim, reading)?;
    camera::read(prim, reading)?;
    light::read(prim, reading)?;
    assets::read(prim);
    material::read(prim, reading)?;
    shape::read(prim, reading)?;
    body::read(prim, reading)?;
    collider::read(prim, reading)?;
    joint::read(prim, reading)?;
    properties::read(prim, reading)?;
    tiles::read(prim, reading)?;
    keys::read(prim, reading)?;
    if matches!(&*prim.schema, "Xform" | "Scope") {
        prim.schema = "".into();
    }
    Ok(())
}

/// Whether a prim of this schema can be an entity.
pub(crate) fn is_understood(schema: &str) -> bool {
    matches!(schema, "" | "Xform" | "Scope" | "Camera" | "SphereLight" | "DistantLight") || shape::of(schema).is_some()
}

/// Whether Weft gives this name to a prim that holds a part of an entity's components.
pub(crate) fn is_helper(name: &str) -> bool {
    [sheet::SHAPE, sheet::MATERIAL, sheet::SHADER, sheet::PHYSICS, sheet::COLLIDER, sheet::JOINT, sheet::TILES]
        .contains(&name)
        || [sheet::MODEL, sheet::LOOK].iter().any(|prefix| name.starts_with(prefix))
}

/// Like [`is_helper`], for the children of an entity's own prim.
pub(crate) fn is_helper_child(name: &str) -> bool {
    name != sheet::SHADER && is_helper(name) && name.rsplit_once('_').is_none_or(|(_, end)| end.len() != 16)
}

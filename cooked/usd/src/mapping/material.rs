//! A `MaterialBinding` as a UsdShade material.

use glam::DVec3;
use weft_format::schema::{ComponentId::MaterialBinding as ID, FieldId, MaterialBinding, RenderShape, Value::Vector};
use weft_stage::encode_field;

use super::{
    Item, Reading, Rest, Sheet, Slot,
    sheet::{MATERIAL, SHADER, SHAPE},
};
use crate::{
    Fact, SyntaxError,
    syntax::{Prim, Value},
};

/// `look` is the path to a material asset's prim, which a shape takes in place of the finish.
pub(super) fn write(sheet: &mut Sheet, finish: &MaterialBinding, shape: Option<RenderShape>, look: Option<Value>) {
    // Bound on the shape and not on the entity, whose children would inherit it.
    if shape.is_some() {
        let mut section = sheet.section(ID, Slot::Shape);
        section.item(Item::Api("MaterialBindingAPI", true), &[]);
        section.set("rel material:binding", look.unwrap_or_else(binding));
    }
    let mut section = sheet.section(ID, Slot::Material);
    section.define("Material", &[]);
    section.set("token outputs:surface.connect", surface());

    let mut section = sheet.section(ID, Slot::Shader);
    section.define("Shader", &[]);
    section.set("uniform token info:id", "UsdPreviewSurface");
    // The tint cannot be recovered from this product, so it has an attribute of its own.
    section.set("color3f inputs:diffuseColor", finish.tint * shape.map_or(DVec3::ONE, |shape| shape.color));
    section.home("color3f inputs:emissiveColor", finish.emissive, &["emissive"]);
    section.home("float inputs:metallic", finish.metallic, &["metallic"]);
    section.home("float inputs:roughness", finish.roughness, &["roughness"]);
    let output = super::attribute("token outputs:surface", false);
    section.item(Item::Property(crate::syntax::Property { value: None, ..output }), &[]);
}

pub(super) fn read(prim: &mut Prim, reading: &mut Reading) -> Result<(), SyntaxError> {
    if let Some(shape) = prim.helper(SHAPE) {
        shape.discard("material:binding", &[binding()]);
        shape.take_binding_api();
    }
    let Some(material) = prim.helper(MATERIAL) else { return Ok(()) };
    material.schema = "".into();
    material.take_metadata("active");
    material.discard("outputs:surface", &[]);
    material.discard("outputs:surface.connect", &[surface()]);

    let Some(shader) = material.helper(SHADER) else { return Ok(()) };
    shader.schema = "".into();
    shader.discard("info:id", &["UsdPreviewSurface".into()]);
    shader.discard("outputs:surface", &[]);
    if let Some(albedo) = shader.take("inputs:diffuseColor") {
        let color = Vector(albedo.vector()?.clamp(DVec3::ZERO, DVec3::ONE).into());
        reading.facts.insert(Fact::Albedo, encode_field(FieldId::SCALE, &color));
    }
    let homes =
        [("inputs:emissiveColor", "emissive"), ("inputs:metallic", "metallic"), ("inputs:roughness", "roughness")];
    homes.into_iter().try_for_each(|(attribute, field)| reading.take(shader, attribute, ID, field))
}

// Relative paths survive renames and moves.
fn binding() -> Value {
    Value::Path(format!("../{MATERIAL}"))
}

fn surface() -> Value {
    Value::Path(format!("{SHADER}.outputs:surface"))
}

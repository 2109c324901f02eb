//! A `MaterialBinding` as a UsdShade material.

use glam::DVec3;
use weft_format::schema::{MaterialBinding, RenderShape};

use crate::{
    literal::{Quoted, Triple},
    text::{Prim, Text},
};

pub(crate) const NAME: &str = "weft_material";
/// The tint is not among them, because it cannot be recovered from its product with the shape's colour.
pub(crate) const FIELDS: &[&str] = &["metallic", "roughness", "emissive"];

const SHADER: &str = "Surface";

pub(crate) fn write(text: &mut Text, finish: &MaterialBinding, shape: Option<&RenderShape>) {
    text.open_prim(Prim { schema: "Material", name: NAME, ..Prim::default() });
    text.set("token outputs:surface.connect", format_args!("<{SHADER}.outputs:surface>"));
    text.open_prim(Prim { schema: "Shader", name: SHADER, ..Prim::default() });
    text.set("uniform token info:id", Quoted("UsdPreviewSurface"));
    text.set("color3f inputs:diffuseColor", Triple(finish.tint * shape.map_or(DVec3::ONE, |shape| shape.color)));
    text.set("color3f inputs:emissiveColor", Triple(finish.emissive));
    text.set("float inputs:metallic", finish.metallic);
    text.set("float inputs:roughness", finish.roughness);
    text.line("token outputs:surface");
    text.close_prim();
    text.close_prim();
}

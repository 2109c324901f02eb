//! Materials, as networks of `UsdPreviewSurface` shaders.

use std::collections::BTreeSet;

use glam::{Affine2, Vec2};
use weft_format::{Alpha, Material, Mesh, Model, TextureUse, Wrap};

use super::{
    ROOT,
    statements::{connect, declare, define, float, floats, set, text, uniform},
    textures::file_name,
};
use crate::syntax::{Prim, Printer, Property, Value};

/// The child of the default prim that holds the materials.
pub(super) const SCOPE: &str = "Materials";

/// A material as a mesh uses it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Look {
    index: Option<usize>,
    /// A preview surface cannot multiply two inputs, so vertex colours give way to a colour texture.
    has_vertex_colors: bool,
}

impl Look {
    pub(super) fn of(model: &Model, mesh: &Mesh) -> Self {
        let has_color_texture = mesh.material.is_some_and(|index| model.materials[index].textures[0].is_some());
        Self { index: mesh.material, has_vertex_colors: !mesh.colors.is_empty() && !has_color_texture }
    }

    pub(super) fn material(self, model: &Model) -> Material {
        let mut material = self.index.map_or_else(Material::default, |index| model.materials[index].clone());
        if material.unlit {
            material.textures[1..].fill(None);
        }
        material
    }

    pub(super) fn images(self, model: &Model) -> impl Iterator<Item = usize> + use<> {
        self.material(model).textures.into_iter().flatten().map(|texture| texture.image)
    }

    pub(super) fn path(self) -> String {
        format!("/{ROOT}/{SCOPE}/{}", self.name())
    }

    fn name(self) -> String {
        let name = self.index.map_or_else(|| "Default".to_owned(), |index| format!("Material{index}"));
        if self.has_vertex_colors { name + "_VertexColors" } else { name }
    }
}

/// A threshold of zero cuts nothing out, where USD would take it to mean blending.
pub(super) fn is_translucent(material: &Material) -> bool {
    match material.alpha {
        Alpha::Opaque => false,
        Alpha::Mask(threshold) => threshold > 0.0,
        Alpha::Blend => true,
    }
}

/// Prints into the open block.
pub(super) fn print(printer: &mut Printer, model: &Model, looks: &BTreeSet<Look>, folder: &str) {
    if looks.is_empty() {
        return;
    }
    let depth = printer.depth();
    printer.open_prim(&define("Scope", SCOPE, Vec::new()));
    for &look in looks {
        printer.open_prim(&material_prim(look, &look.material(model), folder));
        printer.close_to(depth + 1);
    }
    printer.close_to(depth);
}

fn material_prim(look: Look, material: &Material, folder: &str) -> Prim {
    let mut network = Network { path: look.path(), folder, inputs: Vec::new(), shaders: Vec::new() };
    if material.textures.iter().any(Option::is_some) {
        network.primvar("st", "UsdPrimvarReader_float2", "float2");
    }
    network.color(material, look.has_vertex_colors);
    if material.unlit {
        network.no_reflection();
    } else {
        network.finish(material);
        network.emission(material);
        network.relief(material);
    }

    let Network { path, mut inputs, mut shaders, .. } = network;
    inputs.push(declare("token", "outputs:surface"));
    shaders.insert(0, shader("Surface", "UsdPreviewSurface", inputs));
    let output = connect("token", "outputs:surface", format!("{path}/Surface.outputs:surface"));
    Prim { children: shaders, ..define("Material", &look.name(), vec![output]) }
}

/// The inputs of one material's surface, and the shaders that feed them.
struct Network<'a> {
    path: String,
    folder: &'a str,
    inputs: Vec<Property>,
    shaders: Vec<Prim>,
}

impl Network<'_> {
    fn color(&mut self, material: &Material, has_vertex_colors: bool) {
        let input = if material.unlit { "inputs:emissiveColor" } else { "inputs:diffuseColor" };
        let is_translucent = is_translucent(material);
        if let Some(texture) = material.textures[0] {
            self.texture("Color", texture, "sRGB", material.color, [0.0; 4]);
            self.wire("color3f", input, "float3", "rgb");
            if is_translucent {
                self.wire("float", "inputs:opacity", "float", "a");
            }
        } else if has_vertex_colors {
            self.primvar("displayColor", "UsdPrimvarReader_float3", "float3");
            self.read("color3f", input, "displayColor");
            if is_translucent {
                self.primvar("displayOpacity", "UsdPrimvarReader_float", "float");
                self.read("float", "inputs:opacity", "displayOpacity");
            }
        } else {
            let [red, green, blue, alpha] = material.color;
            self.inputs.push(set("color3f", input, floats([red, green, blue])));
            if is_translucent {
                self.inputs.push(set("float", "inputs:opacity", float(alpha)));
            }
        }
        match material.alpha {
            Alpha::Opaque => {}
            Alpha::Mask(threshold) => self.inputs.push(set("float", "inputs:opacityThreshold", float(threshold))),
            // Reflections fade with the surface, unlike those of glass.
            Alpha::Blend => self.inputs.push(set("token", "inputs:opacityMode", text("presence"))),
        }
    }

    fn no_reflection(&mut self) {
        self.inputs.push(set("color3f", "inputs:diffuseColor", floats([0.0; 3])));
        self.inputs.push(set("float", "inputs:roughness", float(1.0)));
        self.inputs.push(set("float", "inputs:ior", float(1.0)));
    }

    fn finish(&mut self, material: &Material) {
        let Material { metallic, roughness, textures: [_, texture, ..], .. } = *material;
        if let Some(texture) = texture {
            self.texture("MetallicRoughness", texture, "raw", [1.0, roughness, metallic, 1.0], [0.0; 4]);
            self.wire("float", "inputs:metallic", "float", "b");
            self.wire("float", "inputs:roughness", "float", "g");
        } else {
            self.inputs.push(set("float", "inputs:metallic", float(metallic)));
            self.inputs.push(set("float", "inputs:roughness", float(roughness)));
        }
    }

    fn emission(&mut self, material: &Material) {
        let Material { emissive: [red, green, blue], textures: [.., texture, _], .. } = *material;
        if let Some(texture) = texture {
            self.texture("Emissive", texture, "sRGB", [red, green, blue, 1.0], [0.0; 4]);
            self.wire("color3f", "inputs:emissiveColor", "float3", "rgb");
        } else if material.emissive != [0.0; 3] {
            self.inputs.push(set("color3f", "inputs:emissiveColor", floats(material.emissive)));
        }
    }

    fn relief(&mut self, material: &Material) {
        let Material { normal_scale: strength, textures: [_, _, normal, _, occlusion], .. } = *material;
        if let Some(texture) = normal {
            let (scale, bias) = ([2.0 * strength, 2.0 * strength, 2.0, 1.0], [-strength, -strength, -1.0, 0.0]);
            self.texture("Normal", texture, "raw", scale, bias);
            self.wire("normal3f", "inputs:normal", "float3", "rgb");
        }
        if let Some(texture) = occlusion {
            self.texture("Occlusion", texture, "raw", [1.0; 4], [0.0; 4]);
            self.wire("float", "inputs:occlusion", "float", "r");
        }
    }

    /// Adds a shader, named after the primvar that it reads.
    fn primvar(&mut self, name: &'static str, id: &'static str, kind: &'static str) {
        let properties = vec![set("string", "inputs:varname", text(name)), declare(kind, "outputs:result")];
        self.shaders.push(shader(name, id, properties));
    }

    fn read(&mut self, kind: &'static str, input: &str, primvar: &str) {
        self.inputs.push(connect(kind, input, self.result_of(primvar)));
    }

    fn texture(&mut self, name: &str, texture: TextureUse, space: &'static str, scale: [f32; 4], bias: [f32; 4]) {
        let coordinates = self.coordinates(name, texture.transform);
        let [across, up] = texture.wrap.map(|wrap| match wrap {
            Wrap::Repeat => text("repeat"),
            Wrap::Mirror => text("mirror"),
            Wrap::Clamp => text("clamp"),
        });
        let properties = vec![
            set("asset", "inputs:file", Value::Asset(format!("./{}/{}", self.folder, file_name(texture.image)))),
            set("token", "inputs:sourceColorSpace", text(space)),
            connect("float2", "inputs:st", coordinates),
            set("token", "inputs:wrapS", across),
            set("token", "inputs:wrapT", up),
            set("float4", "inputs:scale", floats(scale)),
            set("float4", "inputs:bias", floats(bias)),
        ];
        self.shaders.push(shader(name, "UsdUVTexture", properties));
    }

    /// Connects an input of the surface to channels of the texture that was added last.
    fn wire(&mut self, input_kind: &'static str, input: &str, output_kind: &'static str, channels: &str) {
        let Some(texture) = self.shaders.last_mut() else { return };
        let output = format!("outputs:{channels}");
        self.inputs.push(connect(input_kind, input, format!("{}/{}.{output}", self.path, texture.name)));
        texture.properties.push(declare(output_kind, output));
    }

    /// The output that has a texture's coordinates.
    fn coordinates(&mut self, texture: &str, transform: Affine2) -> String {
        let untransformed = self.result_of("st");
        if transform == Affine2::IDENTITY {
            return untransformed;
        }
        // The transform is for images that start at the top, and USD's start at the bottom.
        let flip = Affine2::from_cols(Vec2::X, Vec2::NEG_Y, Vec2::Y);
        let (scale, angle, translation) = (flip * transform * flip).to_scale_angle_translation();
        let properties = vec![
            connect("float2", "inputs:in", untransformed),
            set("float2", "inputs:scale", floats(scale.to_array())),
            set("float", "inputs:rotation", float(angle.to_degrees())),
            set("float2", "inputs:translation", floats(translation.to_array())),
            declare("float2", "outputs:result"),
        ];
        let name = format!("{texture}Transform");
        self.shaders.push(shader(&name, "UsdTransform2d", properties));
        self.result_of(&name)
    }

    fn result_of(&self, shader: &str) -> String {
        format!("{}/{shader}.outputs:result", self.path)
    }
}

fn shader(name: &str, id: &'static str, mut properties: Vec<Property>) -> Prim {
    properties.insert(0, uniform("token", "info:id", text(id)));
    define("Shader", name, properties)
}

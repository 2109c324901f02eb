//! A material as a network of shaders around a `UsdPreviewSurface`.

use glam::{Affine2, Vec2};
use weft_format::{Alpha, Map, Material, TextureUse, Wrap};

use super::statements::{connect, declare, define, float, floats, set, text, uniform};
use crate::syntax::{Prim, Property, Value};

/// What a preview surface has unless it says otherwise.
const USUAL_IOR: f32 = 1.5;

/// Whether a preview surface has an input for a map.
pub(super) fn is_shown(map: Map, is_unlit: bool) -> bool {
    map == Map::Color || !(is_unlit || matches!(map, Map::ClearcoatNormal | Map::Transmission))
}

/// A threshold of zero cuts nothing out, where USD would take it to mean blending.
pub(super) fn is_translucent(material: &Material) -> bool {
    match material.alpha {
        Alpha::Opaque => false,
        Alpha::Mask(threshold) => threshold > 0.0,
        Alpha::Blend => true,
    }
}

/// The prim at `path`. `file` gives the asset path of an image.
pub(super) fn material_prim(
    path: &str,
    material: &Material,
    has_vertex_colors: bool,
    file: &dyn Fn(usize) -> String,
) -> Prim {
    let mut network = Network { path, file, inputs: Vec::new(), shaders: Vec::new() };
    network.color(material, has_vertex_colors);
    if material.unlit {
        network.no_reflection();
    } else {
        network.finish(material);
        network.emission(material);
        network.relief(material);
        network.coat(material);
    }

    let Network { mut inputs, mut shaders, .. } = network;
    inputs.push(declare("token", "outputs:surface"));
    shaders.insert(0, shader("Surface", "UsdPreviewSurface", inputs));
    let output = connect("token", "outputs:surface", format!("{path}/Surface.outputs:surface"));
    Prim { children: shaders, ..define("Material", path.rsplit('/').next().unwrap_or_default(), vec![output]) }
}

/// The inputs of one material's surface, and the shaders that feed them.
struct Network<'a> {
    path: &'a str,
    file: &'a dyn Fn(usize) -> String,
    inputs: Vec<Property>,
    shaders: Vec<Prim>,
}

impl Network<'_> {
    fn color(&mut self, material: &Material, has_vertex_colors: bool) {
        let input = if material.unlit { "inputs:emissiveColor" } else { "inputs:diffuseColor" };
        let is_translucent = is_translucent(material);
        if let Some(texture) = material.texture(Map::Color) {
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
        let Material { metallic, roughness, ior, .. } = *material;
        if let Some(texture) = material.texture(Map::Finish) {
            self.texture("MetallicRoughness", texture, "raw", [1.0, roughness, metallic, 1.0], [0.0; 4]);
            self.wire("float", "inputs:metallic", "float", "b");
            self.wire("float", "inputs:roughness", "float", "g");
        } else {
            self.inputs.push(set("float", "inputs:metallic", float(metallic)));
            self.inputs.push(set("float", "inputs:roughness", float(roughness)));
        }
        self.inputs.extend((ior != USUAL_IOR).then(|| set("float", "inputs:ior", float(ior))));
    }

    fn emission(&mut self, material: &Material) {
        let [red, green, blue] = material.emissive;
        if let Some(texture) = material.texture(Map::Emissive) {
            self.texture("Emissive", texture, "sRGB", [red, green, blue, 1.0], [0.0; 4]);
            self.wire("color3f", "inputs:emissiveColor", "float3", "rgb");
        } else if material.emissive != [0.0; 3] {
            self.inputs.push(set("color3f", "inputs:emissiveColor", floats(material.emissive)));
        }
    }

    fn relief(&mut self, material: &Material) {
        if let Some(texture) = material.texture(Map::Normal) {
            let strength = material.normal_scale;
            let (scale, bias) = ([2.0 * strength, 2.0 * strength, 2.0, 1.0], [-strength, -strength, -1.0, 0.0]);
            self.texture("Normal", texture, "raw", scale, bias);
            self.wire("normal3f", "inputs:normal", "float3", "rgb");
        }
        if let Some(texture) = material.texture(Map::Occlusion) {
            let strength = material.occlusion_strength;
            self.texture("Occlusion", texture, "raw", [strength; 4], [1.0 - strength; 4]);
            self.wire("float", "inputs:occlusion", "float", "r");
        }
    }

    fn coat(&mut self, material: &Material) {
        let inputs = [
            ("Clearcoat", "inputs:clearcoat", material.clearcoat, Map::Clearcoat, "r"),
            (
                "ClearcoatRoughness",
                "inputs:clearcoatRoughness",
                material.clearcoat_roughness,
                Map::ClearcoatRoughness,
                "g",
            ),
        ];
        for (name, input, factor, map, channel) in inputs.into_iter().filter(|_| material.clearcoat > 0.0) {
            if let Some(texture) = material.texture(map) {
                self.texture(name, texture, "raw", [factor; 4], [0.0; 4]);
                self.wire("float", input, "float", channel);
            } else {
                self.inputs.push(set("float", input, float(factor)));
            }
        }
    }

    /// Adds a shader, named after the primvar that it reads, unless it is there.
    fn primvar(&mut self, name: &'static str, id: &'static str, kind: &'static str) {
        if self.shaders.iter().any(|shader| shader.name == name) {
            return;
        }
        let properties = vec![set("string", "inputs:varname", text(name)), declare(kind, "outputs:result")];
        self.shaders.push(shader(name, id, properties));
    }

    fn read(&mut self, kind: &'static str, input: &str, primvar: &str) {
        self.inputs.push(connect(kind, input, self.result_of(primvar)));
    }

    fn texture(&mut self, name: &str, texture: TextureUse, space: &'static str, scale: [f32; 4], bias: [f32; 4]) {
        let coordinates = self.coordinates(name, texture);
        let [across, up] = texture.wrap.map(|wrap| match wrap {
            Wrap::Repeat => text("repeat"),
            Wrap::Mirror => text("mirror"),
            Wrap::Clamp => text("clamp"),
        });
        let properties = vec![
            set("asset", "inputs:file", Value::Asset((self.file)(texture.image))),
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
    fn coordinates(&mut self, texture: &str, TextureUse { second_uvs, transform, .. }: TextureUse) -> String {
        let primvar = if second_uvs { "st1" } else { "st" };
        self.primvar(primvar, "UsdPrimvarReader_float2", "float2");
        let untransformed = self.result_of(primvar);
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

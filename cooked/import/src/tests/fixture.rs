//! Small models, built in code.

use std::io::Cursor;

use glam::{Mat4, Vec3};
use image::{ImageFormat, Rgb, RgbImage};
use serde_json::{Value as Json, json};
use weft_format::{
    AssetId, Bounds, Components, Drawable, Loaded, Model, Surface,
    schema::{Component, ImportSettings, MeshAsset},
};

use crate::{ImportError, Progress, Sources, cook::Cooked};

pub(super) const BYTE: u32 = 5121;
pub(super) const SIGNED_SHORT: u32 = 5122;
pub(super) const FLOAT: u32 = 5126;

pub(super) struct Fixture {
    pub(super) json: Json,
    pub(super) binary: Vec<u8>,
}

impl Fixture {
    /// One node with one triangle, which faces +Z and fills the box from the origin to (1, 1, 0).
    pub(super) fn triangle() -> Self {
        let json = json!({
            "asset": { "version": "2.0" },
            "scenes": [{ "nodes": [0] }],
            "nodes": [{ "mesh": 0 }],
            "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0 } }] }],
            "accessors": [],
            "bufferViews": [],
            "buffers": [{ "byteLength": 0 }],
        });
        let mut fixture = Self { json, binary: Vec::new() };
        fixture.floats("VEC3", &[[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]]);
        fixture
    }

    pub(super) fn textured(image: Json) -> Self {
        let mut fixture = Self::triangle();
        fixture.primitive()["material"] = json!(0);
        fixture.json["materials"] = json!([{ "pbrMetallicRoughness": { "baseColorTexture": { "index": 0 } } }]);
        fixture.json["textures"] = json!([{ "source": 0 }]);
        fixture.json["images"] = Json::Array(vec![image]);
        fixture
    }

    /// The triangle, carried by node 1, which is 3 m along Z and was 1 m along it when the mesh was bound.
    pub(super) fn skinned() -> Self {
        let mut fixture = Self::triangle();
        fixture.primitive()["attributes"]["JOINTS_0"] = fixture.accessor("VEC4", BYTE, 3, &[0; 12]);
        fixture.primitive()["attributes"]["WEIGHTS_0"] = fixture.floats("VEC4", &[[1.0, 0.0, 0.0, 0.0]; 3]);
        let inverse_binds = fixture.floats("MAT4", &[Mat4::from_translation(Vec3::NEG_Z).to_cols_array()]);
        fixture.json["skins"] = json!([{ "joints": [1], "inverseBindMatrices": inverse_binds }]);
        fixture.json["nodes"] =
            json!([{ "mesh": 0, "skin": 0, "translation": [9, 9, 9] }, { "translation": [0, 0, 3] }]);
        fixture
    }

    /// Gives it one animation, of node 0, with keys at 1 and 3 seconds.
    pub(super) fn animate(&mut self, path: &str, interpolation: &str, output: Json) {
        let input = self.floats("SCALAR", &[[1.0], [3.0]]);
        self.json["animations"] = json!([{
            "samplers": [{ "input": input, "output": output, "interpolation": interpolation }],
            "channels": [{ "sampler": 0, "target": { "node": 0, "path": path } }],
        }]);
    }

    /// Makes the nodes those that are in the scene.
    pub(super) fn with_nodes(mut self, nodes: Json) -> Self {
        (self.json["nodes"], self.json["scenes"]) = (nodes, json!([]));
        self
    }

    pub(super) fn primitive(&mut self) -> &mut Json {
        &mut self.json["meshes"][0]["primitives"][0]
    }

    pub(super) fn view(&mut self, bytes: &[u8]) -> Json {
        let view = json!({ "buffer": 0, "byteOffset": self.binary.len(), "byteLength": bytes.len() });
        self.binary.extend(bytes);
        self.binary.resize(self.binary.len().next_multiple_of(4), 0);
        self.json["buffers"][0]["byteLength"] = self.binary.len().into();
        self.append("bufferViews", view)
    }

    pub(super) fn accessor(&mut self, shape: &str, component: u32, count: usize, bytes: &[u8]) -> Json {
        let view = self.view(bytes);
        let accessor = json!({ "bufferView": view, "type": shape, "componentType": component, "count": count });
        self.append("accessors", accessor)
    }

    pub(super) fn floats<const N: usize>(&mut self, shape: &str, elements: &[[f32; N]]) -> Json {
        let bytes: Vec<u8> = elements.iter().flatten().flat_map(|number| number.to_le_bytes()).collect();
        self.accessor(shape, FLOAT, elements.len(), &bytes)
    }

    pub(super) fn index(&mut self, indices: &[u8]) {
        self.primitive()["indices"] = self.accessor("SCALAR", BYTE, indices.len(), indices);
    }

    pub(super) fn glb(&self) -> Vec<u8> {
        let mut text = self.json.to_string().into_bytes();
        text.resize(text.len().next_multiple_of(4), b' ');
        let word = |number: usize| (number as u32).to_le_bytes().to_vec();
        let header = [b"glTF".to_vec(), word(2), word(28 + text.len() + self.binary.len())];
        let json = [word(text.len()), b"JSON".to_vec(), text];
        let binary = [word(self.binary.len()), b"BIN\0".to_vec(), self.binary.clone()];
        [header, json, binary].concat().concat()
    }

    pub(super) fn cooked(&self) -> Cooked {
        cook(&single(self.glb())).unwrap()
    }

    pub(super) fn cooked_with(&self, settings: ImportSettings) -> Cooked {
        cook_with(&single(self.glb()), settings).unwrap()
    }

    fn append(&mut self, list: &str, item: Json) -> Json {
        let list = self.json[list].as_array_mut().unwrap();
        list.push(item);
        (list.len() - 1).into()
    }
}

pub(super) fn settings() -> ImportSettings {
    ImportSettings::read(&Components::default())
}

/// Cooks a model with the default settings.
pub(super) fn cook(sources: &Sources) -> Result<Cooked, ImportError> {
    cook_with(sources, settings())
}

/// Every model that a test cooks must be one that a player would load.
pub(super) fn cook_with(sources: &Sources, settings: ImportSettings) -> Result<Cooked, ImportError> {
    let outcome = crate::cook(sources, &settings, &Progress::default())?;
    let decoded = weft_format::Cooked::decode(&outcome.cooked.encode().unwrap()).unwrap();
    Ok(Cooked { model: Model::clone(decoded.model().unwrap()), warnings: outcome.warnings })
}

pub(super) fn single(bytes: Vec<u8>) -> Sources {
    Sources { files: vec![("Model.glb".to_owned(), bytes)] }
}

#[track_caller]
pub(super) fn assert_refused(bytes: Vec<u8>, cause: &str) {
    let message = cook(&single(bytes)).unwrap_err().to_string();
    assert!(message.contains("Model.glb") && message.contains(cause), "{message}");
}

/// Two red pixels.
pub(super) fn picture(format: ImageFormat) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    RgbImage::from_pixel(2, 1, Rgb([255, 0, 0])).write_to(&mut bytes, format).unwrap();
    bytes.into_inner()
}

/// How many triangles a model draws, and the corners of its box.
pub(super) fn measure(model: &Model) -> (usize, [f64; 3], [f64; 3]) {
    let asset = AssetId::default();
    let loaded = Loaded::from_iter([(asset, model.clone().into())]);
    let whole = MeshAsset { asset: Some(asset), node: "".into(), skinned: false };
    let surfaces = Drawable { model: Some(whole), ..Drawable::default() }.surfaces(&loaded);
    let triangles = surfaces.iter().map(|surface| surface.mesh.triangles().len()).sum();
    let bounds = surfaces.iter().filter_map(Surface::bounds).reduce(Bounds::union).unwrap();
    (triangles, bounds.min.to_array(), bounds.max.to_array())
}

mod composing;
mod files;
mod fixtures;
mod geometry;
mod materials;
mod refusals;
mod rigs;

use std::io::{Cursor, Write};

use glam::DVec3;
use zip::{ZipWriter, write::SimpleFileOptions};

use super::fixture::{cook, measure};
use crate::{Sources, cook::Cooked};

/// What `$SQUARE` stands for: the inside of a mesh, one unit wide and facing +Z.
const SQUARE: &str = "point3f[] points = [(0, 0, 0), (1, 0, 0), (1, 1, 0), (0, 1, 0)]; \
    int[] faceVertexCounts = [4]; int[] faceVertexIndices = [0, 1, 2, 3]";

type File<'a> = (&'a str, Vec<u8>);

/// In metres, with `/Model` as the default prim. The body starts on line 3.
fn layer(body: &str) -> Vec<u8> {
    layer_with(r#"metersPerUnit = 1; defaultPrim = "Model""#, body)
}

fn layer_with(metadata: &str, body: &str) -> Vec<u8> {
    format!("#usda 1.0\n({metadata})\n{}\n", body.replace("$SQUARE", SQUARE)).into_bytes()
}

fn square() -> Vec<u8> {
    layer(r#"def Mesh "Model" { $SQUARE }"#)
}

fn referring_to(path: &str) -> Vec<u8> {
    layer(&format!(r#"def "Model" (references = @{path}@) {{}}"#))
}

fn zipped(files: &[File]) -> Vec<u8> {
    let mut writer = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in files {
        writer.start_file(*name, SimpleFileOptions::default()).unwrap();
        writer.write_all(bytes).unwrap();
    }
    writer.finish().unwrap().into_inner()
}

fn sources(files: &[File]) -> Sources {
    Sources { files: files.iter().map(|(name, bytes)| (name.to_string(), bytes.clone())).collect() }
}

#[track_caller]
fn import_files(files: &[File]) -> Cooked {
    cook(&sources(files)).unwrap()
}

#[track_caller]
fn import(body: &str) -> Cooked {
    import_files(&[("Model.usda", layer(body))])
}

#[track_caller]
fn assert_drawn(cooked: &Cooked, triangles: usize, min: [f64; 3], max: [f64; 3]) {
    assert!(!cooked.model.meshes.is_empty(), "{:?}", cooked.warnings);
    assert_eq!(measure(&cooked.model).0, triangles);
    assert_box(cooked, min, max);
}

#[track_caller]
fn assert_box(cooked: &Cooked, min: [f64; 3], max: [f64; 3]) {
    let (_, found_min, found_max) = measure(&cooked.model);
    let is_near = |found: [f64; 3], expected: [f64; 3]| DVec3::from(found).abs_diff_eq(expected.into(), 1e-5);
    assert!(is_near(found_min, min) && is_near(found_max, max), "the box is {found_min:?} to {found_max:?}");
}

#[track_caller]
fn assert_warns(cooked: &Cooked, text: &str) {
    assert!(cooked.warnings.iter().any(|warning| warning.contains(text)), "{:?}", cooked.warnings);
}

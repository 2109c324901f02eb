use std::io::Cursor;

use openusd::{usda, usdc::CrateWriter};

use super::{File, assert_drawn, import_files, layer, materials::textured, referring_to, sources, square, zipped};
use crate::{
    limits::MAX_DECODED_BYTES, limits::MAX_NESTING, limits::MAX_PLACEMENTS, limits::MAX_SOURCE_BYTES,
    tests::fixture::cook,
};

#[track_caller]
fn assert_refused(files: &[File], cause: &str) {
    let message = cook(&sources(files)).unwrap_err().to_string();
    assert!(message.contains(files[0].0) && message.contains(cause), "{message}");
}

fn binary_square() -> Vec<u8> {
    let data = usda::parse(&String::from_utf8(square()).unwrap()).unwrap();
    let mut bytes = Cursor::new(Vec::new());
    CrateWriter::write(&data, &mut bytes).unwrap();
    bytes.into_inner()
}

#[test]
fn a_fault_in_a_text_layer_gives_its_file_and_line() {
    for fault in ["double size = big", "double size = 1 ?", "double3 xformOp:scale = (1, 2)", "string name = \"open"] {
        let broken = layer(&format!("def Cube \"Model\" {{\n/* A\ncomment. */\n{fault}\n}}"));
        assert_refused(&[("Part.usda", broken.clone())], "Part.usda:6: ");
        assert_refused(&[("Model.usda", referring_to("Part.usda")), ("Part.usda", broken)], "Part.usda:6: ");
    }
    assert_refused(&[("Model.usd", b"v 0 0 0\n".to_vec())], "#usda 1.0");
}

#[test]
fn nothing_leaves_an_archive() {
    for name in ["Model.usdz", "Model.zip"] {
        for entries in [
            vec![("Root.usda", square()), ("../Other.txt", Vec::new())],
            vec![("Root.usda", square()), ("/Other.usda", square())],
            vec![("a/Root.usda", referring_to("../../Square.usda"))],
            vec![("Root.usda", textured(r"..\Wood.png"))],
        ] {
            assert_refused(&[(name, zipped(&entries)), ("Square.usda", square())], "leads outside its archive");
        }
    }
}

#[test]
fn an_archive_that_is_no_model_is_named() {
    assert_refused(&[("Model.zip", zipped(&[("Notes.txt", Vec::new())]))], "no USD layer");
    assert_refused(&[("Model.usdz", square())], "cannot be unpacked");
}

#[test]
fn an_archive_cannot_unpack_without_end() {
    const SIZE_IN_DIRECTORY: usize = 24;
    let too_large = format!("the limit is {MAX_SOURCE_BYTES}");
    for (declared, cause) in [(2_000_000_000_u32, too_large.as_str()), (1, "cannot be unpacked")] {
        let mut archive = zipped(&[("Root.usda", square())]);
        let directory = archive.windows(4).rposition(|bytes| bytes == b"PK\x01\x02").unwrap();
        archive[directory + SIZE_IN_DIRECTORY..][..4].copy_from_slice(&declared.to_le_bytes());
        assert_refused(&[("Model.usdz", archive)], cause);
    }
}

#[test]
fn nesting_is_bounded() {
    let nested = r#"def "Deep" {"#.repeat(100_000) + &"}".repeat(100_000);
    assert_refused(&[("Model.usda", layer(&nested))], &format!("the limit is {MAX_NESTING}"));
}

#[test]
fn a_small_file_cannot_place_meshes_without_end() {
    let (choices, positions) = (["0"; 1000].join(", "), ["(0, 0, 0)"; 1000].join(", "));
    let instancer = |name: &str, prototype: &str| {
        format!(
            r#"def PointInstancer "{name}" {{
                rel prototypes = </{prototype}>
                int[] protoIndices = [{choices}]
                point3f[] positions = [{positions}]
            }}
            "#
        )
    };
    let body = instancer("Field", "Row") + &instancer("Row", "Tile") + r#"def Mesh "Tile" { $SQUARE }"#;
    assert_refused(&[("Model.usda", layer(&body))], &format!("the limit is {MAX_PLACEMENTS}"));
}

#[test]
fn a_small_file_cannot_copy_keys_without_end() {
    let samples: String = (0..5000).map(|time| format!("{time}: {},", time % 7)).collect();
    let (choices, positions) = (vec!["0"; 30_000].join(", "), vec!["(0, 0, 0)"; 30_000].join(", "));
    let body = format!(
        r#"def PointInstancer "Swarm" {{
            rel prototypes = </Swarm/Fly>
            int[] protoIndices = [{choices}]
            point3f[] positions = [{positions}]
            def Mesh "Fly" {{
                $SQUARE
                double xformOp:translateY.timeSamples = {{ {samples} }}
                uniform token[] xformOpOrder = ["xformOp:translateY"]
            }}
        }}"#
    );
    assert_refused(&[("Model.usda", layer(&body))], &format!("the limit is {MAX_DECODED_BYTES}"));
}

#[test]
fn numbers_that_are_not_finite_are_named() {
    let body =
        r#"def Cube "Huge" { double xformOp:scaleX = 1e300; uniform token[] xformOpOrder = ["xformOp:scaleX"] }"#;
    assert_refused(&[("Model.usda", layer(body))], "the transform of Huge holds NaN");
}

#[test]
fn a_binary_layer_is_read_unless_it_is_too_old_or_truncated() {
    const MINOR_VERSION: usize = 9;
    let mut bytes = binary_square();
    assert_drawn(&import_files(&[("Model.usd", bytes.clone())]), 2, [0.0; 3], [1.0, 1.0, 0.0]);
    assert_refused(&[("Model.usdc", bytes[..bytes.len() / 2].to_vec())], "truncated");
    bytes[MINOR_VERSION] = 1;
    assert_refused(&[("Model.usdc", bytes)], "version 0.1");
}

/// The library may panic on these, which must come back as an error, but it must not end the process.
#[test]
fn damaged_bytes_end_in_a_model_or_an_error() {
    let arm = include_bytes!("arm.usda").to_vec();
    for (name, whole) in [("Model.usdc", binary_square()), ("Model.usda", textured("Wood.png")), ("Arm.usda", arm)] {
        for seed in 0..1000 {
            let mut random = fastrand::Rng::with_seed(seed);
            let mut bytes = whole.clone();
            bytes[random.usize(..whole.len())] = random.u8(..);
            if let Err(error) = cook(&sources(&[(name, bytes)])) {
                assert!(!error.to_string().contains("do not fit together"), "{name}, seed {seed}");
            }
        }
    }
}

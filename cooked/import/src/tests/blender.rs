use std::{
    fs::{self, File},
    io::Read,
    io::{Write, stderr},
    path::{Path, PathBuf},
    process::Command,
    thread,
    time::Duration,
};

use tempfile::tempdir;
use weft_format::{Collision, schema::Light};

use super::fixture::{cook, measure};
use crate::{Progress, Sources, blender::Blender, error::Problem};

/// Would break any script that it was pasted into.
const AWKWARD_NAME: &str = "-it's \"a\" $hut.blend";

/// A program that runs `script`, and an empty file for it to export.
fn fake(folder: &Path, script: &str) -> (Blender, PathBuf) {
    let (program, blend) = (folder.join("blender"), folder.join(AWKWARD_NAME));
    // A file that this process had open for writing when another test forked could not be run.
    let write = r#"printf '#!/bin/sh\n%s\n' "$1" > "$0" && chmod +x "$0" && mkfifo "$0.pipe""#;
    assert!(Command::new("sh").args(["-c", write]).arg(&program).arg(script).status().unwrap().success());
    fs::write(&blend, "").unwrap();
    (Blender { program, time_limit: Duration::MAX }, blend)
}

fn failure(blender: &Blender, blend: &Path) -> String {
    blender.export(blend, &Progress::default()).unwrap_err().to_string()
}

#[test]
fn the_file_is_an_argument_that_comes_after_scripts_are_turned_off() {
    let folder = tempdir().unwrap();
    let (blender, blend) = fake(folder.path(), r#"for last; do :; done; printf '%s|' "$1" "$2" "$3" "$4" > "$last""#);
    let exported = String::from_utf8(blender.export(&blend, &Progress::default()).unwrap()).unwrap();
    assert_eq!(exported, format!("--background|--factory-startup|--disable-autoexec|{}|", blend.display()));
}

#[test]
fn a_failure_quotes_blender() {
    let cases = [
        (
            "echo 'KeyError: no such bone' >&2; echo 'Error: script failed, expr:'; exit 1",
            "said: KeyError: no such bone",
        ),
        ("echo 'Error: out of memory'; echo 'Blender quit'", "said: Error: out of memory"),
        ("exit 3", "did not say why (exit status: 3)"),
    ];
    for (script, cause) in cases {
        let folder = tempdir().unwrap();
        let (blender, blend) = fake(folder.path(), script);
        let message = failure(&blender, &blend);
        assert!(message.ends_with(cause), "{message}");
    }
}

#[test]
fn a_missing_file_a_missing_program_and_the_time_limit_are_named() {
    let folder = tempdir().unwrap();
    let (blender, blend) = fake(folder.path(), r#"read never < "$0.pipe""#);
    assert!(failure(&blender, &folder.path().join("Gone.blend")).ends_with("Gone.blend\" is missing"));
    assert!(failure(&Blender { time_limit: Duration::ZERO, ..blender }, &blend).contains("the limit of 0 seconds"));
    let absent = Blender { program: folder.path().join("absent"), time_limit: Duration::MAX };
    assert!(failure(&absent, &blend).contains("could not be run from"));
}

#[test]
fn cancelling_kills_blender() {
    let folder = tempdir().unwrap();
    let (blender, blend) = fake(folder.path(), r#"exec tail -f /dev/null > "$0.pipe""#);
    let progress = Progress::default();
    thread::scope(|scope| {
        let export = scope.spawn(|| blender.export(&blend, &progress));
        // The pipe opens once the program runs, and ends once it is dead.
        let mut pipe = File::open(folder.path().join("blender.pipe")).unwrap();
        progress.cancel();
        assert_eq!(export.join().unwrap(), Err(Problem::Cancelled));
        pipe.read_to_end(&mut Vec::new()).unwrap();
    });
}

#[test]
fn gathering_says_how_to_export_and_runs_nothing() {
    assert!(Sources::gather(Path::new("Hut.blend")).unwrap_err().to_string().contains("File > Export > glTF 2.0"));
}

#[test]
fn a_real_blender_exports_modifiers_lights_cameras_and_animation() {
    const SCENE: &str = "
import bpy, sys
cube = bpy.data.objects['Cube']
cube.name = 'Wall-col'
cube.modifiers.new('Row', 'ARRAY').count = 3
for frame in (1, 25):
    cube.location.z = frame - 1
    cube.keyframe_insert('location', frame=frame)
bpy.context.scene.frame_set(1)
cube.hide_render = True
bpy.ops.mesh.primitive_cone_add()
bpy.context.object.hide_render = True
script = bpy.data.texts.new('rename.py')
script.write('import bpy; bpy.data.objects[\"Wall-col\"].name = \"A script ran\"')
script.use_module = True
bpy.ops.wm.save_as_mainfile(filepath=sys.argv[-1])
";
    let Ok(blender) = Blender::find() else {
        writeln!(stderr(), "skipped: Blender is not installed").unwrap();
        return;
    };
    let folder = tempdir().unwrap();
    let blend = folder.path().join(AWKWARD_NAME);
    let mut command = Command::new(&blender.program);
    command.args(["--background", "--factory-startup", "--python-exit-code", "1", "--python-expr", SCENE, "--"]);
    let made = command.arg(&blend).output().unwrap();
    assert!(made.status.success(), "{made:?}");

    let sources = Sources::obtain(&blend, &Progress::default()).unwrap();
    assert_eq!(sources.files[0].0, AWKWARD_NAME.replace(".blend", ".glb"));
    let model = cook(&sources).unwrap().model;
    assert_eq!(measure(&model), (36, [-1.0; 3], [5.0, 1.0, 1.0]));
    assert!(model.nodes.iter().any(|node| node.name == "Wall-col" && node.collision == Collision::Also));
    assert_eq!((model.clips.len(), model.fixtures.len()), (1, 2));
    // 1000 W, of which π W/m² is white.
    let light = model.fixtures.iter().find_map(|fixture| fixture.components.get::<Light>()).unwrap();
    assert_eq!(light.intensity.round(), 25.0);

    fs::write(&blend, "not a blend").unwrap();
    let message = Sources::obtain(&blend, &Progress::default()).unwrap_err().to_string();
    assert!(message.contains("Blender could not export it, and said: Error: "), "{message}");
}

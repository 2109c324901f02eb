//! The scripts in `pixar/`, which ask Pixar's own library.

use std::{env, path::Path, process::Command};

use serde_json::Value;

use super::{is_there, json_of, succeeds};

fn python() -> Command {
    let mut command = Command::new(env::var_os("WEFT_TEST_PYTHON").unwrap_or_else(|| "python3".into()));
    command.env("PYTHONDONTWRITEBYTECODE", "1").env("PYTHONUTF8", "1").env_remove("PYTHONOPTIMIZE");
    command
}

pub(crate) fn has_usd_core() -> bool {
    is_there("usd-core", succeeds(python().args(["-c", "import pxr.Usd"])))
}

/// Returns the JSON that a script prints. usd-core reports what it dislikes on stderr, so that must stay empty.
#[track_caller]
pub(crate) fn usd_core(script: &str, arguments: &[&Path]) -> Value {
    let script = Path::new(env!("CARGO_MANIFEST_DIR")).join("journeys/pixar").join(script);
    let output = python().arg(script).args(arguments).output().unwrap();
    assert!(output.stderr.is_empty(), "usd-core says:\n{}", String::from_utf8_lossy(&output.stderr));
    json_of(&output).unwrap()
}

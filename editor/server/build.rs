//! Builds the web UI, so that `cargo build` alone gives executables that carry it.

use std::{env, error::Error, fs, path::Path, process::Command};

fn main() -> Result<(), Box<dyn Error>> {
    let ui = Path::new(&env::var("CARGO_MANIFEST_DIR")?).join("../../ui");
    for input in ["src", "public", "index.html", "package-lock.json", "vite.config.ts"] {
        println!("cargo::rerun-if-changed=../../ui/{input}");
    }

    let modified = |path: &str| fs::metadata(ui.join(path)).and_then(|metadata| metadata.modified()).ok();
    if modified("node_modules/.package-lock.json") < modified("package-lock.json") {
        npm(&ui, &["ci", "--no-audit", "--no-fund", "--loglevel=error"])?;
    }
    let output = format!("{}/ui", env::var("OUT_DIR")?);
    npm(&ui, &["run", "--silent", "build", "--", "--outDir", &output, "--emptyOutDir", "--logLevel=warn"])
}

fn npm(folder: &Path, arguments: &[&str]) -> Result<(), Box<dyn Error>> {
    let status =
        Command::new(if cfg!(windows) { "npm.cmd" } else { "npm" }).args(arguments).current_dir(folder).status();
    match status {
        Ok(status) if status.success() => Ok(()),
        Ok(status) => Err(format!("npm {} failed: {status}", arguments.join(" ")).into()),
        Err(error) => {
            Err(format!("the editor's UI needs Node.js 18 or later with npm; run ./dev setup ({error})").into())
        }
    }
}

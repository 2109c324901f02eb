//! What a journey needs from the machine that it runs on.

use std::{
    env,
    io::{self, Write},
    path::{Path, PathBuf},
    process::Command,
    sync::LazyLock,
    thread,
};

use super::Project;

/// One of Weft's executables, which Cargo puts two folders above a test's.
pub(crate) fn executable(name: &str) -> PathBuf {
    let path = env::current_exe().unwrap().ancestors().nth(2).unwrap().join(name);
    assert!(path.is_file(), "{} is missing; run `cargo build --workspace` first", path.display());
    path
}

/// Returns `found`, and announces the skip if it is false.
pub(crate) fn is_there(what: &str, found: bool) -> bool {
    if !found {
        assert!(env::var_os("WEFT_TEST_ALL").is_none(), "{what} is missing, and WEFT_TEST_ALL is set");
        announce_skip(what);
    }
    found
}

pub(crate) fn announce_skip(what: &str) {
    // Unlike `eprintln!`, this gets past the test runner's capture.
    let _ = writeln!(io::stderr(), "skipped: {} needs {what}", thread::current().name().unwrap_or("a journey"));
}

/// The folder of real models. It is not in the repository, so even `WEFT_TEST_ALL` does not insist on it.
pub(crate) fn corpus() -> Option<PathBuf> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../shared/corpus");
    if !folder.join("expected.json").is_file() {
        announce_skip(&format!("the corpus at {}", folder.display()));
        return None;
    }
    Some(folder)
}

pub(crate) fn has_tools(names: &[&str]) -> bool {
    let path = env::var_os("PATH").unwrap_or_default();
    names.iter().all(|name| is_there(name, env::split_paths(&path).any(|folder| folder.join(name).is_file())))
}

pub(crate) fn has_graphics() -> bool {
    static FOUND: LazyLock<bool> = LazyLock::new(|| {
        let output = Project::empty().run(&["render", "-o", "probe.png", "--size", "8x8"]);
        !String::from_utf8_lossy(&output.stdout).contains(r#""code":"graphics""#)
    });
    is_there("a graphics driver", *FOUND)
}

pub(crate) fn succeeds(command: &mut Command) -> bool {
    command.output().is_ok_and(|output| output.status.success())
}

/// Copies a program. Another process does it, since a file that this one writes stays open in any child that another
/// journey is starting meanwhile, and cannot be run until that has started.
pub(crate) fn install(from: &Path, to: &Path) {
    assert!(succeeds(Command::new("install").args([from, to])), "cannot install {}", to.display());
}

pub(crate) fn seeded_random() -> fastrand::Rng {
    let seed: u64 = env::var("WEFT_TEST_SEED").map_or(1, |seed| seed.parse().expect("WEFT_TEST_SEED is a number"));
    println!("WEFT_TEST_SEED={seed}");
    fastrand::Rng::with_seed(seed)
}

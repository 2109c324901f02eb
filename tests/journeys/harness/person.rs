//! Someone with their own key and settings, and what their commands answer.

use std::{
    ffi::OsStr,
    io::Write,
    path::PathBuf,
    process::{Command, Output, Stdio},
    sync::Arc,
};

use serde_json::Value;
use tempfile::TempDir;

use super::{Check, executable, text};

#[derive(Clone)]
pub(crate) struct Person {
    folder: Arc<TempDir>,
    /// A program, with its arguments, that runs each of this person's commands.
    launcher: Vec<String>,
}

impl Person {
    pub(crate) fn new() -> Self {
        Self::with_launcher(Vec::new())
    }

    /// Their programs are killed past 1.5 GiB of data, or 30 seconds of work.
    pub(crate) fn capped() -> Option<Self> {
        let launcher = ["prlimit", "--data=1610612736", "--cpu=30"];
        super::has_tools(&["prlimit"]).then(|| Self::with_launcher(launcher.map(String::from).into()))
    }

    pub(crate) fn with_launcher(launcher: Vec<String>) -> Self {
        Self { folder: Arc::new(TempDir::new().unwrap()), launcher }
    }

    /// A place in the folder that this person's commands run in.
    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub(crate) fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let mut words = self.launcher.iter().map(OsStr::new).chain([program.as_ref()]);
        let mut command = Command::new(words.next().unwrap());
        command.args(words).current_dir(self.folder.path());
        command.env("WEFT_HOME", self.path("home")).env("WEFT_NETWORK", "loopback");
        command.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY");
        command
    }

    pub(crate) fn weft(&self) -> Command {
        self.command(executable("weft"))
    }

    /// Runs `weft --json` without naming a project.
    pub(crate) fn run(&self, arguments: &[&str]) -> Output {
        self.weft().arg("--json").args(arguments).output().unwrap()
    }
}

/// Runs a command with `input` as its standard input.
pub(crate) fn feed(command: &mut Command, input: &[u8]) -> Output {
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    // A command that stops reading early explains itself in its output.
    let _ = child.stdin.take().unwrap().write_all(input);
    child.wait_with_output().unwrap()
}

/// The one JSON value that a successful command prints.
pub(crate) fn json_of(output: &Output) -> Check<Value> {
    if !output.status.success() {
        return Err(format!("{}: {}", output.status, String::from_utf8_lossy(&output.stderr)));
    }
    serde_json::from_slice(&output.stdout).map_err(|error| format!("{error} in {output:?}"))
}

/// Checks the exit status, the shape of the JSON, and that both programs and people are told each of `causes`.
#[track_caller]
pub(crate) fn assert_error(output: &Output, code: &str, causes: &[&str]) {
    assert_eq!(output.status.code(), Some(if code == "usage" { 2 } else { 1 }), "{output:?}");
    let answer: Value = serde_json::from_slice(&output.stdout).unwrap_or_default();
    assert_eq!(answer["error"]["code"], code, "{output:?}");
    let (message, stderr) = (text(&answer["error"]["message"]), String::from_utf8_lossy(&output.stderr));
    for cause in causes {
        assert!(message.contains(*cause), "{message:?} does not mention {cause:?}");
        assert!(stderr.contains(*cause), "{stderr:?} does not mention {cause:?}");
    }
}

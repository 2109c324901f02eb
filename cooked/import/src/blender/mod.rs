//! Has an installed Blender export a `.blend`, which nothing else reads faithfully.

mod install;

use std::{
    fs::File,
    io::{self, Read, Seek, SeekFrom},
    path::{Path, PathBuf},
    process::{Child, Command, ExitStatus, Stdio},
    thread,
    time::{Duration, Instant},
};

use crate::{
    Progress,
    error::{Problem, Result},
    folder::read_file,
    limits::{Budget, MAX_BLENDER_SECONDS, MAX_SOURCE_BYTES},
    progress::POLL,
};

const SCRIPT: &str = include_str!("export.py");
/// How much of the end of Blender's output is searched for its error.
const TAIL_BYTES: u64 = 16 << 10;
const QUOTED_CHARACTERS: usize = 400;

pub(crate) struct Blender {
    pub(crate) program: PathBuf,
    pub(crate) time_limit: Duration,
}

impl Blender {
    pub(crate) fn find() -> Result<Self> {
        let program = install::find().ok_or(Problem::Blend)?;
        Ok(Self { program, time_limit: Duration::from_secs(MAX_BLENDER_SECONDS) })
    }

    /// The bytes of a GLB.
    pub(crate) fn export(&self, blend: &Path, progress: &Progress) -> Result<Vec<u8>> {
        progress.advance(0.0)?;
        let name = blend.to_string_lossy();
        // An absolute path cannot be taken for an option.
        let blend = std::path::absolute(blend).map_err(|error| Problem::reading(&name, &error))?;
        if !blend.metadata().map_err(|error| Problem::reading(&name, &error))?.is_file() {
            return Err(Problem::NotAFile(name.into_owned()));
        }
        let scratch = tempfile::tempdir().map_err(|error| self.unusable(&error))?;
        let (glb, log) = (scratch.path().join("export.glb"), scratch.path().join("log"));
        let running = self.start(&blend, &glb, &log, scratch.path()).map_err(|error| self.unusable(&error))?;
        let status = self.wait(running, progress)?;
        if status.success() && glb.exists() {
            return read_file(&glb, "Blender's export", &Budget::new(MAX_SOURCE_BYTES, "bytes of files"));
        }
        Err(Problem::Blender(match complaint(&tail(&log).unwrap_or_default()) {
            Some(complaint) => format!("could not export it, and said: {complaint}"),
            None => format!("could not export it, and did not say why ({status})"),
        }))
    }

    fn start(&self, blend: &Path, glb: &Path, log: &Path, scratch: &Path) -> io::Result<Running> {
        let log = File::create(log)?;
        let mut command = Command::new(&self.program);
        // Blender acts on its arguments in order, so the file's own scripts are turned off before it is opened.
        command.args(["--background", "--factory-startup", "--disable-autoexec"]).arg(blend);
        command.args(["--python-exit-code", "1", "--python-expr", SCRIPT, "--"]).arg(glb);
        // A Blender that is killed cannot clear up its temporary files.
        command.envs(["TMPDIR", "TEMP"].map(|variable| (variable, scratch)));
        command.stdin(Stdio::null()).stdout(log.try_clone()?).stderr(log).spawn().map(Running)
    }

    fn wait(&self, mut running: Running, progress: &Progress) -> Result<ExitStatus> {
        let started = Instant::now();
        loop {
            progress.check()?;
            if let Some(status) = running.0.try_wait().map_err(|error| self.unusable(&error))? {
                return Ok(status);
            }
            if started.elapsed() >= self.time_limit {
                let seconds = self.time_limit.as_secs();
                return Err(Problem::Blender(format!("was stopped at the limit of {seconds} seconds for an export")));
            }
            thread::sleep(POLL);
        }
    }

    fn unusable(&self, error: &io::Error) -> Problem {
        Problem::Blender(format!("could not be run from {}: {error}", self.program.display()))
    }
}

/// A process that does not outlive its handle.
struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        if self.0.kill().is_ok() {
            _ = self.0.wait();
        }
    }
}

fn tail(path: &Path) -> io::Result<String> {
    let (mut file, mut bytes) = (File::open(path)?, Vec::new());
    file.seek(SeekFrom::Start(file.metadata()?.len().saturating_sub(TAIL_BYTES)))?;
    file.take(TAIL_BYTES).read_to_end(&mut bytes)?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

/// The last line that names an error, or else the last of all.
fn complaint(output: &str) -> Option<String> {
    // After the cause, Blender adds a line of its own that only repeats the script.
    let said = output.split("Error: script failed").next().unwrap_or(output);
    let mut lines = said.lines().map(str::trim).filter(|line| !line.is_empty());
    let line = lines.clone().rfind(|line| line.contains("Error: ")).or_else(|| lines.next_back())?;
    Some(line.chars().filter(|character| !character.is_control()).take(QUOTED_CHARACTERS).collect())
}

//! A child process that cannot outlive its journey.

use std::{
    fs,
    os::unix::process::CommandExt,
    process::{Child, Command, ExitStatus, Stdio},
    thread,
};

use tempfile::NamedTempFile;

use super::{eventually, succeeds};

pub(crate) struct Process {
    child: Child,
    description: String,
    leads_group: bool,
    stdout: NamedTempFile,
    stderr: NamedTempFile,
}

impl Process {
    /// Its standard input stays open and silent.
    pub(crate) fn start(command: &mut Command) -> Self {
        let (stdout, stderr) = (NamedTempFile::new().unwrap(), NamedTempFile::new().unwrap());
        let description = format!("{command:?}");
        command.stdin(Stdio::piped()).stdout(stdout.reopen().unwrap()).stderr(stderr.reopen().unwrap());
        let child = command.spawn().unwrap_or_else(|error| panic!("cannot start {description}: {error}"));
        Self { child, description, leads_group: false, stdout, stderr }
    }

    /// For a program that starts others, which must end with it.
    pub(crate) fn start_group(command: &mut Command) -> Self {
        let mut process = Self::start(command.process_group(0));
        process.leads_group = true;
        process
    }

    pub(crate) fn id(&self) -> u32 {
        self.child.id()
    }

    pub(crate) fn is_running(&mut self) -> bool {
        matches!(self.child.try_wait(), Ok(None))
    }

    /// What it has said there so far.
    pub(crate) fn stderr(&self) -> String {
        fs::read_to_string(self.stderr.path()).unwrap_or_default()
    }

    #[track_caller]
    pub(crate) fn wait_for_log(&self, words: &str) {
        eventually(&format!("the log has {words:?}"), || {
            self.stderr().contains(words).then_some(()).ok_or_else(|| self.stderr())
        });
    }

    /// Waits for the line by which a program says that it is ready.
    #[track_caller]
    pub(crate) fn first_line(&mut self) -> String {
        eventually("the program prints a line", || {
            let was_running = self.is_running();
            let printed = fs::read_to_string(self.stdout.path()).unwrap();
            let line = printed.split_once('\n').map(|(line, _)| line.to_owned());
            assert!(was_running || line.is_some(), "{} ended without a word", self.description);
            line.ok_or_else(|| format!("{} is silent", self.description))
        })
    }

    #[track_caller]
    pub(crate) fn wait(&mut self) -> ExitStatus {
        eventually("the program ends", || {
            self.child.try_wait().unwrap().ok_or_else(|| format!("{} still runs", self.description))
        })
    }

    /// Takes a name such as `STOP`.
    #[track_caller]
    pub(crate) fn signal(&mut self, name: &str) {
        assert!(self.is_running(), "{} has ended", self.description);
        assert!(send_signal(name, &self.id().to_string()), "cannot signal {}", self.description);
    }

    /// To it and to all that it has started.
    #[track_caller]
    pub(crate) fn signal_group(&self, name: &str) {
        assert!(send_signal(name, &format!("-{}", self.id())), "cannot signal {}", self.description);
    }

    /// Asks it to end, and expects it to end well.
    #[track_caller]
    pub(crate) fn stop(&mut self) {
        self.signal("TERM");
        let status = self.wait();
        assert!(status.success(), "{} ended with {status}", self.description);
    }

    /// Sends SIGKILL, unless it has ended already.
    pub(crate) fn kill(&mut self) -> ExitStatus {
        if self.leads_group && self.is_running() {
            send_signal("KILL", &format!("-{}", self.id()));
        }
        let _ = self.child.kill();
        self.child.wait().unwrap()
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.kill();
        let complaints = self.stderr();
        if thread::panicking() && !complaints.is_empty() {
            eprintln!("--- stderr of {}\n{complaints}", self.description);
        }
    }
}

/// The standard library sends only SIGKILL, and every shell has `kill` built in.
fn send_signal(name: &str, target: &str) -> bool {
    succeeds(Command::new("sh").args(["-c", r#"kill -s "$0" -- "$1""#, name, target]))
}

//! Jobs that are programs.

use std::{
    io::{Read, Write},
    process::{Command, Stdio},
    str::FromStr,
    thread,
    time::{Duration, Instant},
};

const PATIENCE: Duration = Duration::from_secs(60);
/// More than a room takes.
const MOST_READ: u64 = 2 << 20;

#[derive(Clone)]
pub(super) struct Allowance {
    pub(super) name: String,
    program: String,
    arguments: Vec<String>,
}

impl FromStr for Allowance {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        const FORM: &str = "give a name and a command, such as mail='./send-mail --quiet'";
        let (name, command) = text.split_once('=').ok_or(FORM)?;
        let mut words = shlex::split(command).ok_or(FORM)?.into_iter();
        Ok(Self { name: name.trim().to_owned(), program: words.next().ok_or(FORM)?, arguments: words.collect() })
    }
}

impl Allowance {
    /// No shell runs, and the script's argument is only ever its standard input.
    pub(super) fn run(&self, argument: &str) -> Result<String, String> {
        let failed = |error: std::io::Error| format!("{}: {error}", self.program);
        let mut child = Command::new(&self.program)
            .args(&self.arguments)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .map_err(failed)?;
        let (input, output, argument, start) =
            (child.stdin.take(), child.stdout.take(), argument.to_owned(), Instant::now());
        thread::spawn(move || input.map(|mut input| input.write_all(argument.as_bytes())));
        let reading = thread::spawn(move || {
            let mut bytes = Vec::new();
            let _ = output.map(|output| output.take(MOST_READ).read_to_end(&mut bytes));
            String::from_utf8_lossy(&bytes).trim_end().to_owned()
        });
        while start.elapsed() < PATIENCE {
            match child.try_wait().map_err(failed)? {
                Some(status) if !status.success() => return Err(format!("{} ended with {status}", self.program)),
                Some(_) if reading.is_finished() => {
                    return reading.join().map_err(|_| "its output could not be read".to_owned());
                }
                _ => thread::sleep(Duration::from_millis(10)),
            }
        }
        child.kill().and_then(|()| child.wait()).map_err(failed)?;
        Err(format!("{} took over {} seconds", self.program, PATIENCE.as_secs()))
    }
}

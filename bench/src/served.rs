//! A real editor: `weft serve`, with a socket that stands in for its page.

use std::{
    env, fs,
    io::{BufRead, BufReader},
    net::TcpStream,
    path::Path,
    process::{Child, Command, Stdio},
    thread,
    time::{Duration, Instant},
};

use anyhow::{Context, Result, ensure};
use serde_json::{Value as Json, json};
use tungstenite::{Message, WebSocket};

use crate::{memory, window::SIZE};

/// Linux counts a process's time in these.
const TICKS_PER_SECOND: f64 = 100.0;

pub(crate) struct Served {
    process: Child,
    /// From starting the process.
    pub(crate) first_frame: Duration,
    /// Until the panels have been told of the project, which may be after the first frame.
    pub(crate) panels: Duration,
}

impl Served {
    /// `folder` is as [`crate::scene::project`] leaves it. The page takes every frame from then on.
    pub(crate) fn open(folder: &Path) -> Result<Self> {
        let started = Instant::now();
        let process = weft(folder)?.arg("serve").spawn().context("weft is not beside the benchmarks")?;
        let (mut served, mut line) =
            (Self { process, first_frame: Duration::ZERO, panels: Duration::ZERO }, String::new());
        BufReader::new(served.process.stdout.as_mut().context("weft has no output")?).read_line(&mut line)?;
        let said: Json = line.parse()?;
        let address = said["url"].as_str().and_then(|url| url.strip_prefix("http://")?.split_once("/#"));
        let (host, token) = address.with_context(|| format!("weft serve says {line}"))?;
        let (mut page, _) = tungstenite::client(format!("ws://{host}/api/view?{token}"), TcpStream::connect(host)?)?;
        page.send(json!({ "type": "resize", "width": SIZE[0], "height": SIZE[1], "scale": 1 }).to_string().into())?;
        while served.first_frame.is_zero() || served.panels.is_zero() {
            match take(&mut page)? {
                Message::Binary(_) if served.first_frame.is_zero() => served.first_frame = started.elapsed(),
                Message::Text(event) if served.panels.is_zero() && event.contains(r#""type":"outline""#) => {
                    served.panels = started.elapsed();
                }
                _ => {}
            }
        }
        thread::spawn(move || while take(&mut page).is_ok() {});
        Ok(served)
    }

    /// The share of one core that it takes over this long.
    pub(crate) fn load(&self, span: Duration) -> Result<f64> {
        let before = self.seconds_used()?;
        thread::sleep(span);
        Ok((self.seconds_used()? - before) / span.as_secs_f64())
    }

    /// Waits until it has had little to do for four seconds.
    pub(crate) fn settle(&self) -> Result<()> {
        while self.load(Duration::from_secs(4))? > 0.05 {}
        Ok(())
    }

    /// In megabytes: now, and at its peak.
    pub(crate) fn memory(&self) -> Result<[f64; 2]> {
        memory::of(self.process.id())
    }

    pub(crate) fn close(mut self) -> Result<()> {
        Command::new("kill").arg(self.process.id().to_string()).status()?;
        ensure!(self.process.wait()?.success(), "weft serve did not close cleanly");
        Ok(())
    }

    fn seconds_used(&self) -> Result<f64> {
        let stat = fs::read_to_string(format!("/proc/{}/stat", self.process.id()))?;
        let user_and_system = stat.split(' ').skip(13).take(2).map(str::parse::<f64>);
        Ok(user_and_system.sum::<Result<f64, _>>()? / TICKS_PER_SECOND)
    }
}

impl Drop for Served {
    fn drop(&mut self) {
        let _ = self.process.kill().and_then(|()| self.process.wait());
    }
}

pub(crate) fn weft(folder: &Path) -> Result<Command> {
    let mut command = Command::new(env::current_exe()?.with_file_name("weft"));
    command.env("WEFT_HOME", folder.join("home")).env("WEFT_NETWORK", "loopback").stdout(Stdio::piped());
    command.arg("-C").arg(folder.join("project")).arg("--json");
    Ok(command)
}

fn take(page: &mut WebSocket<TcpStream>) -> Result<Message> {
    let message = page.read()?;
    match &message {
        Message::Binary(_) => page.send(json!({ "type": "shown" }).to_string().into())?,
        Message::Text(event) => ensure!(!event.contains(r#""type":"noViewport""#), "the editor says {event}"),
        _ => {}
    }
    Ok(message)
}

//! Finding the process that holds a project.
//!
//! That process advertises itself in `.weft/owner.json`. A guest holds `.weft/guests` shared while it talks, and an
//! owner that is leaving withdraws its advert and then waits for that lock, so no command is cut off halfway.

use std::{
    fs::{self, File},
    io::{self, Write},
    path::{Path, PathBuf},
    thread,
    time::{Duration, Instant},
};

use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use serde::{Deserialize, Serialize};
use weft_core::{Error, Folder, FolderLock, Result};

use crate::client::Remote;

const GUESTS: &str = "guests";
/// Held shared by each process that waits to hold the project for long.
const WAITING: &str = "waiting";
const POLL: Duration = Duration::from_millis(10);
const WAIT_FOR_GUESTS: Duration = Duration::from_secs(10);
const WAIT_BEFORE_SAYING_SO: Duration = Duration::from_secs(5);

/// Where a server listens, and the secret that it asks for.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Address {
    pub(crate) port: u16,
    pub(crate) token: String,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Advert {
    #[serde(flatten)]
    pub(crate) address: Address,
    /// Whether it stays for as long as someone has a window on it.
    pub(crate) lasting: bool,
}

impl Address {
    /// The token is in the fragment, which a browser sends to nobody.
    pub(crate) fn url(&self) -> String {
        format!("http://127.0.0.1:{}/#token={}", self.port, self.token)
    }
}

/// The way to a project.
pub enum Access {
    /// Nobody held it, and now this process does.
    Held(FolderLock),
    /// Another process holds it, and answers.
    Guest(Remote),
}

impl Access {
    /// Waits only while a short command holds the project.
    pub fn to(folder: &Folder) -> Result<Self> {
        Self::wait(folder, false)
    }

    /// Like [`Access::to`], and waits out any holder that a window could not rely on.
    pub fn lasting(folder: &Folder) -> Result<Self> {
        Self::wait(folder, true)
    }

    /// Never waits, and never takes the project.
    pub fn if_held(folder: &Folder) -> Option<Remote> {
        visit(folder, false)
    }

    /// Whether a window is waiting for a brief holder to let go.
    pub fn is_awaited(folder: &Folder) -> bool {
        book(folder, WAITING).is_ok_and(|waiting| waiting.try_lock().is_err())
    }

    fn wait(folder: &Folder, lasting: bool) -> Result<Self> {
        let mut say_so = Some(Instant::now() + WAIT_BEFORE_SAYING_SO);
        let waiting = book(folder, WAITING)?;
        loop {
            if let Some(lock) = folder.try_lock()? {
                let _ = fs::remove_file(advert_path(folder));
                return Ok(Self::Held(lock));
            }
            if let Some(remote) = visit(folder, lasting) {
                return Ok(Self::Guest(remote));
            }
            if lasting {
                let _ = waiting.try_lock_shared();
            }
            if say_so.take_if(|time| *time < Instant::now()).is_some() {
                tracing::warn!("waiting for another weft command to finish with {}", folder.root().display());
            }
            thread::sleep(POLL);
        }
    }
}

fn visit(folder: &Folder, lasting: bool) -> Option<Remote> {
    let guests = book(folder, GUESTS).ok().filter(|guests| guests.try_lock_shared().is_ok())?;
    let advert = read::<Advert>(&advert_path(folder)).filter(|advert| advert.lasting || !lasting)?;
    Remote::connect(folder, advert.address, guests)
}

pub(crate) fn advertise(folder: &Folder, advert: &Advert) -> Result<()> {
    write_private(&advert_path(folder), advert)
}

pub(crate) fn withdraw(folder: &Folder) {
    let _ = fs::remove_file(advert_path(folder));
    let (Ok(guests), started) = (book(folder, GUESTS), Instant::now()) else { return };
    while guests.try_lock().is_err() && started.elapsed() < WAIT_FOR_GUESTS {
        thread::sleep(POLL);
    }
}

pub(crate) fn read<T: for<'a> Deserialize<'a>>(path: &Path) -> Option<T> {
    serde_json::from_slice(&fs::read(path).ok()?).ok()
}

/// The file holds a token, so only its owner may read it, which is how a temporary file starts out.
pub(crate) fn write_private(path: &Path, value: &impl Serialize) -> Result<()> {
    let write = || -> io::Result<()> {
        let mut file = tempfile::NamedTempFile::new_in(path.parent().unwrap_or(path))?;
        file.write_all(&serde_json::to_vec(value)?)?;
        file.persist(path)?;
        Ok(())
    };
    write().map_err(|error| Error::io(path, error))
}

fn advert_path(folder: &Folder) -> PathBuf {
    folder.private().join("owner.json")
}

fn book(folder: &Folder, name: &str) -> Result<File> {
    let path = folder.private().join(name);
    File::options().create(true).append(true).open(&path).map_err(|error| Error::io(&path, error))
}

/// An editor's address, at which its page also follows a `weft://` link.
pub fn with_link(url: String, link: Option<&str>) -> String {
    link.map_or_else(|| url.clone(), |link| format!("{url}&link={}", utf8_percent_encode(link, NON_ALPHANUMERIC)))
}

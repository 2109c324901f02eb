//! The folder that holds a person's key and settings.

use std::{
    env, fs,
    io::{self, Write},
    path::{Path, PathBuf},
};

use data_encoding::HEXLOWER;

use crate::Identity;

/// A person's folder, and the key in it.
#[derive(Clone, Debug)]
pub struct Home {
    folder: PathBuf,
    identity: Identity,
}

impl Home {
    /// Opens `WEFT_HOME`, or else the system's usual place for settings.
    pub fn from_environment() -> io::Result<Self> {
        let named = env::var_os("WEFT_HOME").filter(|folder| !folder.is_empty()).map(PathBuf::from);
        let folder = named.or_else(|| Some(dirs::config_dir()?.join("weft")));
        Self::open(&folder.ok_or_else(|| io::Error::other("there is no home folder; set WEFT_HOME to one"))?)
    }

    /// Reads the key in `folder`, making one on first use.
    pub fn open(folder: &Path) -> io::Result<Self> {
        let path = folder.join("key");
        let located = |error: io::Error| io::Error::new(error.kind(), format!("{}: {error}", path.display()));
        if !path.exists() {
            create_key(folder, &path).map_err(located)?;
        }
        let text = fs::read_to_string(&path).map_err(located)?;
        let secret = HEXLOWER.decode(text.trim_start_matches('\u{feff}').trim().as_bytes()).ok();
        let secret: [u8; 32] = secret.and_then(|bytes| bytes.try_into().ok()).ok_or_else(|| {
            located(io::Error::other("this is not a Weft key; restore it from a backup, or delete it to start anew"))
        })?;
        Ok(Self { folder: std::path::absolute(folder)?, identity: Identity::from_secret(&secret) })
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    pub fn identity(&self) -> &Identity {
        &self.identity
    }
}

fn create_key(folder: &Path, path: &Path) -> io::Result<()> {
    fs::create_dir_all(folder)?;
    // A temporary file is readable by its owner alone.
    let mut file = tempfile::NamedTempFile::new_in(folder)?;
    writeln!(file, "{}", HEXLOWER.encode(&Identity::generate().secret()))?;
    file.as_file().sync_all()?;
    match file.persist_noclobber(path) {
        // Another process got there first, and its key is the one.
        Err(failure) if failure.error.kind() != io::ErrorKind::AlreadyExists => Err(failure.error),
        _ => Ok(()),
    }
}

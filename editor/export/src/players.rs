//! Finding the prebuilt players that an export is made from.

use std::{
    env, fs,
    path::{Path, PathBuf},
};

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{ExportError, Files};

const VERSION: &str = env!("CARGO_PKG_VERSION");

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
pub enum Platform {
    #[serde(rename = "linux-x86_64")]
    LinuxX86,
    #[serde(rename = "linux-aarch64")]
    LinuxArm,
    #[serde(rename = "macos-x86_64")]
    MacX86,
    #[serde(rename = "macos-aarch64")]
    MacArm,
    #[serde(rename = "windows-x86_64")]
    Windows,
}

pub enum Player {
    Native { executable: Vec<u8>, platform: Platform },
    Web(Files),
}

impl Platform {
    const NAMES: [(&str, Self); 5] = [
        ("linux-x86_64", Self::LinuxX86),
        ("linux-aarch64", Self::LinuxArm),
        ("macos-x86_64", Self::MacX86),
        ("macos-aarch64", Self::MacArm),
        ("windows-x86_64", Self::Windows),
    ];

    /// A system alone stands for its commonest processor.
    pub fn find(name: &str) -> Result<Self, String> {
        let name = name.to_lowercase();
        let whole = if name == "macos" { "macos-aarch64".to_owned() } else { format!("{name}-x86_64") };
        let found = Self::NAMES.into_iter().find(|&(known, _)| known == name || known == whole);
        found.map(|(_, it)| it).ok_or_else(|| format!("the platforms are {}", Self::NAMES.map(|it| it.0).join(", ")))
    }

    fn own() -> Option<Self> {
        Self::find(&format!("{}-{}", env::consts::OS, env::consts::ARCH)).ok()
    }

    fn name(self) -> &'static str {
        Self::NAMES[self as usize].0
    }

    pub(crate) fn suffix(self) -> &'static str {
        if self == Self::Windows { ".exe" } else { "" }
    }
}

impl Player {
    /// `own` is this installation's `weft-player`, and `folders` says where the player of some name may be.
    pub fn native(
        platform: Option<Platform>,
        own: &Path,
        folders: impl Fn(&str) -> Vec<PathBuf>,
    ) -> Result<Self, ExportError> {
        let unknown = || ExportError::Refused("this system has no player of its own; choose a platform".to_owned());
        let platform = platform.or(Platform::own()).ok_or_else(unknown)?;
        let file = format!("weft-player{}", platform.suffix());
        let on_path = env::var_os("PATH").into_iter().flat_map(|path| Vec::from_iter(env::split_paths(&path)));
        let installed =
            [own.to_owned()].into_iter().filter(|own| own.is_absolute()).chain(on_path.map(|it| it.join(&file)));
        let installed = installed.filter(|_| Some(platform) == Platform::own());
        let folders = folders(platform.name());
        let mut places = folders.iter().map(|folder| folder.join(&file)).chain(installed);
        let path = places.find(|path| path.is_file()).ok_or_else(|| missing(platform.name(), &folders, ""))?;
        Ok(Self::Native { executable: fs::read(&path).map_err(|error| ExportError::Io(path, error))?, platform })
    }

    /// The first of these that holds the web player.
    pub fn find_web(folders: &[PathBuf]) -> Result<PathBuf, ExportError> {
        let found = folders.iter().find(|folder| folder.join("index.html").is_file());
        found.cloned().ok_or_else(|| missing("web", folders, ", or run `./dev web` in a checkout of Weft"))
    }

    pub fn web(folder: PathBuf) -> Result<Self, ExportError> {
        let read = |entry: std::io::Result<fs::DirEntry>| {
            let entry = entry?;
            Ok((entry.file_name().to_string_lossy().into_owned(), fs::read(entry.path())?))
        };
        fs::read_dir(&folder)
            .and_then(|entries| entries.map(read).collect())
            .map(Self::Web)
            .map_err(|error| ExportError::Io(folder, error))
    }

    pub fn bytes(&self) -> u64 {
        match self {
            Self::Native { executable, .. } => executable.len() as u64,
            Self::Web(files) => files.values().map(|file| file.len() as u64).sum(),
        }
    }
}

fn missing(name: &str, folders: &[PathBuf], otherwise: &str) -> ExportError {
    let place = folders.first().and_then(|folder| folder.parent()).unwrap_or(Path::new("")).display();
    ExportError::Refused(format!(
        "the {name} player is not installed; get player-{name}.tar.gz from Weft's release {VERSION} and unpack it in {place}{otherwise}"
    ))
}

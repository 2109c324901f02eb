//! The project folder: what is where, and which process holds it.

use std::{
    fs::{self, File, TryLockError},
    path::{Path, PathBuf},
};

use serde::{Deserialize, Serialize};
use serde_json::Value as Json;
use weft_link::ProjectId;
use weft_net::Replica;
use weft_store::{Blobs, Store};

use crate::{Error, ErrorCode, Result, from_json, parse_json};

const MANIFEST: &str = "project.json";
const PRIVATE: &str = ".weft";
const OWN_ID: &str = "id";
/// The version of the folder's layout, and of the registers in its history.
const FORMAT: u32 = 1;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Folder {
    root: PathBuf,
}

/// The right to open a project's store. The system takes it back if the process dies.
#[derive(Debug)]
pub struct FolderLock {
    folder: Folder,
    _file: File,
}

#[derive(Serialize, Deserialize)]
struct Manifest {
    id: String,
    name: String,
    format: u32,
}

impl Folder {
    /// The project in `start`, or in the nearest folder above it.
    pub fn find(start: &Path) -> Result<Self> {
        let not_a_project = |why: &str| {
            let advice = "make a project with `weft new DIR`, or name one with `-C DIR`";
            Error::new(ErrorCode::NotAProject, format!("{} {why}; {advice}", start.display()))
        };
        let start = start.canonicalize().map_err(|_| not_a_project("does not exist"))?;
        let root = start.ancestors().find(|folder| Self::is_project(folder));
        let folder = Self { root: root.ok_or_else(|| not_a_project("is not in a Weft project"))?.to_owned() };
        folder.project_id()?;
        fs::create_dir_all(folder.private()).map_err(|error| Error::io(&folder.private(), error))?;
        Ok(folder)
    }

    pub fn is_project(folder: &Path) -> bool {
        folder.join(MANIFEST).is_file()
    }

    /// Takes a folder that is empty or not there yet.
    pub(super) fn claim(root: &Path) -> Result<Self> {
        let is_clutter = |entry: &fs::DirEntry| [".git", ".DS_Store"].iter().any(|name| entry.file_name() == *name);
        if fs::read_dir(root).is_ok_and(|entries| entries.flatten().any(|entry| !is_clutter(&entry))) {
            let what = if Self::is_project(root) { "is a project already" } else { "is not empty" };
            return Err(Error::refused(format!("{} {what}; choose a new or empty folder", root.display())));
        }
        let claim = || {
            fs::create_dir_all(root)?;
            fs::create_dir(root.join(PRIVATE))?;
            root.canonicalize()
        };
        Ok(Self { root: claim().map_err(|error| Error::io(root, error))? })
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    /// `.weft/`: all that is not for other tools to read.
    pub fn private(&self) -> PathBuf {
        self.root.join(PRIVATE)
    }

    pub(super) fn history(&self) -> PathBuf {
        self.private().join("history.redb")
    }

    pub(super) fn originals(&self) -> PathBuf {
        self.private().join("originals")
    }

    pub(super) fn open_replica(&self) -> Result<Replica> {
        Ok(Replica::open(self.history_id()?, Store::open(&self.history())?, Blobs::new(self.originals()))?)
    }

    pub(super) fn cache(&self) -> PathBuf {
        self.private().join("cache")
    }

    /// The paths in the project of all files under `folder`, without following links.
    pub(crate) fn files_in(&self, folder: &str) -> Vec<String> {
        let within = |entry: fs::DirEntry| {
            let (path, kind) = (format!("{folder}/{}", entry.file_name().to_str()?), entry.file_type().ok()?);
            if kind.is_dir() { Some(self.files_in(&path)) } else { kind.is_file().then(|| vec![path]) }
        };
        fs::read_dir(self.root.join(folder)).into_iter().flatten().flatten().filter_map(within).flatten().collect()
    }

    /// `None` while another process holds the project.
    pub fn try_lock(&self) -> Result<Option<FolderLock>> {
        let path = self.private().join("lock");
        let file = File::options().create(true).append(true).open(&path).map_err(|error| Error::io(&path, error))?;
        match file.try_lock() {
            Ok(()) => Ok(Some(FolderLock { folder: self.clone(), _file: file })),
            Err(TryLockError::WouldBlock) => Ok(None),
            Err(TryLockError::Error(error)) => Err(Error::io(&path, error)),
        }
    }

    /// Differs between a folder and any copy of it, even one at the same path on another machine.
    pub(crate) fn copy_id(&self) -> Vec<u8> {
        let created = fs::metadata(self.private()).and_then(|metadata| metadata.created()).ok();
        let created = created.and_then(|time| time.duration_since(std::time::UNIX_EPOCH).ok()).unwrap_or_default();
        [&created.as_nanos().to_le_bytes(), self.root.as_os_str().as_encoded_bytes()].concat()
    }

    /// The project that the history belongs to. Git may have put another clone's id in the manifest since.
    pub fn history_id(&self) -> Result<ProjectId> {
        let own = fs::read_to_string(self.private().join(OWN_ID)).ok().and_then(|id| id.trim().parse().ok());
        self.project_id().map(|id| own.unwrap_or(id))
    }

    pub(super) fn project_name(&self) -> Result<String> {
        let name = self.manifest()?.1.name.replace(char::is_control, " ");
        let of_folder = || self.root.file_name().unwrap_or_default().display().to_string();
        Ok(if name.trim().is_empty() { of_folder() } else { name })
    }

    fn project_id(&self) -> Result<ProjectId> {
        self.manifest().map(|(id, ..)| id)
    }

    fn manifest(&self) -> Result<(ProjectId, Manifest, Json)> {
        let path = self.root.join(MANIFEST);
        let read = || {
            let json = parse_json(&fs::read(&path)?)?;
            if json["format"].as_u64().is_some_and(|format| format > FORMAT.into()) {
                return Err(Error::refused("this project was made by a newer version of Weft; update Weft to open it"));
            }
            let manifest: Manifest = from_json(json.clone(), "")?;
            let id = manifest.id.trim().parse().map_err(|()| Error::invalid("id: expected 32 hexadecimal digits"))?;
            Ok((id, manifest, json))
        };
        read().map_err(|error| Error { code: ErrorCode::NotAProject, ..error }.at(path.display()))
    }

    pub(super) fn check_history(&self, replica: &Replica) -> Result<()> {
        replica.roster().members().next().map(drop).ok_or_else(|| self.no_history())
    }

    /// Written last, so a folder becomes a project only once it is whole.
    pub(super) fn write_manifest(&self, id: ProjectId, name: &str) -> Result<()> {
        let manifest = Manifest { id: id.to_string(), name: name.to_owned(), format: FORMAT };
        self.write(".gitignore", &format!("{PRIVATE}/\n"))?;
        self.write_identity(id, &manifest)
    }

    /// Gives the folder another id, and keeps whatever else the manifest holds.
    pub(super) fn renew_manifest(&self, id: ProjectId) -> Result<()> {
        let (_, _, mut manifest) = self.manifest()?;
        if let Some(fields) = manifest.as_object_mut() {
            fields.insert("id".to_owned(), id.to_string().into());
        }
        if !self.root.join(".gitignore").exists() {
            self.write(".gitignore", &format!("{PRIVATE}/\n"))?;
        }
        self.write_identity(id, &manifest)
    }

    fn write_identity(&self, id: ProjectId, manifest: &impl Serialize) -> Result<()> {
        self.write(&format!("{PRIVATE}/{OWN_ID}"), &id.to_string())?;
        self.write(MANIFEST, &(serde_json::to_string_pretty(manifest).map_err(Error::invalid)? + "\n"))
    }

    fn write(&self, name: &str, contents: &str) -> Result<()> {
        let path = self.root.join(name);
        weft_store::write_atomically(&path, contents.as_bytes()).map_err(|error| Error::io(&path, error))
    }

    fn no_history(&self) -> Error {
        let message = format!(
            "{} has no history for the id in {MANIFEST}; restore {PRIVATE}/, or get a copy with `weft join`",
            self.root.display()
        );
        Error::new(ErrorCode::NotAProject, message)
    }
}

impl FolderLock {
    pub fn folder(&self) -> &Folder {
        &self.folder
    }
}

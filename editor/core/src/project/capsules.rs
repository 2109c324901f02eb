//! Capsules in files, and those that the project keeps as shared moments.

use std::{fs::File, io::Read, path::Path};

use weft_doc::{Attachment, WorkspaceId};
use weft_game::{Capsule, CapsuleError};
use weft_link::Locator;

use super::Project;
use crate::{Error, Result, editor::Moment};

impl From<CapsuleError> for Error {
    fn from(error: CapsuleError) -> Self {
        if let CapsuleError::Lacking(_) = error { Self::not_found(error) } else { Self::invalid(error) }
    }
}

impl Project {
    /// For one that a game of this project has just given.
    pub(crate) fn stamp(&self, capsule: Capsule, workspace: WorkspaceId) -> Capsule {
        let mut stamped = capsule;
        (stamped.project, stamped.workspace) = (self.id(), workspace.to_string());
        stamped
    }

    /// `source` is a link to a moment, or the path of a file.
    pub(crate) fn read_capsule(&self, source: &str) -> Result<Capsule> {
        if !Locator::is_link(source) {
            return read(Path::new(source))
                .and_then(|bytes| self.own_capsule(&bytes))
                .map_err(|error| error.at(source));
        }
        let Locator { project, moment, .. } = source.parse()?;
        if project.to_string() != self.id() {
            return Err(Error::not_found("the link is to another project"));
        }
        let (_, file) = self.editor()?.moment(&moment.ok_or_else(|| Error::invalid("the link is not to a moment"))?)?;
        let blobs = self.replica.lock().blobs().clone();
        if !blobs.contains(&file.hash) {
            return Err(Error::not_found("the moment's capsule is still on its way to this copy; try again shortly"));
        }
        self.own_capsule(&read(&blobs.path(&file.hash))?)
    }

    pub(crate) fn own_capsule(&self, bytes: &[u8]) -> Result<Capsule> {
        let capsule = Capsule::decode(bytes)?;
        if capsule.project != self.id() {
            return Err(Error::refused("the capsule is from another project"));
        }
        Ok(capsule)
    }

    pub(crate) fn write_capsule(&self, capsule: &Capsule, path: &Path) -> Result<()> {
        weft_store::write_atomically(path, &encode(capsule)?).map_err(|error| Error::io(path, error))
    }

    /// Stores it for the whole team.
    pub(crate) fn share(&self, capsule: &Capsule) -> Result<Moment> {
        let (_not_collected, bytes) = (self.importing.read(), encode(capsule)?);
        let blobs = self.replica.lock().blobs().clone();
        let hash = blobs.insert(&bytes).map_err(|error| Error::io(&self.folder.originals(), error))?;
        let file = Attachment { path: format!("the moment at tick {}", capsule.tick), hash, size: bytes.len() as u64 };
        self.editor()?.add_moment(capsule, file)
    }

    fn id(&self) -> String {
        self.replica.lock().roster().project().to_string()
    }
}

fn encode(capsule: &Capsule) -> Result<Vec<u8>> {
    Some(capsule.encode()).filter(|bytes| bytes.len() <= Capsule::MAX_BYTES).ok_or(CapsuleError::Oversized.into())
}

fn read(path: &Path) -> Result<Vec<u8>> {
    let (file, mut bytes) = (File::open(path)?, Vec::new());
    if file.metadata()?.len() > Capsule::MAX_BYTES as u64 {
        return Err(CapsuleError::Oversized.into());
    }
    file.take(Capsule::MAX_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    Ok(bytes)
}

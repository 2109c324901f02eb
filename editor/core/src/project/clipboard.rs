//! What a person last copied. It is a file in their `WEFT_HOME`, so all of their editors and commands share it.

use std::{fs, io, path::PathBuf};

use serde::{Deserialize, Serialize};
use weft_store::Blobs;

use super::Project;
use crate::{
    Error, Location, Result,
    transaction::{Clipping, Drafting},
};

const FILE: &str = "clipboard";
/// Comes first, and then a [`Clipboard`] in postcard.
const HEADING: &[u8] = b"weft clipboard 1\n";

#[derive(Serialize, Deserialize)]
pub(crate) struct Clipboard {
    /// Those of the project that it was copied from.
    originals: PathBuf,
    clipping: Clipping,
}

impl Clipboard {
    pub(crate) fn label(&self) -> String {
        match self.clipping.count() {
            1 => "Paste 1 entity".to_owned(),
            count => format!("Paste {count} entities"),
        }
    }

    pub(crate) fn paste(&self, drafting: &mut Drafting<'_>) -> Result<()> {
        drafting.paste(&self.clipping)
    }
}

impl Project {
    /// Returns how many of the entities are not inside another.
    pub(crate) fn copy(&self, location: Location, entities: &[String]) -> Result<usize> {
        let mut clipping = Clipping::default();
        self.editor()?.rehearse(location, |drafting| drafting.clip(entities).map(|it| clipping = it))?;
        let (count, file) = (clipping.count(), self.user.home.folder().join(FILE));
        let clipboard = Clipboard { originals: self.folder.originals(), clipping };
        let bytes = postcard::to_extend(&clipboard, HEADING.to_vec()).map_err(Error::invalid)?;
        weft_store::write_atomically(&file, &bytes).map_err(|error| Error::io(&file, error))?;
        Ok(count)
    }

    /// Gives `paste` the clipboard, once the originals that it needs are stored here. The editor must not be held.
    pub(crate) fn with_clipboard<T>(&self, paste: impl FnOnce(&Clipboard) -> Result<T>) -> Result<T> {
        let file = self.user.home.folder().join(FILE);
        let bytes = fs::read(&file).map_err(|error| match error.kind() {
            io::ErrorKind::NotFound => Error::refused("Nothing has been copied yet."),
            _ => Error::io(&file, error),
        })?;
        let clipboard: Option<Clipboard> = bytes.strip_prefix(HEADING).and_then(|it| postcard::from_bytes(it).ok());
        let clipboard =
            clipboard.ok_or_else(|| Error::refused("The clipboard cannot be read. Copy the entities again."))?;

        let _importing = self.importing.read();
        let (theirs, ours) = (Blobs::new(clipboard.originals.clone()), self.replica.lock().blobs().clone());
        // Within one project, an original that is still on its way from a peer is no obstacle.
        let is_elsewhere = clipboard.originals != self.folder.originals();
        for hash in clipboard.clipping.originals().filter(|hash| is_elsewhere && !ours.contains(hash)) {
            let gone =
                |_| Error::refused("An asset is no longer in the project that this was copied from. Copy it again.");
            ours.insert(&theirs.read(&hash).map_err(gone)?)?;
        }
        paste(&clipboard)
    }
}

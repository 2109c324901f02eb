//! Checking a project's store, and getting back what is damaged.

use std::{fs, io, path::Path, sync::Arc, time::Duration};

use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use tokio::runtime::Handle;
use ts_rs::TS;
use weft_doc::Attachment;
use weft_link::unix_millis;
use weft_net::{Node, Replica};
use weft_store::{Blobs, Store};

use super::{FolderLock, Project, User};
use crate::{Error, ErrorCode, Result};

const PATIENCE: Duration = Duration::from_secs(10);

#[derive(Debug, Default, Serialize, Deserialize, TS)]
pub struct Checkup {
    /// How many were checked.
    pub changes: usize,
    pub files: usize,
    pub mended: Vec<String>,
    /// What is still wrong.
    pub problems: Vec<String>,
}

impl Project {
    /// If the history is damaged, makes a new one of its sound changes and those of peers, and says what it did.
    ///
    /// The damaged store is kept, with the visible files as they were: they may show edits that no peer had.
    pub fn mend_history(lock: &FolderLock, user: &User, runtime: &Handle) -> Result<Option<String>> {
        let (folder, history) = (lock.folder(), lock.folder().history());
        let is_sound = |mut replica: Replica| {
            let count = replica.history().entries().len();
            (count > 0 || Store::spare(&history).is_err()) && (0..count).all(|position| replica.is_sound(position))
        };
        if folder.open_replica().is_ok_and(is_sound) {
            return Ok(None);
        }

        let fresh = history.with_extension("mending");
        let _ = fs::remove_file(&fresh);
        let replica =
            Replica::salvage(folder.history_id()?, &history, Store::open(&fresh)?, Blobs::new(folder.originals()))?;
        let (saved, replica) = (replica.history().entries().len(), Arc::new(Mutex::new(replica)));
        let reached = runtime.block_on(async {
            let node = Node::start(replica.clone(), user.node_options(folder, None), ()).await?;
            let reached = node.sync(PATIENCE).await.len();
            node.close().await;
            Ok::<_, Error>(reached)
        })?;
        let fetched = replica.lock().history().entries().len() - saved;
        drop(replica);
        if saved + fetched == 0 {
            let _ = fs::remove_file(&fresh);
            let advice = "try again while a teammate or a relay has the project open, or restore a backup";
            return Err(Error::new(
                ErrorCode::Unreachable,
                format!("the history cannot be read, and no peer gave it; {advice}"),
            ));
        }

        let aside = folder.private().join(format!("damaged-{}", unix_millis()));
        let set_aside = || {
            fs::create_dir(&aside)?;
            for file in ["Scenes", "Prefabs", "Scripts"].iter().flat_map(|name| folder.files_in(name)) {
                let copy = aside.join(&file);
                fs::create_dir_all(copy.parent().unwrap_or(&aside))?;
                fs::copy(folder.root().join(file), copy)?;
            }
            fs::copy(&history, aside.join("history.redb"))?;
            fs::rename(&fresh, &history)
        };
        set_aside().map_err(|error| Error::io(&aside, error))?;
        let rest = if reached == 0 {
            "no peer answered, so the rest follow at the next sync".to_owned()
        } else {
            format!("{fetched} came from peers")
        };
        Ok(Some(format!(
            "the history: {saved} changes were sound, and {rest}; what was there is in {}",
            aside.display()
        )))
    }

    /// Checks every change and every original. With `mend`, gets a bad original from `Assets/` or from a peer.
    pub(crate) fn check_up(self: &Arc<Self>, mend: bool) -> Result<Checkup> {
        let (changes, files, blobs) = {
            let replica = self.replica.lock();
            (
                replica.history().entries().len(),
                replica.named_files().cloned().collect::<Vec<_>>(),
                replica.blobs().clone(),
            )
        };
        let mut checkup = Checkup { changes, files: files.len(), ..Checkup::default() };
        let unsound = (0..changes).filter(|&position| !self.replica.lock().is_sound(position)).count();
        if unsound > 0 {
            checkup.problems.push(format!(
                "{unsound} of the changes on disk are damaged; close the project, and run `weft doctor`"
            ));
        }

        let mut bad: Vec<Attachment> = files.into_iter().filter(|file| !blobs.is_sound(&file.hash)).collect();
        bad.sort_by(|one, other| one.path.cmp(&other.path));
        if mend && !bad.is_empty() {
            let visible = self.folder.files_in("Assets");
            for file in &bad {
                if !visible.iter().any(|path| adopt(&self.folder.root().join(path), file, &blobs).is_ok())
                    && blobs.contains(&file.hash)
                {
                    blobs.remove(&file.hash)?;
                }
                self.replica.lock().look_for_file(file.hash);
            }
            if self.replica.lock().missing_files() > 0 {
                self.runtime.block_on(self.go_online()?.sync(PATIENCE));
            }
        }
        for file in bad {
            match (mend, blobs.contains(&file.hash)) {
                (true, true) => checkup.mended.push(format!("the original of {}", file.path)),
                (true, false) => {
                    checkup.problems.push(format!("no peer in reach has {}; it follows when one does", file.path));
                }
                (false, _) => checkup.problems.push(format!("the original of {} is missing or damaged", file.path)),
            }
        }
        Ok(checkup)
    }
}

/// For a store that does not open.
pub(super) fn advise(error: Error) -> Error {
    match error.code == ErrorCode::Io && !error.message.contains("weft doctor") {
        true => Error { message: format!("{error}; `weft doctor` may mend it"), ..error },
        false => error,
    }
}

/// Stores the file at `path` as the original of `file`, if it is that.
fn adopt(path: &Path, file: &Attachment, blobs: &Blobs) -> io::Result<()> {
    if fs::metadata(path)?.len() != file.size {
        return Err(io::ErrorKind::InvalidData.into());
    }
    let mut original = blobs.writer(file.hash)?;
    io::copy(&mut fs::File::open(path)?, &mut original)?;
    original.finish()
}

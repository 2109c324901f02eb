//! Freeing the disk of originals and cooked assets that nothing needs.
//!
//! Any change can be undone, restored or looked at, so an original stays for as long as one names it. The others are
//! left by imports that were refused, cancelled or cut short.

use std::collections::HashMap;

use blake3::Hash;
use weft_doc::{Attachment, Position};
use weft_net::Replica;

use super::Project;
use crate::{Error, Result};

impl Project {
    /// Returns how many files it removes, and their bytes.
    pub(crate) fn collect(&self, dry_run: bool) -> Result<(u64, u64)> {
        let _no_imports = self.importing.write();
        let sizes = [self.collect_originals(dry_run)?, self.collect_cache(dry_run)?].concat();
        Ok((sizes.len() as u64, sizes.iter().sum()))
    }

    /// A file on its way from a peer has no hash for a name yet, and is fetched only once a change names it.
    fn collect_originals(&self, dry_run: bool) -> Result<Vec<u64>> {
        let blobs = self.replica.lock().blobs().clone();
        let failed = |error| Error::io(&self.folder.originals(), error);
        let (mut unnamed, mut position) = (blobs.sizes().map_err(failed)?, 0);
        loop {
            // Edits go on between one change and the next. After the last the replica stays locked, because a change
            // that found its file here would never have it fetched.
            let mut replica = self.replica.lock();
            if unnamed.is_empty() || position == replica.history().entries().len() {
                unnamed.keys().filter(|_| !dry_run).try_for_each(|hash| blobs.remove(hash)).map_err(failed)?;
                return Ok(unnamed.into_values().collect());
            }
            strike_named(&mut replica, position, &mut unnamed)?;
            position += 1;
        }
    }

    fn collect_cache(&self, dry_run: bool) -> Result<Vec<u64>> {
        let mut digests = Vec::new();
        let workspaces = self.editor()?.workspaces();
        for workspace in workspaces.iter().filter_map(|workspace| workspace.id.parse().ok()) {
            digests.extend(self.editor()?.catalog(workspace)?.each_asset().map(|(_, asset)| asset.digest()));
        }
        let (cache, failed) = (self.library.cache(), |error| Error::io(&self.folder.cache(), error));
        let unused = cache.unused(&digests).map_err(failed)?;
        if !dry_run {
            cache.retain(&digests).map_err(failed)?;
        }
        Ok(unused.into_iter().map(|(_, size)| size).collect())
    }
}

fn strike_named(replica: &mut Replica, position: Position, unnamed: &mut HashMap<Hash, u64>) -> Result<()> {
    let change = replica.change(position)?;
    let lists = change.writes.iter().filter(|write| write.key.field() == Attachment::FIELD);
    for file in lists.filter_map(|write| Attachment::decode(&write.value)).flatten() {
        unnamed.remove(&file.hash);
    }
    Ok(())
}

//! Which of the files that changes name have not arrived yet.

use std::collections::HashMap;

use blake3::Hash;
use weft_doc::{Attachment, Change};
use weft_store::Blobs;

pub(crate) struct Files {
    pub(crate) blobs: Blobs,
    /// With each file's size.
    pub(crate) missing: HashMap<Hash, u64>,
    /// Rises whenever `missing` changes.
    pub(crate) version: u64,
}

impl Files {
    pub(crate) fn new(blobs: Blobs) -> Self {
        Self { blobs, missing: HashMap::new(), version: 1 }
    }

    pub(crate) fn note(&mut self, change: &Change) {
        let lists = change.writes.iter().filter(|write| write.key.field() == Attachment::FIELD);
        for file in lists.filter_map(|write| Attachment::decode(&write.value)).flatten() {
            if self.blobs.contains(&file.hash) {
                self.missing.remove(&file.hash);
            } else {
                self.missing.insert(file.hash, file.size);
            }
            self.version += 1;
        }
    }

    pub(crate) fn arrived(&mut self, hash: &Hash) {
        self.missing.remove(hash);
        self.version += 1;
    }
}

//! The files that changes name, and which of them have not arrived yet.

use std::collections::HashMap;

use blake3::Hash;
use weft_doc::{Attachment, Change};
use weft_store::Blobs;

/// A file that has not arrived yet.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Transfer {
    pub file: Attachment,
    pub received: u64,
}

pub(crate) struct Files {
    pub(crate) blobs: Blobs,
    /// As the first change to name each has it.
    pub(crate) named: HashMap<Hash, Attachment>,
    /// Of all that are named.
    pub(crate) bytes: u64,
    /// With how many bytes of each are here.
    pub(crate) missing: HashMap<Hash, u64>,
    /// Rises whenever a file goes missing or arrives.
    pub(crate) version: u64,
}

impl Files {
    pub(crate) fn new(blobs: Blobs) -> Self {
        Self { blobs, named: HashMap::new(), bytes: 0, missing: HashMap::new(), version: 1 }
    }

    pub(crate) fn note(&mut self, change: &Change) {
        attachments(change).for_each(|file| self.name(file));
    }

    pub(crate) fn name(&mut self, file: Attachment) {
        let hash = file.hash;
        self.named.entry(hash).or_insert_with(|| {
            self.bytes = self.bytes.saturating_add(file.size);
            file
        });
        self.look_for(hash);
    }

    pub(crate) fn look_for(&mut self, hash: Hash) {
        if self.blobs.contains(&hash) {
            self.missing.remove(&hash);
        } else if self.named.contains_key(&hash) {
            self.missing.entry(hash).or_default();
        }
        self.version += 1;
    }

    /// How many bytes the files that only these changes name come to.
    pub(crate) fn added_by<'a>(&self, changes: impl Iterator<Item = &'a Change>) -> u64 {
        let mut sizes = HashMap::new();
        for file in changes.flat_map(attachments).filter(|file| !self.named.contains_key(&file.hash)) {
            sizes.entry(file.hash).or_insert(file.size);
        }
        sizes.into_values().fold(0, u64::saturating_add)
    }
}

fn attachments(change: &Change) -> impl Iterator<Item = Attachment> {
    let lists = change
        .writes
        .iter()
        .filter(|it| it.key.as_str().ends_with(Attachment::FIELD) && it.key.field() == Attachment::FIELD);
    lists.filter_map(|write| Attachment::decode(&write.value)).flatten()
}

impl crate::Replica {
    pub fn blobs(&self) -> &Blobs {
        &self.files.blobs
    }

    /// Every file that a change names, whether or not it is here.
    pub fn named_files(&self) -> impl Iterator<Item = &Attachment> {
        self.files.named.values()
    }

    /// How many files that the history names are not here yet.
    pub fn missing_files(&self) -> usize {
        self.files.missing.len()
    }

    pub fn transfers(&self) -> impl Iterator<Item = Transfer> {
        self.files.missing.iter().map(|(hash, &received)| Transfer { file: self.files.named[hash].clone(), received })
    }

    /// Notices that a file has arrived, or has been removed and must be fetched again.
    pub fn look_for_file(&mut self, hash: Hash) {
        self.files.look_for(hash);
        self.mark_changed();
    }

    pub(crate) fn note_progress(&mut self, hash: Hash, received: u64) {
        self.files.missing.entry(hash).and_modify(|held| *held = received);
        self.mark_changed();
    }
}

//! Keeping a replica and a bucket level. What comes from the bucket is checked as a peer's changes are.

use std::{
    collections::{BTreeMap, HashSet},
    sync::Arc,
    time::Duration,
};

use anyhow::Result;
use blake3::Hash;
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use tokio::{task::block_in_place, time::sleep};
use weft_link::PersonId;
use weft_net::{Bundled, Observer, Replica, SharedReplica, Waiting};

use crate::bucket::Bucket;

const POLL: Duration = Duration::from_secs(2);

pub(crate) struct Mirror {
    bucket: Bucket,
    /// This relay's log.
    writer: String,
    replica: SharedReplica,
    progress: tokio::sync::Mutex<Progress>,
    uploaded: Mutex<HashSet<Hash>>,
    /// Why the last pass failed, if it did.
    failures: Mutex<BTreeMap<Pass, String>>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Pass {
    History,
    Files,
}

#[derive(Default, Serialize, Deserialize)]
struct Progress {
    /// The next bundle of each relay's log.
    next: BTreeMap<String, u64>,
    bundled: Bundled,
}

impl Mirror {
    pub(crate) fn new(bucket: Bucket, relay: PersonId, replica: SharedReplica) -> Arc<Self> {
        let stored = replica.lock().local_value(&bucket.to_string()).ok().flatten();
        let progress: Progress = stored.and_then(|bytes| postcard::from_bytes(&bytes).ok()).unwrap_or_default();
        let (writer, (uploaded, failures)) = (relay.to_string(), Default::default());
        Arc::new(Self { bucket, writer, replica, progress: progress.into(), uploaded, failures })
    }

    pub(crate) fn failure(&self) -> Option<String> {
        self.failures.lock().values().next().cloned()
    }

    pub(crate) async fn level(&self) {
        self.note(Pass::History, self.level_history().await);
        self.note(Pass::Files, self.level_files().await);
    }

    pub(crate) async fn follow_history(self: Arc<Self>) {
        loop {
            sleep(POLL).await;
            self.note(Pass::History, self.level_history().await);
        }
    }

    /// Apart from the history, so that a large file holds up no edit.
    pub(crate) async fn follow_files(self: Arc<Self>) {
        loop {
            sleep(POLL).await;
            self.note(Pass::Files, self.level_files().await);
        }
    }

    /// Writes the history that the bucket lacks. While the bucket is failing, the disk alone must do.
    pub(crate) async fn flush(&self) {
        if !self.failures.lock().contains_key(&Pass::History) {
            self.note(Pass::History, self.push(&mut *self.progress.lock().await).await);
        }
    }

    async fn level_history(&self) -> Result<()> {
        let writers = self.bucket.writers().await?;
        let progress = &mut *self.progress.lock().await;
        let stuck = self.pull(&writers, progress).await?;
        self.push(progress).await?;
        let bytes = postcard::to_stdvec(progress)?;
        self.with_replica(|replica| replica.set_local_value(&self.bucket.to_string(), &bytes))?;
        stuck.map_or(Ok(()), Err)
    }

    /// Also returns why a log could not be read to its end.
    async fn pull(&self, writers: &[String], progress: &mut Progress) -> Result<Option<anyhow::Error>> {
        // A bundle in one log may follow changes that are in another.
        loop {
            let (before, mut stuck) = (progress.next.clone(), None);
            for writer in writers {
                let next = progress.next.entry(writer.clone()).or_default();
                while let Some(bundle) = self.bucket.bundle(writer, *next).await? {
                    if let Err(error) = self.with_replica(|replica| replica.unbundle(bundle, &mut progress.bundled)) {
                        stuck = Some(anyhow::Error::from(error).context(format!("bundle {next} of relay {writer}")));
                        break;
                    }
                    *next += 1;
                }
            }
            if stuck.is_none() || progress.next == before {
                return Ok(stuck);
            }
        }
    }

    async fn push(&self, progress: &mut Progress) -> Result<()> {
        loop {
            let mut bundled = progress.bundled.clone();
            if let Some(bundle) = self.with_replica(|replica| replica.bundle(&mut bundled))? {
                let next = progress.next.entry(self.writer.clone()).or_default();
                self.bucket.add_bundle(&self.writer, *next, &bundle).await?;
                *next += 1;
                progress.bundled = bundled;
            } else {
                progress.bundled = bundled;
                return Ok(());
            }
        }
    }

    async fn level_files(&self) -> Result<()> {
        let (blobs, files) = self.with_replica(|replica| {
            let uploaded = self.uploaded.lock();
            let files = replica.named_files().filter(|file| !uploaded.contains(&file.hash));
            (replica.blobs().clone(), files.map(|file| (file.hash, file.size)).collect::<Vec<_>>())
        });
        let mut outcome = Ok(());
        for (hash, size) in files {
            if blobs.contains(&hash) {
                self.upload(hash).await?;
            } else {
                // One damaged object must not keep the others away.
                match self.bucket.download((hash, size), &blobs).await {
                    Ok(true) => self.with_replica(|replica| replica.look_for_file(hash)),
                    Ok(false) => {}
                    Err(error) => outcome = Err(error),
                }
            }
        }
        outcome
    }

    async fn upload(&self, hash: Hash) -> Result<()> {
        self.bucket.upload(&hash, &self.with_replica(|replica| replica.blobs().clone())).await?;
        self.uploaded.lock().insert(hash);
        Ok(())
    }

    fn note(&self, pass: Pass, outcome: Result<()>) {
        let mut failures = self.failures.lock();
        match outcome.map_err(|error| format!("{}: {error:#}", self.bucket)) {
            Ok(()) => drop(failures.remove(&pass)),
            Err(failure) => {
                if failures.insert(pass, failure.clone()).is_none() {
                    tracing::warn!("{failure}; trying again until it works");
                }
            }
        }
    }

    fn with_replica<T>(&self, action: impl FnOnce(&mut Replica) -> T) -> T {
        block_in_place(|| action(&mut self.replica.lock()))
    }
}

/// Has a peer hear that something is stored only once the bucket, if there is one, has it.
pub(crate) struct Mirrored(pub(crate) Option<Arc<Mirror>>);

impl Observer for Mirrored {
    fn secure_history(&self) -> Waiting<'_> {
        let mirror = self.0.clone();
        // A link that closes must not cut a write short, and leave it unknown whether the bundle is there.
        let flushing = mirror.map(|mirror| tokio::spawn(async move { mirror.flush().await }));
        Box::pin(async move {
            if let Some(flushing) = flushing {
                let _ = flushing.await;
            }
        })
    }

    fn secure_file(&self, hash: Hash) -> Waiting<'_> {
        Box::pin(async move {
            if let Some(mirror) = self.0.as_ref().filter(|mirror| mirror.failure().is_none()) {
                mirror.note(Pass::Files, mirror.upload(hash).await);
            }
        })
    }
}

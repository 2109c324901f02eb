//! Fetching a file by its hash. Each file has a stream of its own, which gives way to edits.
//!
//! The sender starts with the file's [`Outline`], so the receiver checks each piece before it keeps it, and then says
//! how much it has already.

use std::{
    fs::File,
    io::{self, Read, Seek, SeekFrom},
};

use blake3::Hash;
use serde::{Deserialize, Serialize};
use tokio::{
    sync::{mpsc, watch},
    task::{block_in_place, spawn_blocking},
    time::timeout,
};
use weft_store::{Blobs, Outline};

use crate::{Connection, FrameReader, FrameWriter, LinkError, frames::STALL};

/// Below that of a link's main stream.
const PRIORITY: i32 = -1;
const CHUNK_BYTES: usize = 256 << 10;
/// How many pieces or chunks wait between the disk and the link.
const QUEUE: usize = 4;

/// The first message on each stream beside the main one of a link between copies.
#[derive(Serialize, Deserialize)]
pub enum Errand {
    File(Hash),
    /// One question and its answer follow.
    Inquiry,
}

/// Asks the peer for a file of `size` bytes, and returns whether it had it. `progress` is told how many are here.
pub async fn fetch(
    connection: &Connection,
    (hash, size): (Hash, u64),
    blobs: &Blobs,
    mut progress: impl FnMut(u64),
) -> Result<bool, LinkError> {
    let (mut writer, mut reader) = FrameWriter::open(connection).await?;
    writer.send(&Errand::File(hash)).await?;
    let answer = timeout(STALL, reader.receive::<Option<Outline>>(Outline::MAX_BYTES));
    let Some(outline) = answer.await.map_err(|_| LinkError::Stalled)?? else { return Ok(false) };

    let mut download = block_in_place(|| blobs.download(hash, size, outline))?;
    writer.send(&download.received()).await?;
    let (mut received, (arrived, mut pieces)) = (download.received(), mpsc::channel::<Vec<u8>>(QUEUE));
    progress(received);
    let (stored, mut storing) = watch::channel(received);
    // Checking and writing go on while the next piece arrives.
    let store = spawn_blocking(move || {
        while let Some(piece) = pieces.blocking_recv() {
            download.append(&piece)?;
            stored.send_replace(download.received());
        }
        io::Result::Ok(download)
    });
    let receive = async move {
        while received < size {
            let length = (size - received).min(Outline::PIECE_BYTES as u64) as usize;
            let mut piece = Vec::with_capacity(length);
            reader.fill(&mut piece, length).await?;
            received += length as u64;
            arrived.send(piece).await.map_err(LinkError::lost)?;
        }
        Ok::<_, LinkError>(())
    };
    let outcome = tokio::select! {
        outcome = receive => outcome,
        () = report(&mut storing, &mut progress) => Ok(()),
    };
    report(&mut storing, &mut progress).await;
    let download = store.await.map_err(LinkError::lost)??;
    outcome?;
    // Here and not on that thread, which outlives a fetch that is called off.
    block_in_place(|| download.finish())?;
    Ok(true)
}

/// Returns once nothing more will be stored.
async fn report(stored: &mut watch::Receiver<u64>, progress: &mut impl FnMut(u64)) {
    while stored.changed().await.is_ok() {
        let bytes = *stored.borrow();
        progress(bytes);
    }
}

/// Answers one [`fetch`].
pub async fn serve(
    (mut writer, mut reader): (FrameWriter, FrameReader),
    hash: Hash,
    blobs: &Blobs,
) -> Result<(), LinkError> {
    let outline = block_in_place(|| blobs.outline(&hash)).ok();
    writer.0.set_priority(PRIORITY).map_err(LinkError::lost)?;
    writer.send(&outline).await?;
    if outline.is_some() {
        let mut file = File::open(blobs.path(&hash))?;
        file.seek(SeekFrom::Start(reader.receive(16).await?))?;
        let (read, mut chunks) = mpsc::channel(QUEUE);
        let reading = spawn_blocking(move || {
            loop {
                let mut chunk = Vec::with_capacity(CHUNK_BYTES);
                if (&mut file).take(CHUNK_BYTES as u64).read_to_end(&mut chunk)? == 0
                    || read.blocking_send(chunk).is_err()
                {
                    return io::Result::Ok(());
                }
            }
        });
        while let Some(chunk) = chunks.recv().await {
            writer.send_chunk(chunk).await?;
        }
        reading.await.map_err(LinkError::lost)??;
    }
    writer.finish().await;
    Ok(())
}

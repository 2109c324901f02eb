//! Fetching a file by its hash. Each file has a stream of its own, which gives way to edits.
//!
//! The sender starts with the file's [`Outline`], so the receiver checks each piece before it keeps it, and then says
//! how much it has already.

use std::{
    fs::File,
    io::{Read, Seek, SeekFrom},
};

use blake3::Hash;
use tokio::{task::block_in_place, time::timeout};
use weft_store::{Blobs, Outline};

use crate::{Connection, FrameReader, FrameWriter, LinkError, frames::STALL};

/// Below that of a link's main stream.
const PRIORITY: i32 = -1;

/// Asks the peer for a file of `size` bytes, and returns whether it had it. `progress` is told how many are here.
pub async fn fetch(
    connection: &Connection,
    (hash, size): (Hash, u64),
    blobs: &Blobs,
    mut progress: impl FnMut(u64),
) -> Result<bool, LinkError> {
    let (mut writer, mut reader) = FrameWriter::open(connection).await?;
    writer.send(&hash).await?;
    let answer = timeout(STALL, reader.receive::<Option<Outline>>(Outline::MAX_BYTES));
    let Some(outline) = answer.await.map_err(|_| LinkError::Stalled)?? else { return Ok(false) };

    let mut download = block_in_place(|| blobs.download(hash, size, outline))?;
    writer.send(&download.received()).await?;
    let mut piece = Vec::new();
    while let Some(length) = download.next_length() {
        progress(download.received());
        piece.clear();
        piece.reserve(length);
        reader.fill(&mut piece, length).await?;
        block_in_place(|| download.append(&piece))?;
    }
    block_in_place(|| download.finish())?;
    Ok(true)
}

/// Answers one [`fetch`].
pub async fn serve((mut writer, mut reader): (FrameWriter, FrameReader), blobs: &Blobs) -> Result<(), LinkError> {
    let hash: Hash = reader.receive(64).await?;
    let outline = block_in_place(|| blobs.outline(&hash)).ok();
    writer.0.set_priority(PRIORITY).map_err(LinkError::lost)?;
    writer.send(&outline).await?;
    if outline.is_some() {
        let mut file = File::open(blobs.path(&hash))?;
        file.seek(SeekFrom::Start(reader.receive(16).await?))?;
        let mut piece = vec![0; Outline::PIECE_BYTES];
        while let length @ 1.. = block_in_place(|| file.read(&mut piece))? {
            writer.send_bytes(&piece[..length]).await?;
        }
    }
    writer.finish().await;
    Ok(())
}

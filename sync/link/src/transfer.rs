//! Fetching a file by its hash. Each file has a stream of its own, so it never holds up an edit.

use std::{io::Write, time::Duration};

use blake3::Hash;
use tokio::{io::AsyncReadExt, task::block_in_place, time::timeout};
use weft_store::Blobs;

use crate::{Connection, FrameReader, FrameWriter, LinkError};

const CHUNK_BYTES: usize = 256 << 10;
/// A peer that sends nothing for this long gives up its turn, so that another can be asked.
const STALL: Duration = Duration::from_secs(20);

/// Asks the peer for a file of `size` bytes, and stores it if it matches `hash`. Returns whether the peer had it.
pub async fn fetch(connection: &Connection, hash: Hash, size: u64, blobs: &Blobs) -> Result<bool, LinkError> {
    let (mut writer, mut reader) = FrameWriter::open(connection).await?;
    writer.send(&hash).await?;
    if !timeout(STALL, reader.receive::<bool>(1)).await.map_err(LinkError::lost)?? {
        return Ok(false);
    }

    let mut file = blobs.writer(hash)?;
    let mut stream = reader.0.take(size);
    let mut chunk = vec![0; CHUNK_BYTES];
    loop {
        match timeout(STALL, stream.read(&mut chunk)).await.map_err(LinkError::lost)?.map_err(LinkError::lost)? {
            0 => break,
            length => file.write_all(&chunk[..length])?,
        }
    }
    block_in_place(|| file.finish())?;
    Ok(true)
}

/// Answers one [`fetch`].
pub async fn serve((mut writer, mut reader): (FrameWriter, FrameReader), blobs: &Blobs) -> Result<(), LinkError> {
    let hash: Hash = reader.receive(64).await?;
    let file = tokio::fs::File::open(blobs.path(&hash)).await;
    writer.send(&file.is_ok()).await?;
    if let Ok(file) = file {
        let mut file = tokio::io::BufReader::with_capacity(CHUNK_BYTES, file);
        tokio::io::copy_buf(&mut file, &mut writer.0).await.map_err(LinkError::lost)?;
    }
    writer.finish().await;
    Ok(())
}

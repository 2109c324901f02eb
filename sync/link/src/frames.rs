//! Messages on a stream: a 32-bit length, then postcard.

use std::time::Duration;

use iroh::endpoint::{Connection, RecvStream, SendStream};
use serde::{Serialize, de::DeserializeOwned};
use tokio::{io::AsyncReadExt, time::timeout};

use crate::LinkError;

/// How long a peer may leave a message unfinished, with no byte of it arriving.
pub(crate) const STALL: Duration = Duration::from_secs(20);
/// How long a peer may read nothing. It may be busy with a very large change.
const DEAFNESS: Duration = Duration::from_secs(120);
const LONGEST: usize = u32::MAX as usize;

pub struct FrameWriter(pub(crate) SendStream);

pub struct FrameReader(pub(crate) RecvStream);

impl FrameWriter {
    /// Opens a stream beside a link's main one, so that a long transfer delays nothing else.
    pub async fn open(connection: &Connection) -> Result<(Self, FrameReader), LinkError> {
        let (send, receive) = connection.open_bi().await.map_err(LinkError::lost)?;
        Ok((Self(send), FrameReader(receive)))
    }

    /// Sends an encoded question on a stream of its own, and gives the answer, which takes at most `limit` bytes.
    pub async fn ask(connection: &Connection, question: &[u8], limit: usize) -> Result<Vec<u8>, LinkError> {
        let (mut writer, mut reader) = Self::open(connection).await?;
        writer.forward(question).await?;
        reader.receive_bytes(limit).await
    }

    /// Waits for the other end to [`open`](Self::open) a stream.
    pub async fn accept(connection: &Connection) -> Result<(Self, FrameReader), LinkError> {
        let (send, receive) = connection.accept_bi().await.map_err(LinkError::lost)?;
        Ok((Self(send), FrameReader(receive)))
    }

    /// A message as it goes on the wire.
    pub fn encode(message: &impl Serialize) -> Result<Vec<u8>, LinkError> {
        let mut frame = postcard::to_extend(message, vec![0; 4]).map_err(|_| LinkError::Malformed)?;
        let length = u32::try_from(frame.len() - 4).map_err(|_| LinkError::Oversized(LONGEST))?;
        frame[..4].copy_from_slice(&length.to_le_bytes());
        Ok(frame)
    }

    pub async fn send(&mut self, message: &impl Serialize) -> Result<(), LinkError> {
        self.write(&Self::encode(message)?).await
    }

    /// Passes on a message that someone else has encoded.
    pub async fn forward(&mut self, message: &[u8]) -> Result<(), LinkError> {
        let length = u32::try_from(message.len()).map_err(|_| LinkError::Oversized(LONGEST))?;
        self.write(&[&length.to_le_bytes(), message].concat()).await
    }

    async fn write(&mut self, mut bytes: &[u8]) -> Result<(), LinkError> {
        while !bytes.is_empty() {
            let written = timeout(DEAFNESS, self.0.write(bytes)).await.map_err(|_| LinkError::Stalled)?;
            bytes = &bytes[written.map_err(LinkError::lost)?..];
        }
        Ok(())
    }

    /// Sends bytes as they are, without copying them.
    pub(crate) async fn send_chunk(&mut self, bytes: Vec<u8>) -> Result<(), LinkError> {
        timeout(DEAFNESS, self.0.write_chunk(bytes.into()))
            .await
            .map_err(|_| LinkError::Stalled)?
            .map_err(LinkError::lost)
    }

    /// Ends the stream, and waits until the other end has all of it.
    pub async fn finish(mut self) {
        if self.0.finish().is_ok() {
            let _ = self.0.stopped().await;
        }
    }
}

impl FrameReader {
    /// Reads a message of at most `limit` bytes. Not cancel safe.
    pub async fn receive<T: DeserializeOwned>(&mut self, limit: usize) -> Result<T, LinkError> {
        postcard::from_bytes(&self.receive_bytes(limit).await?).map_err(|_| LinkError::Malformed)
    }

    /// The same, without decoding it.
    pub async fn receive_bytes(&mut self, limit: usize) -> Result<Vec<u8>, LinkError> {
        let length = self.0.read_u32_le().await.map_err(LinkError::lost)? as usize;
        if length > limit {
            return Err(LinkError::Oversized(limit));
        }
        // Memory follows the bytes that arrive, not the length that was claimed.
        let mut bytes = Vec::with_capacity(length.min(1 << 16));
        self.fill(&mut bytes, length).await.map(|()| bytes)
    }

    /// Reads until `bytes` is `length` long.
    pub(crate) async fn fill(&mut self, bytes: &mut Vec<u8>, length: usize) -> Result<(), LinkError> {
        while bytes.len() < length {
            let mut rest = (&mut self.0).take((length - bytes.len()) as u64);
            if timeout(STALL, rest.read_buf(bytes)).await.map_err(|_| LinkError::Stalled)?.map_err(LinkError::lost)?
                == 0
            {
                return Err(LinkError::Malformed);
            }
        }
        Ok(())
    }
}

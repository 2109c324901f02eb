//! What a guest and a host say to each other, in postcard, in order and with nothing lost.
//!
//! A guest says hello, fetches the assets of the catalogue, and says that it is ready. It then sends one input for each
//! of its ticks. It fetches an asset on a channel of its own, by the name of its blob's file.

use std::{
    io::{Read, Write},
    sync::Arc,
};

use flate2::{Compression, read::DeflateDecoder, write::DeflateEncoder};
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;
use weft_format::{AssetId, Snapshot, input::Input};
use weft_pack::Blob;
use weft_simulation::{Aside, Deed, News, PlayerNumber};

/// Raise it with any change to these messages or to what is in them. A hello and a refusal must stay as they are.
pub const VERSION: u32 = 1;
pub const MAIN_CHANNEL: u32 = 0;
/// In bytes, for one message.
pub const MAX_FROM_GUEST: usize = 80 << 10;
pub const MAX_FROM_HOST: usize = 512 << 20;

/// There is no way to claim a position or a state.
#[derive(Serialize, Deserialize)]
pub enum ToHost {
    Hello {
        version: u32,
        name: String,
    },
    Ready,
    /// `None` is the same as the last.
    Input(Option<Box<Input>>),
    /// With a number that is higher than any that this player has used, unless it is sent again.
    Deed(u64, Deed),
}

#[derive(Serialize, Deserialize)]
pub(crate) enum ToGuest {
    /// The link ends after it.
    Refused(String),
    /// It comes again with each revision.
    Catalogue {
        title: String,
        assets: Vec<(AssetId, Blob)>,
    },
    Seated {
        player: PlayerNumber,
        last_deed: u64,
    },
    /// The news that follows is of this scene.
    Scene(String),
    News(Squeezed, Box<Aside>),
    /// The deed is stored, with what came of it.
    Done(u64, Result<(), String>),
    /// What is to be seen of a scene that a portal shows, by the portal's name for it.
    Destination(Arc<str>, Snapshot),
}

/// Deflated once for all who get it.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Squeezed(ByteBuf);

/// It keeps its tables, which cost more to make than one news does to deflate.
pub(crate) struct Squeezer(DeflateEncoder<Vec<u8>>);

impl Default for Squeezer {
    fn default() -> Self {
        Self(DeflateEncoder::new(Vec::new(), Compression::new(2)))
    }
}

impl Squeezer {
    pub(crate) fn squeeze(&mut self, news: &News) -> Squeezed {
        let bytes = self.0.write_all(&encode(news)).and_then(|()| self.0.reset(Vec::new()));
        Squeezed(bytes.expect("writing to memory does not fail").into())
    }
}

impl Squeezed {
    pub(crate) fn open(&self) -> Option<News> {
        let mut plain = Vec::new();
        DeflateDecoder::new(&self.0[..]).take(MAX_FROM_HOST as u64).read_to_end(&mut plain).ok()?;
        postcard::from_bytes(&plain).ok()
    }
}

pub(crate) fn encode(message: &impl Serialize) -> Vec<u8> {
    postcard::to_stdvec(message).expect("a message is plain data")
}

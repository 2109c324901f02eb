//! A game that follows an editor, through the messages of `sync/bridge`.

use std::{
    collections::{BTreeMap, VecDeque},
    sync::mpsc::{self, Receiver},
};

use weft_follow::{Fault, Session};
use weft_format::{
    AssetId, Cooked,
    live::{AssetReply, Following, ToEditor},
};

const MAIN: u32 = 0;
/// As many as the bridge takes without holding up the main stream.
const MOST_ASKED: usize = 7;

pub(crate) struct Live {
    pub(crate) session: Session,
    said: Receiver<ToEditor>,
    wanted: VecDeque<(AssetId, blake3::Hash)>,
    /// By channel.
    asked: BTreeMap<u32, (AssetId, blake3::Hash)>,
    last_channel: u32,
}

impl Live {
    pub(crate) fn new(following: Following) -> Self {
        let (wanted, asked) = Default::default();
        Self { session: Session::new(following, false), said: mpsc::channel().1, wanted, asked, last_channel: MAIN }
    }

    pub(crate) fn connect(&mut self) {
        let (say, said) = mpsc::channel();
        (self.said, self.wanted, self.asked) = (said, VecDeque::new(), BTreeMap::new());
        self.session.connect(move |message| drop(say.send(message)));
    }

    pub(crate) fn hear(&mut self, message: &[u8]) -> Result<(), Fault> {
        let (&channel, frame) = message.split_first_chunk().ok_or(Fault::Malformed)?;
        if let Some((id, digest)) = self.asked.remove(&u32::from_le_bytes(channel)) {
            let reply: AssetReply = postcard::from_bytes(frame).map_err(|_| Fault::Malformed)?;
            self.session.take_asset(
                id,
                digest,
                reply.and_then(|it| Cooked::decode(&it).map_err(|error| error.to_string())),
            );
        } else {
            self.session.hear(postcard::from_bytes(frame).map_err(|_| Fault::Malformed)?)?;
            self.wanted.extend(self.session.take_wanted());
        }
        Ok(())
    }

    pub(crate) fn take_outgoing(&mut self) -> Option<Vec<u8>> {
        if let Ok(message) = self.said.try_recv() {
            return postcard::to_extend(&message, MAIN.to_le_bytes().to_vec()).ok();
        }
        let (id, digest) = self.wanted.pop_front_if(|_| self.asked.len() < MOST_ASKED)?;
        self.last_channel += 1;
        self.asked.insert(self.last_channel, (id, digest));
        postcard::to_extend(&digest, self.last_channel.to_le_bytes().to_vec()).ok()
    }
}

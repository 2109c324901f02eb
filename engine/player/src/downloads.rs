//! Fetching models and images from the editor, each on a stream of its own.

use std::collections::BTreeMap;

use blake3::Hash;
use tokio::task::JoinSet;
use weft_format::{AssetId, Cooked, live::AssetReply};
use weft_link::{Connection, FrameWriter};

use crate::Live;

/// What is being fetched over one link. It stops with the link.
pub(crate) struct Downloads<'a> {
    live: &'a Live,
    connection: &'a Connection,
    asked: BTreeMap<AssetId, Hash>,
    tasks: JoinSet<()>,
}

impl<'a> Downloads<'a> {
    pub(crate) fn new(live: &'a Live, connection: &'a Connection) -> Self {
        Self { live, connection, asked: BTreeMap::new(), tasks: JoinSet::new() }
    }

    pub(crate) fn start_missing(&mut self) {
        while self.tasks.try_join_next().is_some() {}
        let missing = self.live.session().missing().clone();
        for (&id, &digest) in missing.iter().filter(|&(id, digest)| self.asked.get(id) != Some(digest)) {
            self.tasks.spawn(download(self.live.clone(), self.connection.clone(), id, digest));
        }
        self.asked = missing;
    }
}

async fn download(live: Live, connection: Connection, id: AssetId, digest: Hash) {
    let fetch = async {
        let (mut writer, mut reader) = FrameWriter::open(&connection).await?;
        writer.send(&digest).await?;
        reader.receive::<AssetReply>(Cooked::MAX_BYTES).await
    };
    // If the link is lost, the next one asks again.
    let Ok(reply) = fetch.await else { return };
    let answer = reply.and_then(|bytes| Cooked::decode(&bytes).map_err(|error| error.to_string()));
    live.update(|session| session.take_asset(id, digest, answer));
}

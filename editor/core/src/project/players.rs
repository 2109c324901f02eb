//! The editor's end of the live link.

use std::{
    collections::{BTreeMap, HashMap},
    env,
    path::PathBuf,
    sync::Arc,
};

use parking_lot::Mutex;
use serde_bytes::ByteBuf;
use tokio::{
    sync::{broadcast::error::RecvError, mpsc, oneshot},
    task::{JoinSet, block_in_place},
};
use weft_format::live::{AssetReply, Following, MAX_MESSAGE_BYTES, ToEditor, ToPlayer};
use weft_link::{Connection, FrameReader, FrameWriter, Link, LinkError, PersonId};

use super::Project;
use crate::{Feed, Location, Result, Target};

#[derive(Default)]
pub(crate) struct Players(Mutex<BTreeMap<String, Player>>);

#[derive(Clone)]
pub(crate) struct Player {
    pub(crate) person: PersonId,
    pub(crate) location: Location,
    pub(crate) headless: bool,
    queries: mpsc::UnboundedSender<Query>,
}

struct Query {
    path: Option<String>,
    answer: oneshot::Sender<Result<String, String>>,
}

impl Players {
    /// By id.
    pub(crate) fn connected(&self) -> BTreeMap<String, Player> {
        let mut players = self.0.lock();
        players.retain(|_, player| !player.queries.is_closed());
        players.clone()
    }
}

impl Player {
    /// The answer comes after every patch made before the question. It is dropped if the player leaves.
    pub(crate) fn query(&self, path: Option<String>) -> oneshot::Receiver<Result<String, String>> {
        let (answer, receiver) = oneshot::channel();
        let _ = self.queries.send(Query { path, answer });
        receiver
    }
}

/// Finds one of Weft's executables beside this one, or else leaves it to `PATH`.
pub fn find_executable(name: &str) -> PathBuf {
    let name = format!("{name}{}", env::consts::EXE_SUFFIX);
    let beside = env::current_exe().ok().map(|path| path.with_file_name(&name));
    beside.filter(|path| path.is_file()).unwrap_or_else(|| name.into())
}

pub(super) async fn serve(project: Arc<Project>, link: Link) {
    if let Err(error) = feed(&project, link).await {
        tracing::debug!("a player left: {error}");
    }
    project.notify();
}

async fn feed(project: &Arc<Project>, link: Link) -> Result<(), LinkError> {
    let Link { member, connection, mut writer, mut reader, .. } = link;
    let ToEditor::Follow(following) = reader.receive(4096).await? else { return Err(LinkError::Malformed) };
    let Following { workspace, scene, headless } = following;
    let location = match block_in_place(|| project.editor()?.locate(&Target { workspace, scene })) {
        Ok(location) => location,
        Err(error) => {
            writer.send(&ToPlayer::Refused(error.message)).await?;
            writer.finish().await;
            return Ok(());
        }
    };

    let (queries, mut questions) = mpsc::unbounded_channel();
    let (heard, mut messages) = mpsc::channel(1);
    let id = connection.remote_id().fmt_short().to_string();
    let mut tasks = JoinSet::new();
    tasks.spawn(listen(reader, heard));
    tasks.spawn(serve_assets(project.clone(), location, connection));

    let mut patches = send_snapshot(project, location, &mut writer).await?;
    project.players.0.lock().insert(id, Player { person: member.id, location, headless, queries });
    project.notify();
    let (mut asked, mut waiting) = (0, HashMap::new());
    loop {
        tokio::select! {
            biased;
            patch = patches.recv() => match patch {
                Ok(patch) => writer.send(&ToPlayer::Patch(patch)).await?,
                Err(RecvError::Lagged(_)) => patches = send_snapshot(project, location, &mut writer).await?,
                Err(RecvError::Closed) => return Ok(()),
            },
            Some(Query { path, answer }) = questions.recv() => {
                asked += 1;
                waiting.insert(asked, answer);
                writer.send(&ToPlayer::Query { number: asked, path }).await?;
            }
            message = messages.recv() => match message {
                Some(ToEditor::Follow(_)) => patches = send_snapshot(project, location, &mut writer).await?,
                Some(ToEditor::Answer { number, report }) => drop(waiting.remove(&number).map(|it| it.send(report))),
                None => return Ok(()),
            },
        }
    }
}

async fn listen(mut reader: FrameReader, heard: mpsc::Sender<ToEditor>) {
    while let Ok(message) = reader.receive(MAX_MESSAGE_BYTES).await
        && heard.send(message).await.is_ok()
    {}
}

async fn send_snapshot(project: &Project, location: Location, writer: &mut FrameWriter) -> Result<Feed, LinkError> {
    let follow = || -> Result<_> {
        let mut editor = project.editor()?;
        Ok((editor.catalog(location.workspace)?.project_name().to_owned(), editor.follow(location)?))
    };
    let (title, (snapshot, feed)) = block_in_place(follow).map_err(|error| LinkError::Lost(error.message))?;
    writer.send(&ToPlayer::Snapshot { title, snapshot }).await?;
    Ok(feed)
}

async fn serve_assets(project: Arc<Project>, location: Location, connection: Connection) {
    let mut transfers = JoinSet::new();
    while let Ok((mut writer, mut reader)) = FrameWriter::accept(&connection).await {
        while transfers.try_join_next().is_some() {}
        let project = project.clone();
        transfers.spawn(async move {
            writer.send(&cooked(&project, location, reader.receive(64).await?).await).await?;
            writer.finish().await;
            Ok::<_, LinkError>(())
        });
    }
}

/// Waits until the asset's originals are here and cooked.
async fn cooked(project: &Project, location: Location, digest: blake3::Hash) -> AssetReply {
    let find = || -> Result<_> {
        let mut editor = project.editor()?;
        let mut assets = editor.catalog(location.workspace)?.each_asset();
        Ok(assets.find(|(_, asset)| asset.digest() == digest).map(|(_, asset)| asset.clone()))
    };
    let asset = block_in_place(find).map_err(|error| error.message)?.ok_or("the project has no such asset")?;
    let mut changed = project.subscribe();
    loop {
        if let Some(cooked) = project.library.poll(&asset) {
            let cooked = cooked.map_err(|error| error.message)?;
            return Ok(ByteBuf::from(block_in_place(|| cooked.encode()).ok_or("a material has nothing to cook")?));
        }
        changed.changed().await.map_err(|_| "the project was closed")?;
    }
}

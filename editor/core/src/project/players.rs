//! The editor's end of the live link.

use std::{
    collections::{BTreeMap, HashMap},
    future,
    sync::Arc,
    time::Duration,
};

use parking_lot::Mutex;
use serde_bytes::ByteBuf;
use tokio::{
    sync::{broadcast::error::RecvError, mpsc, oneshot},
    task::{JoinSet, block_in_place},
    time::{Instant, sleep_until},
};
use weft_format::{
    Edit, Patch,
    live::{AssetReply, Control, Following, MAX_MESSAGE_BYTES, ToEditor, ToPlayer},
};
use weft_link::{Connection, FrameReader, FrameWriter, Link, LinkError, PersonId};

use super::{Drags, Project, playing::Templates};
use crate::{Error, Feed, Location, Result, Target};

/// An edit to a prefab reaches what a player spawns this much later.
const TEMPLATE_DELAY: Duration = Duration::from_millis(100);

#[derive(Default)]
pub(crate) struct Players(Mutex<BTreeMap<String, Player>>);

#[derive(Clone)]
pub(crate) struct Player {
    pub(crate) person: PersonId,
    pub(crate) location: Location,
    pub(crate) headless: bool,
    questions: mpsc::UnboundedSender<(Question, oneshot::Sender<Answer>)>,
}

pub(crate) enum Question {
    Query { path: Option<String> },
    Control(Control),
}

/// A report as JSON, or why there is none.
type Answer = Result<String, String>;

impl Players {
    /// By id.
    pub(crate) fn connected(&self) -> BTreeMap<String, Player> {
        let mut players = self.0.lock();
        players.retain(|_, player| !player.questions.is_closed());
        players.clone()
    }
}

impl Player {
    /// The answer comes after every patch made before the question. It is dropped if the player leaves.
    pub(crate) fn ask(&self, question: Question) -> oneshot::Receiver<Answer> {
        let (answer, receiver) = oneshot::channel();
        let _ = self.questions.send((question, answer));
        receiver
    }
}

pub(super) async fn serve(project: Arc<Project>, link: Link) {
    let (person, mut roster) = (link.member.id, block_in_place(|| project.replica.lock().subscribe_to_roster()));
    let removed = async {
        while block_in_place(|| project.replica.lock().roster().role(person).is_some())
            && roster.changed().await.is_ok()
        {}
    };
    tokio::select! {
        biased;
        () = removed => tracing::warn!("a player was cut off: {person} is no longer a member"),
        outcome = feed(&project, link) => outcome.unwrap_or_else(|error| log(&error)),
    }
    project.notify();
}

fn log(error: &LinkError) {
    match error {
        LinkError::Lost(_) => tracing::debug!("a player left: {error}"),
        _ => tracing::warn!("a player was cut off: {error}"),
    }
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

    let mut chatter = project.listen();
    let (questions, mut asked) = mpsc::unbounded_channel();
    let (heard, mut messages) = mpsc::channel(1);
    let id = connection.remote_id().fmt_short().to_string();
    let mut tasks = JoinSet::new();
    tasks.spawn(listen(reader, heard));
    tasks.spawn(serve_assets(project.clone(), location, connection));

    let mut sending = Sending { project, writer, location, templates: Templates::default(), templates_due: None };
    let mut patches = sending.snapshot().await?;
    project.players.0.lock().insert(id.clone(), Player { person: member.id, location, headless, questions });
    project.notify();
    let (mut number, mut waiting) = (0, HashMap::new());
    let mut drags = Drags::default();
    loop {
        tokio::select! {
            biased;
            patch = patches.recv() => match patch {
                Ok(patch) => sending.patch(patch).await?,
                Err(RecvError::Lagged(_)) => patches = sending.snapshot().await?,
                Err(RecvError::Closed) => return Ok(()),
            },
            heard = chatter.recv() => {
                // If the end of a drag was missed, it must not show for ever. One that goes on is heard of again.
                let has_changed = heard.map(|heard| drags.hear(&heard, None)).inspect_err(|_| drags = Drags::default());
                if has_changed.unwrap_or(true) {
                    sending.writer.send(&ToPlayer::Preview(drags.at(sending.location).cloned().collect())).await?;
                }
            }
            () = at(sending.templates_due) => sending.templates().await?,
            Some((question, answer)) = asked.recv() => {
                number += 1;
                waiting.insert(number, answer);
                sending.question(number, question).await?;
            }
            message = messages.recv() => match message {
                Some(ToEditor::Follow(_)) => patches = sending.snapshot().await?,
                Some(ToEditor::Answer { number, report }) => drop(waiting.remove(&number).map(|it| it.send(report))),
                Some(ToEditor::LoadScene(file)) => {
                    patches = sending.scene(&file).await?.unwrap_or(patches);
                    project.players.0.lock().entry(id.clone()).and_modify(|it| it.location = sending.location);
                    project.notify();
                }
                None => return Ok(()),
            },
        }
    }
}

async fn listen(mut reader: FrameReader, heard: mpsc::Sender<ToEditor>) {
    while let Ok(message) = reader.receive(MAX_MESSAGE_BYTES).await.inspect_err(log)
        && heard.send(message).await.is_ok()
    {}
}

/// `None` is never.
async fn at(time: Option<Instant>) {
    match time {
        Some(time) => sleep_until(time).await,
        None => future::pending().await,
    }
}

/// What goes to one player.
struct Sending<'a> {
    project: &'a Project,
    writer: FrameWriter,
    location: Location,
    templates: Templates,
    /// When to look for edited prefabs. That takes the editor's lock, and so is kept out of each patch's way.
    templates_due: Option<Instant>,
}

impl Sending<'_> {
    async fn snapshot(&mut self) -> Result<Feed, LinkError> {
        let (project, location) = (self.project, self.location);
        let follow = || -> Result<_> {
            let mut editor = project.editor()?;
            Ok((editor.catalog(location.workspace)?.project_name().to_owned(), editor.follow(location)?))
        };
        let (title, (snapshot, feed)) = block_in_place(follow).map_err(lost)?;
        self.templates().await?;
        self.writer.send(&ToPlayer::Snapshot { title, snapshot }).await?;
        Ok(feed)
    }

    async fn patch(&mut self, patch: Arc<Patch>) -> Result<(), LinkError> {
        // A script may spawn a prefab that came in the same change.
        if patch.edits.iter().any(|edit| matches!(edit, Edit::Script { .. })) {
            self.templates().await?;
        } else {
            self.templates_due.get_or_insert_with(|| Instant::now() + TEMPLATE_DELAY);
        }
        self.writer.send(&ToPlayer::Patch(patch)).await
    }

    async fn templates(&mut self) -> Result<(), LinkError> {
        self.templates_due = None;
        let take =
            || -> Result<_> { self.templates.take_changed(&mut *self.project.editor()?, self.location.workspace) };
        for (file, snapshot) in block_in_place(take).map_err(lost)? {
            self.writer.send(&ToPlayer::Template { file, snapshot }).await?;
        }
        Ok(())
    }

    async fn question(&mut self, number: u64, question: Question) -> Result<(), LinkError> {
        if self.templates_due.is_some() {
            self.templates().await?;
        }
        let message = match question {
            Question::Query { path } => ToPlayer::Query { number, path },
            Question::Control(control) => ToPlayer::Control { number, control },
        };
        self.writer.send(&message).await
    }

    /// Moves the player to another scene, and returns the patches of that one. `None` if there is no such scene.
    async fn scene(&mut self, file: &str) -> Result<Option<Feed>, LinkError> {
        let found = block_in_place(|| self.project.follow_scene(self.location.workspace, file));
        let (answer, feed) = match found {
            Ok((location, snapshot, feed)) => {
                self.location = location;
                (Ok(snapshot), Some(feed))
            }
            Err(error) => (Err(error.message), None),
        };
        self.writer.send(&ToPlayer::Scene(answer)).await?;
        Ok(feed)
    }
}

fn lost(error: Error) -> LinkError {
    LinkError::Lost(error.message)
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

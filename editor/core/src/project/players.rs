//! The editor's end of the live link.

use std::{collections::HashMap, future, sync::Arc};

use parking_lot::Mutex;
use serde_bytes::ByteBuf;
use tokio::{
    sync::{broadcast::error::RecvError, mpsc},
    task::{JoinSet, block_in_place},
    time::{Instant, sleep_until},
};
use weft_format::live::{AssetReply, ToEditor, ToPlayer};
use weft_game::Capsule;
use weft_link::{Connection, FrameReader, FrameWriter, Link, LinkError, PersonId, Role};

use super::{
    Drags, Project, Question, RuntimeKind,
    sending::{Followed, Sending},
};
use crate::{Error, Location, Result};

/// A capsule, and what is said with it.
const MAX_FROM_PLAYER: usize = Capsule::MAX_BYTES + (4 << 20);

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
    let kind = if following.headless { RuntimeKind::Headless } else { RuntimeKind::Player };
    let followed = match block_in_place(|| Followed::find(project, following)) {
        Ok(followed) => Arc::new(Mutex::new(followed)),
        Err(error) => {
            writer.send(&ToPlayer::Refused(error.message)).await?;
            writer.finish().await;
            return Ok(());
        }
    };

    let mut chatter = project.listen();
    let (heard, mut messages) = mpsc::channel(1);
    let id = connection.remote_id().fmt_short().to_string();
    let mut tasks = JoinSet::new();
    tasks.spawn(listen(reader, heard));
    tasks.spawn(serve_assets(project.clone(), followed.clone(), connection));

    let mut sending = Sending::new(project, writer, followed);
    let mut patches = sending.snapshot().await?;
    let mut asked = project.runtimes.enter(id.clone(), member.id, sending.location(), kind);
    project.notify();
    let note_move = |location| {
        project.runtimes.note_move(&id, location);
        project.notify();
    };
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
                if has_changed.unwrap_or(true) && !sending.is_frozen() {
                    sending.writer.send(&ToPlayer::Preview(drags.at(sending.location()).cloned().collect())).await?;
                }
            }
            () = at(sending.templates_due) => sending.templates().await?,
            Some((question, answer)) = asked.recv() => {
                if let Question::Switch { workspace, version } = &question {
                    match sending.switch(workspace, version.clone()).await? {
                        Ok(feed) => patches = feed,
                        Err(error) => {
                            let _ = answer.send(Err(error.message));
                            continue;
                        }
                    }
                    note_move(sending.location());
                }
                number += 1;
                waiting.insert(number, answer);
                sending.question(number, question).await?;
            }
            message = messages.recv() => match message {
                Some(ToEditor::Follow(_)) => patches = sending.snapshot().await?,
                Some(ToEditor::Answer { number, report }) => drop(waiting.remove(&number).map(|it| it.send(report))),
                Some(ToEditor::LoadScene(file)) => {
                    patches = sending.scene(&file).await?.unwrap_or(patches);
                    note_move(sending.location());
                }
                Some(ToEditor::Destination(name)) => sending.destination(name).await?,
                Some(ToEditor::Share(capsule)) => {
                    let link = block_in_place(|| share(project, member.id, sending.location(), &capsule));
                    sending.writer.send(&ToPlayer::Shared(link.map_err(|error| error.message))).await?;
                }
                Some(ToEditor::NextWorkspace) => {
                    patches = sending.next_workspace().await?.unwrap_or(patches);
                    note_move(sending.location());
                }
                None => return Ok(()),
            },
        }
    }
}

/// The moment is stored in the name of this copy's person.
fn share(project: &Project, asker: PersonId, location: Location, capsule: &[u8]) -> Result<String> {
    if project.role_of(asker) < Some(Role::Viewer) {
        return Err(Error::refused("sharing a moment needs the viewer role; ask a teammate to capture this game"));
    }
    Ok(project.share(&project.stamp(Capsule::decode(capsule)?, location.workspace))?.link)
}

async fn listen(mut reader: FrameReader, heard: mpsc::Sender<ToEditor>) {
    while let Ok(message) = reader.receive(MAX_FROM_PLAYER).await.inspect_err(log)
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

async fn serve_assets(project: Arc<Project>, followed: Arc<Mutex<Followed>>, connection: Connection) {
    let mut transfers = JoinSet::new();
    while let Ok((mut writer, mut reader)) = FrameWriter::accept(&connection).await {
        while transfers.try_join_next().is_some() {}
        let (project, followed) = (project.clone(), followed.clone());
        transfers.spawn(async move {
            writer.send(&cooked(&project, &followed, reader.receive(64).await?).await).await?;
            writer.finish().await;
            Ok::<_, LinkError>(())
        });
    }
}

/// Waits until the asset's originals are here and cooked.
async fn cooked(project: &Project, followed: &Mutex<Followed>, digest: blake3::Hash) -> AssetReply {
    let find = || followed.lock().asset(project, digest);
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

//! One page's link.

use std::{convert::Infallible, time::Duration};

use axum::extract::ws::{Message, WebSocket};
use futures_util::{SinkExt, StreamExt};
use serde::Deserialize;
use serde_json::json;
use tokio::{
    sync::mpsc,
    task::{JoinSet, block_in_place},
    time::timeout,
};
use weft_link::{
    Connection, Denial, FrameWriter, Guest, Identity, LinkError, LinkState, Role, RoomGuest, RoomTicket, Roster,
    Streams, Ticket,
};

use crate::{Bridge, Test};

const PATIENCE: Duration = Duration::from_secs(10);
const MAX_FRAME_BYTES: usize = 512 << 20;
/// A page that asks for more at once waits.
const MOST_STREAMS: usize = 8;
const MAIN: [u8; 4] = [0; 4];

#[derive(Deserialize)]
struct Hello {
    ticket: String,
    /// The secret of the person that the browser plays as, so that each visit is not another member.
    key: [u8; 32],
}

pub(crate) async fn carry(bridge: &Bridge, mut socket: WebSocket) {
    let Ok(Some(Ok(Message::Text(hello)))) = timeout(PATIENCE, socket.recv()).await else { return };
    let state = match serde_json::from_str(&hello) {
        Ok(hello) => {
            let Err(error) = dial(bridge, hello, &mut socket).await;
            tracing::debug!("a web player's link has ended: {error}");
            LinkState::after(&error)
        }
        Err(_) => LinkState::AccessDenied,
    };
    let ending = json!({ "words": format!("{state}. {}", state.advice()), "refused": state.is_refusal() });
    let _ = timeout(PATIENCE, socket.send(Message::text(ending.to_string()))).await;
}

async fn dial(bridge: &Bridge, Hello { ticket, key }: Hello, socket: &mut WebSocket) -> Result<Infallible, LinkError> {
    let (identity, any_roster) =
        (Identity::from_secret(&key), |test: &Test<'_>| block_in_place(|| (bridge.any_roster)(test)));
    if let Ok(ticket) = ticket.parse::<RoomTicket>()
        && ticket.host().is_some_and(|host| any_roster(&|roster| roster.role(host) >= Some(Role::Viewer)))
    {
        let guest = RoomGuest::bind(ticket, identity, bridge.network).await?;
        let ended = async { pipe(guest.dial().await?, socket).await }.await;
        guest.close().await;
        return ended;
    }
    let ticket = ticket.parse().ok().filter(|ticket| any_roster(&|roster| is_player_invite(roster, ticket)));
    let guest = Guest::bind(ticket.ok_or(Denial::NotInvited)?, identity, bridge.network).await?;
    let ended = async { pipe(guest.dial().await?.into(), socket).await }.await;
    guest.close().await;
    ended
}

/// Nobody outside can guess the id of one.
fn is_player_invite(roster: &Roster, ticket: &Ticket) -> bool {
    roster.project() == ticket.project()
        && roster.invitations().any(|invite| Some(invite.id) == ticket.invite_id() && invite.terms.role == Role::Player)
}

async fn pipe(
    Streams { connection, mut reader, mut writer }: Streams,
    socket: &mut WebSocket,
) -> Result<Infallible, LinkError> {
    let ((mut page, mut heard), (frames, mut waiting)) = (socket.split(), mpsc::channel::<Vec<u8>>(1));
    let gone = || LinkError::Lost("the page has gone".to_owned());
    let down = async {
        loop {
            let frame = reader.receive_bytes(MAX_FRAME_BYTES).await?;
            frames.send([&MAIN, &frame[..]].concat()).await.map_err(|_| gone())?;
        }
    };
    let out = async {
        while let Some(frame) = waiting.recv().await
            && page.send(Message::binary(frame)).await.is_ok()
        {}
        Err(gone())
    };
    let up = async {
        let mut streams = JoinSet::new();
        while let Some(Ok(message)) = heard.next().await {
            let Message::Binary(message) = message else { continue };
            match message.split_first_chunk() {
                Some((&MAIN, frame)) => writer.forward(frame).await?,
                Some((&channel, frame)) => {
                    if streams.len() == MOST_STREAMS {
                        streams.join_next().await;
                    }
                    streams.spawn(ask(connection.clone(), channel, frame.to_vec(), frames.clone()));
                }
                None => return Err(LinkError::Malformed),
            }
        }
        Err(gone())
    };
    tokio::select! { ended = down => ended, ended = out => ended, ended = up => ended }
}

async fn ask(
    connection: Connection,
    channel: [u8; 4],
    question: Vec<u8>,
    frames: mpsc::Sender<Vec<u8>>,
) -> Result<(), LinkError> {
    let answer = FrameWriter::ask(&connection, &question, MAX_FRAME_BYTES).await?;
    let _ = frames.send([&channel, &answer[..]].concat()).await;
    Ok(())
}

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
use weft_link::{Connection, FrameWriter, Guest, Identity, Link, LinkError, LinkState, Ticket};

use crate::Bridge;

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
    let hello =
        serde_json::from_str::<Hello>(&hello).ok().and_then(|it| Some((it.ticket.parse::<Ticket>().ok()?, it.key)));
    let state = match hello.filter(|(ticket, _)| block_in_place(|| (bridge.knows)(ticket))) {
        None => LinkState::AccessDenied,
        Some((ticket, key)) => match Guest::bind(ticket, Identity::from_secret(&key), bridge.network).await {
            Err(error) => LinkState::after(&error),
            Ok(guest) => {
                let Err(error) = pipe(&guest, &mut socket).await;
                tracing::debug!("a web player's link has ended: {error}");
                guest.close().await;
                LinkState::after(&error)
            }
        },
    };
    let ending = json!({ "words": format!("{state}. {}", state.advice()), "refused": state.is_refusal() });
    let _ = timeout(PATIENCE, socket.send(Message::text(ending.to_string()))).await;
}

async fn pipe(guest: &Guest, socket: &mut WebSocket) -> Result<Infallible, LinkError> {
    let Link { connection, mut reader, mut writer, .. } = guest.dial().await?;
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
    let (mut writer, mut reader) = FrameWriter::open(&connection).await?;
    writer.forward(&question).await?;
    let answer = reader.receive_bytes(MAX_FRAME_BYTES).await?;
    let _ = frames.send([&channel, &answer[..]].concat()).await;
    Ok(())
}

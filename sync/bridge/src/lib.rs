//! Serves the web player, and carries its link to an editor or a room. A browser cannot dial a peer, so this dials for it.
//!
//! The page opens a WebSocket at `link`, and sends a `Hello` as text. Every binary message after that
//! is a channel, as four little-endian bytes, and then one frame of the live link. Channel 0 is the link's main stream.
//! Any other is a stream of its own, with one question and one answer. The last message is a text that says why it ended.
//!
//! This crate must not know what the frames mean.

mod carrying;

use std::{path::PathBuf, sync::Arc};

use axum::{
    Router,
    extract::{Path, State, WebSocketUpgrade},
    http::{StatusCode, header},
    response::{IntoResponse, Response},
    routing::get,
};
use tokio::{net::TcpListener, sync::Semaphore};
use weft_link::{Network, Roster};

const MOST_PLAYERS: usize = 64;
/// A player sends little but the answers to questions about its world.
const MAX_MESSAGE_BYTES: usize = 16 << 20;

pub struct Bridge {
    /// The folder of the web player.
    pub page: PathBuf,
    pub network: Network,
    /// Whether the roster of any project that it serves passes a test. It dials only for those projects' invites for
    /// players, and for rooms that their members host. Whoever answers has the last word.
    pub any_roster: Box<dyn Fn(&Test<'_>) -> bool + Send + Sync>,
}

pub type Test<'a> = dyn Fn(&Roster) -> bool + 'a;

/// For the files of the web player and of an export.
pub fn content_type(file: &str) -> &'static str {
    match file.rsplit('.').next() {
        Some("html") => "text/html; charset=utf-8",
        Some("js") => "text/javascript",
        Some("css") => "text/css",
        Some("txt") => "text/plain; charset=utf-8",
        Some("wasm") => "application/wasm",
        _ => "application/octet-stream",
    }
}

impl Bridge {
    /// Until it is dropped.
    pub async fn serve(self, listener: TcpListener) {
        let seats = Arc::new(Semaphore::new(MOST_PLAYERS));
        let link = async move |State(bridge): State<Arc<Self>>, upgrade: WebSocketUpgrade| {
            let seat = seats.try_acquire_owned().map_err(|_| StatusCode::SERVICE_UNAVAILABLE)?;
            Ok::<_, StatusCode>(upgrade.max_message_size(MAX_MESSAGE_BYTES).on_upgrade(async move |socket| {
                carrying::carry(&bridge, socket).await;
                drop(seat);
            }))
        };
        let index = |bridge| file(bridge, Path("index.html".to_owned()));
        let router = Router::new().route("/", get(index)).route("/link", get(link)).route("/{file}", get(file));
        let _ = axum::serve(listener, router.with_state(Arc::new(self))).await;
    }
}

async fn file(State(bridge): State<Arc<Bridge>>, Path(name): Path<String>) -> Result<Response, StatusCode> {
    if name.starts_with('.') || !name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"._-".contains(&byte)) {
        return Err(StatusCode::NOT_FOUND);
    }
    let bytes = tokio::fs::read(bridge.page.join(&name)).await.map_err(|_| StatusCode::NOT_FOUND)?;
    Ok(([(header::CONTENT_TYPE, content_type(&name))], bytes).into_response())
}

//! The routes, and the guard in front of them.
//!
//! Any web page can send requests to loopback. So a request must name this server as its host, which defeats DNS
//! rebinding; must not come from another origin; and, for anything but the UI's own files, must carry the token.

use std::{path::PathBuf, sync::Arc};

use axum::{
    Json, Router,
    body::Body,
    extract::{Path, Query, Request, State, WebSocketUpgrade, rejection::QueryRejection},
    http::{HeaderName, StatusCode, header},
    middleware::{self, Next},
    response::{IntoResponse, Response},
    routing::{get, post},
};
use futures_util::StreamExt;
use serde::Deserialize;
use serde_json::json;
use tokio::io::AsyncWriteExt;
use weft_core::{Error, ErrorCode, Target, parse_json};

use crate::{app::App, dispatch, socket, thumbnail::Wanted, ui};

const MAX_COMMAND_BYTES: usize = 256 << 20;
const MAX_UPLOAD_BYTES: usize = 1 << 30;

pub(crate) fn router(app: Arc<App>) -> Router {
    Router::new()
        .route("/api/holds", post(async || ()))
        .route("/api/commands/{name}", post(command))
        .route("/api/thumbnail/{asset}", get(thumbnail))
        .route("/api/upload", post(upload))
        .route("/api/view", get(view))
        .route_layer(middleware::from_fn_with_state(app.clone(), require_token))
        .fallback(get(ui::file))
        .layer(middleware::from_fn_with_state(app.clone(), require_own_origin))
        .with_state(app)
}

struct Failure(Error);

impl<E: Into<Error>> From<E> for Failure {
    fn from(error: E) -> Self {
        Self(error.into())
    }
}

impl IntoResponse for Failure {
    fn into_response(self) -> Response {
        let status = match self.0.code {
            ErrorCode::Invalid | ErrorCode::Usage | ErrorCode::BadTicket | ErrorCode::BadAsset => {
                StatusCode::BAD_REQUEST
            }
            ErrorCode::NotFound => StatusCode::NOT_FOUND,
            ErrorCode::Io | ErrorCode::DiskFull | ErrorCode::Graphics => StatusCode::INTERNAL_SERVER_ERROR,
            _ => StatusCode::CONFLICT,
        };
        (status, Json(json!({ "error": self.0 }))).into_response()
    }
}

fn turn_away(status: StatusCode, message: &str) -> Response {
    (status, Failure(Error::new(ErrorCode::Denied, message))).into_response()
}

fn header_text(request: &Request, name: HeaderName) -> Option<&str> {
    request.headers().get(name).map(|value| value.to_str().unwrap_or_default())
}

async fn require_own_origin(State(app): State<Arc<App>>, request: Request, next: Next) -> Response {
    let host = header_text(&request, header::HOST).unwrap_or_default();
    if !["127.0.0.1", "localhost"].iter().any(|name| host == format!("{name}:{}", app.address.port)) {
        return turn_away(StatusCode::FORBIDDEN, "the editor answers only at 127.0.0.1 and localhost");
    }
    if header_text(&request, header::ORIGIN).is_some_and(|origin| origin.strip_prefix("http://") != Some(host)) {
        return turn_away(StatusCode::FORBIDDEN, "the editor takes no requests from other sites");
    }
    next.run(request).await
}

#[derive(Default, Deserialize)]
struct Credentials {
    /// A browser cannot put a header on a WebSocket or an image.
    token: Option<String>,
    folder: Option<String>,
}

async fn require_token(State(app): State<Arc<App>>, request: Request, next: Next) -> Response {
    let Query(Credentials { token, folder }) = Query::try_from_uri(request.uri()).unwrap_or_default();
    let bearer = header_text(&request, header::AUTHORIZATION).and_then(|value| value.strip_prefix("Bearer "));
    // Hashes compare in constant time.
    let given = bearer.or(token.as_deref()).map(|token| blake3::hash(token.as_bytes()));
    if given != Some(blake3::hash(app.address.token.as_bytes())) {
        return turn_away(
            StatusCode::UNAUTHORIZED,
            "the token is missing or wrong; open the address that Weft printed",
        );
    }
    if folder.is_some_and(|folder| !app.project().is_ok_and(|open| open.folder().root().to_string_lossy() == folder)) {
        return Failure(Error::new(ErrorCode::NotAProject, "the editor has closed that project; try again"))
            .into_response();
    }
    next.run(request).await
}

async fn command(
    State(app): State<Arc<App>>,
    Path(name): Path<String>,
    Query(target): Query<Target>,
    body: Body,
) -> Result<Response, Failure> {
    let too_large = |_| Error::invalid(format!("a command can be at most {} MiB", MAX_COMMAND_BYTES >> 20));
    let body = axum::body::to_bytes(body, MAX_COMMAND_BYTES).await.map_err(too_large)?;
    let run = move || dispatch::run(&app, &name, if body.is_empty() { json!({}) } else { parse_json(&body)? }, &target);
    let output = tokio::task::spawn_blocking(run).await.map_err(std::io::Error::other)??;
    Ok(([(header::CONTENT_TYPE, "application/json")], output).into_response())
}

async fn thumbnail(
    State(app): State<Arc<App>>,
    Path(asset): Path<String>,
    wanted: Result<Query<Wanted>, QueryRejection>,
) -> Result<Response, Failure> {
    let Query(wanted) = wanted.map_err(|rejection| Error::invalid(rejection.body_text()))?;
    let make = move || app.thumbnails.get(&*app.project()?, &asset, &wanted);
    let thumbnail = tokio::task::spawn_blocking(make).await.map_err(std::io::Error::other)??;
    let keeping = if thumbnail.lasts { "private, max-age=31536000, immutable" } else { "no-store" };
    Ok(([(header::CONTENT_TYPE, "image/png"), (header::CACHE_CONTROL, keeping)], thumbnail.png).into_response())
}

#[derive(Deserialize)]
struct Upload {
    /// Files of one batch share a folder, so a model finds its textures.
    batch: String,
    name: String,
}

async fn upload(State(app): State<Arc<App>>, Query(upload): Query<Upload>, body: Body) -> Result<Response, Failure> {
    let path = upload_path(&app, &upload)?;
    tokio::fs::create_dir_all(path.parent().unwrap_or(&path)).await?;
    let (mut file, mut chunks, mut size) = (tokio::fs::File::create(&path).await?, body.into_data_stream(), 0);
    while let Some(chunk) = chunks.next().await {
        let chunk = chunk.map_err(std::io::Error::other)?;
        size += chunk.len();
        if size > MAX_UPLOAD_BYTES {
            tokio::fs::remove_file(&path).await?;
            return Err(Error::invalid(format!("{} is larger than 1 GiB", upload.name)).into());
        }
        file.write_all(&chunk).await?;
    }
    file.flush().await?;
    Ok(Json(json!({ "path": path })).into_response())
}

fn upload_path(app: &App, Upload { batch, name }: &Upload) -> Result<PathBuf, Error> {
    let parts = [batch.as_str()].into_iter().chain(name.split(['/', '\\']));
    let is_plain = |part: &str| !matches!(part, "" | "." | "..") && !part.contains(['/', '\\', ':', '\0']);
    if !parts.clone().all(is_plain) {
        return Err(Error::invalid(format!("{name:?} cannot be used as a file's name")));
    }
    let mut uploads = app.uploads.lock();
    let folder = match uploads.take() {
        Some(folder) => folder,
        None => tempfile::Builder::new().prefix("uploads-").tempdir_in(app.project()?.folder().private())?,
    };
    Ok(parts.fold(uploads.insert(folder).path().to_owned(), |path, part| path.join(part)))
}

async fn view(State(app): State<Arc<App>>, upgrade: WebSocketUpgrade) -> Result<Response, Failure> {
    let project = app.project()?;
    Ok(upgrade.on_upgrade(move |socket| socket::serve(app, project, socket)))
}

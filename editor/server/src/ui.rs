//! The UI's own files, which are built into the executable.

use std::{borrow::Cow, env, fs, path::Path};

use axum::{
    http::{StatusCode, Uri, header},
    response::{IntoResponse, Response},
};
use include_dir::{Dir, include_dir};

static FILES: Dir<'_> = include_dir!("$OUT_DIR/ui");

const POLICY: &str = "default-src 'self'; connect-src 'self' ws://127.0.0.1:* ws://localhost:*; \
    style-src 'self' 'unsafe-inline'; img-src 'self' data:; frame-ancestors 'none'; base-uri 'none'";

pub(crate) async fn file(uri: Uri) -> Response {
    let name = Some(uri.path().trim_start_matches('/')).filter(|name| !name.is_empty()).unwrap_or("index.html");
    let Some(contents) = contents(name) else { return StatusCode::NOT_FOUND.into_response() };
    let kind = match name.rsplit('.').next() {
        Some("html") => "text/html; charset=utf-8",
        Some("js") => "text/javascript",
        Some("css") => "text/css",
        Some("svg") => "image/svg+xml",
        Some("woff2") => "font/woff2",
        _ => "application/octet-stream",
    };
    let headers = [
        (header::CONTENT_TYPE, kind),
        (header::CONTENT_SECURITY_POLICY, POLICY),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::CACHE_CONTROL, "no-cache"),
    ];
    (headers, contents).into_response()
}

/// `WEFT_UI` names a built UI to serve instead, so that working on it needs no Rust build.
fn contents(name: &str) -> Option<Cow<'static, [u8]>> {
    match env::var_os("WEFT_UI") {
        Some(_) if name.contains("..") || name.contains([':', '\\']) => None,
        Some(folder) => fs::read(Path::new(&folder).join(name)).ok().map(Cow::Owned),
        None => FILES.get_file(name).map(|file| Cow::Borrowed(file.contents())),
    }
}

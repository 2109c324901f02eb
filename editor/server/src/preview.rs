//! Trying an export: running a native game, or serving a web game on loopback.

use std::{
    net::Ipv4Addr,
    path::{Path, PathBuf},
    process::{Command, Stdio},
};

use axum::{
    Router,
    http::{HeaderMap, StatusCode, Uri, header},
};
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use tokio::{net::TcpListener, runtime::Handle, task::AbortHandle};
use ts_rs::TS;
use weft_core::{Error, Result, command};

/// The server of the last web game, which the next replaces.
static SERVING: Mutex<Option<AbortHandle>> = Mutex::new(None);

#[derive(Serialize, Deserialize, TS)]
pub(crate) struct PreviewExport {
    /// As the export gave it.
    entry: PathBuf,
    /// Whether to show a web game in the system's browser.
    open: bool,
}

#[derive(Serialize, TS)]
pub(crate) struct Previewing {
    /// Of a web game.
    url: Option<String>,
}

command!("previewExport": PreviewExport => Previewing, |PreviewExport { entry, open }, _, _| {
    let (folder, name) = (entry.with_file_name(""), entry.file_name().unwrap_or_default().to_string_lossy());
    if !is_exported(&folder, &name) {
        return Err(Error::refused(format!("{} is no part of an export", entry.display())));
    }
    if name != "index.html" {
        let mut game = Command::new(&entry).stdin(Stdio::null()).spawn().map_err(|error| Error::io(&entry, error))?;
        std::thread::spawn(move || game.wait());
        return Ok(Previewing { url: None });
    }
    let url = serve(folder)?;
    if open {
        webbrowser::open(&url).map_err(|error| Error::refused(format!("open {url} in a browser ({error})")))?;
    }
    Ok(Previewing { url: Some(url) })
});

fn is_exported(folder: &Path, file: &str) -> bool {
    std::fs::read_to_string(folder.join(weft_core::commands::EXPORTED_FILES))
        .is_ok_and(|list| list.lines().any(|line| line == file))
}

fn serve(folder: PathBuf) -> Result<String> {
    let runtime = Handle::current();
    let listener = runtime.block_on(TcpListener::bind((Ipv4Addr::LOCALHOST, 0)))?;
    let host = listener.local_addr()?.to_string();
    let url = format!("http://{host}/");
    let answer = move |uri: Uri, headers: HeaderMap| async move {
        let file = Some(uri.path().trim_start_matches('/')).filter(|file| !file.is_empty()).unwrap_or("index.html");
        // Another site that has been pointed at this address would come under its own name.
        if headers.get(header::HOST).is_none_or(|asked| *asked != *host)
            || !is_exported(&folder, file)
            || file.contains("..")
        {
            return Err(StatusCode::NOT_FOUND);
        }
        let kind = weft_bridge::content_type(file);
        let bytes = tokio::fs::read(folder.join(file)).await.map_err(|_| StatusCode::NOT_FOUND)?;
        Ok(([(header::CONTENT_TYPE, kind), (header::CACHE_CONTROL, "no-store")], bytes))
    };
    let task = runtime.spawn(axum::serve(listener, Router::new().fallback(answer)).into_future());
    SERVING.lock().replace(task.abort_handle()).inspect(AbortHandle::abort);
    Ok(url)
}

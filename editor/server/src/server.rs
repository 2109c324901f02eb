//! Starting and stopping the server.

use std::{
    net::{Ipv4Addr, TcpListener},
    path::PathBuf,
    sync::Arc,
};

use axum::serve::ListenerExt;
use tokio::{
    runtime::Handle,
    sync::{broadcast, watch},
    task::JoinHandle,
};
use weft_core::{Project, Result, User, view::ViewEvent};

use crate::{
    Shell, Underlay,
    app::App,
    http,
    owner::{self, Address},
};

/// How long a server means to run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stay {
    /// Until it is told to stop. It keeps its address from run to run, so an open tab finds it again.
    Lasting,
    /// For one command, during which others can still get at the project.
    Brief,
}

pub struct Server {
    app: Arc<App>,
    task: JoinHandle<()>,
}

impl Server {
    /// Listens on loopback. Without a project it shows the start screen.
    pub fn start(project: Option<Arc<Project>>, stay: Stay, user: User, runtime: Handle) -> Result<Self> {
        let lasting = stay == Stay::Lasting;
        let folder = project.as_ref().map_or_else(|| user.home.folder().to_owned(), |it| it.folder().private());
        let (listener, address) = bind(lasting.then(|| folder.join("serve.json")))?;
        let app = Arc::new(App {
            user,
            runtime: runtime.clone(),
            address,
            lasting,
            shell: Default::default(),
            underlay: Default::default(),
            thumbnails: Default::default(),
            open: watch::Sender::new(None),
            announcements: broadcast::Sender::new(16),
            switching: Default::default(),
            joining: Default::default(),
            uploads: Default::default(),
        });
        let listener = runtime.block_on(async { tokio::net::TcpListener::from_std(listener) })?;
        let listener = listener.tap_io(|stream| drop(stream.set_nodelay(true)));
        let router = http::router(app.clone());
        // First, so that a page or a program that has kept the address waits, and is not told that nothing is open.
        project.map(|project| app.host(project)).transpose()?;
        let task = runtime.spawn(async move {
            tokio::select! { _ = axum::serve(listener, router) => {}, () = crate::memory::keep_trim() => {} }
        });
        Ok(Self { app, task })
    }

    /// The editor's address, with the token that lets a browser in.
    pub fn url(&self) -> String {
        self.app.address.url()
    }

    pub fn use_shell(&self, shell: impl Shell + 'static) {
        let _ = self.app.shell.set(Box::new(shell));
    }

    /// Only a page that asks for it is drawn there.
    pub fn use_underlay(&self, underlay: impl Underlay + 'static) {
        let _ = self.app.underlay.set(Arc::new(underlay));
    }

    /// Tells the UI of files that were dropped on its window.
    pub fn files_dropped(&self, files: Vec<PathBuf>, x: f64, y: f64) {
        let _ = self.app.announcements.send(ViewEvent::Dropped { files, x, y });
    }

    pub fn menu_chosen(&self, id: String) {
        let _ = self.app.announcements.send(ViewEvent::MenuChosen { id });
    }

    /// Waits until no window or tab shows the project.
    pub async fn unwatched(&self) {
        self.app.announcements.closed().await;
    }

    /// Finishes the commands that are under way, and closes the project.
    pub fn stop(&self) -> Result<()> {
        let closed = self.app.close_project();
        self.task.abort();
        closed
    }
}

/// Takes the port and token in `memory` if it can, and else new ones.
fn bind(memory: Option<PathBuf>) -> Result<(TcpListener, Address)> {
    let last: Option<Address> = memory.as_deref().and_then(owner::read);
    let again = last.and_then(|last| Some((TcpListener::bind((Ipv4Addr::LOCALHOST, last.port)).ok()?, last)));
    let (listener, address) = match again {
        Some(again) => again,
        None => {
            let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?;
            let mut secret = [0; 24];
            getrandom::fill(&mut secret).map_err(|error| std::io::Error::other(error.to_string()))?;
            let address =
                Address { port: listener.local_addr()?.port(), token: data_encoding::HEXLOWER.encode(&secret) };
            if let Some(Err(error)) = memory.map(|path| owner::write_private(&path, &address)) {
                tracing::warn!("the editor's address will differ next time: {error}");
            }
            (listener, address)
        }
    };
    listener.set_nonblocking(true)?;
    Ok((listener, address))
}

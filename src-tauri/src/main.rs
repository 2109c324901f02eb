//! `weft-desktop`: the editor's window.
//!
//! The window shows the same loopback page as a browser would. This adds only what a page cannot have: the system's
//! menus and file dialogs, the paths of dropped files, and on Linux a faster way to the screen for the viewport.

mod menus;
mod shell;
#[cfg(target_os = "linux")]
mod underlay;

use std::{path::PathBuf, process::ExitCode, sync::Arc};

use clap::Parser;
use tauri::{
    AppHandle, DragDropEvent, Url, WebviewUrl, WebviewWindow, WebviewWindowBuilder, WindowEvent, window::Color,
};
use tokio::runtime::Runtime;
use weft_core::{Folder, Project, User};
use weft_link::Locator;
use weft_server::{Access, Server, Stay, with_link};

use crate::shell::Desktop;

type Failure = Box<dyn std::error::Error>;
type WindowBuilder<'a> = WebviewWindowBuilder<'a, tauri::Wry, AppHandle>;

/// Shows until the page does.
const BACKGROUND: Color = Color(24, 25, 29, 255);

/// The Weft editor
#[derive(Parser)]
#[command(version)]
struct Arguments {
    /// A project's folder, or a weft:// link [default: the start screen]
    project: Option<PathBuf>,
    /// A weft:// link to follow once the project is open
    #[arg(long)]
    link: Option<String>,
}

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    let arguments = Arguments::parse();
    weft_link::log_to_stderr();
    match run(arguments) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}

fn run(Arguments { mut project, link }: Arguments) -> Result<(), Failure> {
    #[cfg(target_os = "linux")]
    require_display()?;
    // Lua prints numbers and sorts texts by the C locale, and a game must run here as it does in a player.
    #[cfg(target_os = "linux")]
    gtk::disable_setlocale();
    // The page follows a link, so that it can show what is wrong with one.
    let link =
        project.take_if(|it| Locator::is_link(&it.to_string_lossy())).map(|it| it.display().to_string()).or(link);
    let access = project.map(|folder| Access::lasting(&Folder::find(&folder)?)).transpose()?;
    #[cfg(target_os = "linux")]
    let has_underlay = underlay::choose(!matches!(access, Some(Access::Guest(_))))?;

    let (user, runtime) = (User::from_environment()?, Runtime::new()?);
    let start = |project| Server::start(project, Stay::Lasting, user.clone(), runtime.handle().clone());
    let (server, elsewhere) = match access {
        None => (start(None)?, None),
        Some(Access::Held(lock)) => {
            (start(Some(Project::open_early(lock, user.clone(), runtime.handle().clone())?))?, None)
        }
        Some(Access::Guest(remote)) => (start(None)?, Some(remote.url())),
    };
    let url = with_link(elsewhere.unwrap_or_else(|| server.url()), link.as_deref()).parse()?;
    let server = Arc::new(server);

    let application = tauri::Builder::default()
        .plugin(tauri_plugin_dialog::init())
        .plugin(tauri_plugin_deep_link::init())
        .build(tauri::generate_context!())?;
    let window = window(application.handle(), &url, &server.url().parse()?);
    #[cfg(target_os = "linux")]
    let window = if has_underlay { underlay::build(window, &url, &server)? } else { window.build()? };
    #[cfg(not(target_os = "linux"))]
    let window = window.build()?;
    server.use_shell(Desktop::new(window.clone(), Arc::downgrade(&server))?);
    report_drops(&window, server.clone());
    let handle = application.handle().clone();
    runtime.spawn(async move {
        weft_link::interrupted().await;
        handle.exit(0);
    });
    application.run_return(|_, _| {});

    let stopped = server.stop();
    runtime.shutdown_background();
    Ok(stopped?)
}

fn window<'a>(application: &'a AppHandle, url: &Url, own: &Url) -> WindowBuilder<'a> {
    // The window may go on to the page of another process, which cannot reach its menus.
    let announcement = format!("window.isDesktop = location.origin === {:?};", own.origin().ascii_serialization());
    WebviewWindowBuilder::new(application, "editor", WebviewUrl::External(url.clone()))
        .initialization_script(announcement)
        .title("Weft")
        .inner_size(1440.0, 860.0)
        .min_inner_size(800.0, 500.0)
        .background_color(BACKGROUND)
        .on_navigation(|url| url.host_str() == Some("127.0.0.1"))
        .on_document_title_changed(|window, title| drop(window.set_title(&title)))
}

fn report_drops(window: &WebviewWindow, server: Arc<Server>) {
    let dropped_on = window.clone();
    window.on_window_event(move |event| {
        if let WindowEvent::DragDrop(DragDropEvent::Drop { paths, position }) = event {
            // Only Windows reports this position in device pixels.
            let scale = if cfg!(windows) { dropped_on.scale_factor().unwrap_or(1.0) } else { 1.0 };
            server.files_dropped(paths.clone(), position.x / scale, position.y / scale);
        }
    });
}

#[cfg(target_os = "linux")]
fn require_display() -> Result<(), Failure> {
    if ["DISPLAY", "WAYLAND_DISPLAY"].iter().all(|name| std::env::var_os(name).is_none_or(|value| value.is_empty())) {
        return Err("there is no display for a window; try `weft edit --browser`".into());
    }
    Ok(())
}

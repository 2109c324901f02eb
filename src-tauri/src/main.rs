//! `weft-desktop`: the editor's window.
//!
//! The window shows the same loopback page as a browser would. This adds only what a page cannot have: the system's
//! file dialogs, and the paths of dropped files.

use std::{path::PathBuf, process::ExitCode, sync::Arc};

use clap::Parser;
use tauri::{AppHandle, DragDropEvent, Url, WebviewUrl, WebviewWindowBuilder, WindowEvent};
use tauri_plugin_dialog::DialogExt;
use tokio::runtime::Runtime;
use weft_core::{Folder, Project, User};
use weft_server::{Access, Dialogs, Pick, Server, Stay};

type Failure = Box<dyn std::error::Error>;

/// The Weft editor
#[derive(Parser)]
#[command(version)]
struct Arguments {
    /// The project to open [default: the start screen]
    project: Option<PathBuf>,
}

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

fn run(Arguments { project }: Arguments) -> Result<(), Failure> {
    #[cfg(target_os = "linux")]
    prepare_webkit()?;

    let (user, runtime) = (User::from_environment()?, Runtime::new()?);
    let start = |project| Server::start(project, Stay::Lasting, user.clone(), runtime.handle().clone());
    let (server, elsewhere) = match project.map(|folder| Access::lasting(&Folder::find(&folder)?)).transpose()? {
        None => (start(None)?, None),
        Some(Access::Held(lock)) => (start(Some(Project::open(lock, user.clone(), runtime.handle().clone())?))?, None),
        Some(Access::Guest(remote)) => (start(None)?, Some(remote.url())),
    };
    let url = elsewhere.unwrap_or_else(|| server.url()).parse()?;
    let server = Arc::new(server);

    let application =
        tauri::Builder::default().plugin(tauri_plugin_dialog::init()).build(tauri::generate_context!())?;
    server.use_dialogs(NativeDialogs(application.handle().clone()));
    open_window(application.handle(), url, server.clone())?;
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

fn open_window(application: &AppHandle, url: Url, server: Arc<Server>) -> tauri::Result<()> {
    let window = WebviewWindowBuilder::new(application, "editor", WebviewUrl::External(url))
        .title("Weft")
        .inner_size(1440.0, 860.0)
        .min_inner_size(800.0, 500.0)
        .background_color(tauri::window::Color(24, 25, 29, 255))
        .on_navigation(|url| url.host_str() == Some("127.0.0.1"))
        .on_document_title_changed(|window, title| drop(window.set_title(&title)))
        .build()?;
    let dropped_on = window.clone();
    window.on_window_event(move |event| {
        if let WindowEvent::DragDrop(DragDropEvent::Drop { paths, position }) = event {
            // Only Windows reports this position in device pixels.
            let scale = if cfg!(windows) { dropped_on.scale_factor().unwrap_or(1.0) } else { 1.0 };
            server.files_dropped(paths.clone(), position.x / scale, position.y / scale);
        }
    });
    Ok(())
}

/// WebKitGTK shows a canvas several times faster without its DMA-BUF renderer. That is chosen by a variable, which
/// a process can only safely set by starting again.
#[cfg(target_os = "linux")]
fn prepare_webkit() -> Result<(), Failure> {
    use std::{env, os::unix::process::CommandExt, process::Command};

    const SWITCH: &str = "WEBKIT_DISABLE_DMABUF_RENDERER";
    if ["DISPLAY", "WAYLAND_DISPLAY"].iter().all(|name| env::var_os(name).is_none_or(|value| value.is_empty())) {
        return Err("there is no display for a window; try `weft edit --browser`".into());
    }
    if env::var_os(SWITCH).is_some() {
        return Ok(());
    }
    Err(Command::new(env::current_exe()?).args(env::args_os().skip(1)).env(SWITCH, "1").exec().into())
}

struct NativeDialogs(AppHandle);

impl Dialogs for NativeDialogs {
    fn pick(&self, what: Pick) -> Vec<PathBuf> {
        let dialog = self.0.dialog().file();
        let picked = match what {
            Pick::Folder => dialog.blocking_pick_folder().map(|folder| vec![folder]),
            Pick::Models => {
                // GTK's filters mind the letter case.
                let upper = weft_core::MODEL_EXTENSIONS.map(str::to_uppercase);
                let extensions: Vec<&str> =
                    weft_core::MODEL_EXTENSIONS.into_iter().chain(upper.iter().map(String::as_str)).collect();
                dialog.add_filter("Models", &extensions).blocking_pick_files()
            }
        };
        picked.into_iter().flatten().filter_map(|path| path.into_path().ok()).collect()
    }
}

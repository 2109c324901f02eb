//! What every Weft executable does alike.

use std::{env, path::PathBuf, time::SystemTime};

use tracing::Level;
use tracing_subscriber::{filter::Targets, prelude::*};

/// Logs Weft's warnings, or whatever `WEFT_LOG` asks for, such as `debug` or `weft_net=debug`.
pub fn log_to_stderr() {
    let asked = env::var("WEFT_LOG").ok().and_then(|filter| filter.parse().ok());
    let filter = asked.unwrap_or_else(|| Targets::new().with_target("weft", Level::WARN));
    let format = tracing_subscriber::fmt::layer()
        .with_writer(std::io::stderr)
        .with_ansi(false)
        .with_target(false)
        .without_time();
    let _ = tracing_subscriber::registry().with(format).with(filter).try_init();
}

/// Waits for Ctrl+C, or for the system to ask the process to end.
pub async fn interrupted() {
    #[cfg(unix)]
    if let Ok(mut terminate) = tokio::signal::unix::signal(tokio::signal::unix::SignalKind::terminate()) {
        tokio::select! {
            _ = terminate.recv() => return,
            Ok(()) = tokio::signal::ctrl_c() => return,
        }
    }
    if tokio::signal::ctrl_c().await.is_err() {
        std::future::pending::<()>().await;
    }
}

/// Finds one of Weft's executables beside this one, or else leaves it to `PATH`.
pub fn find_executable(name: &str) -> PathBuf {
    let name = format!("{name}{}", env::consts::EXE_SUFFIX);
    let beside = env::current_exe().ok().map(|path| path.with_file_name(&name));
    beside.filter(|path| path.is_file()).unwrap_or_else(|| name.into())
}

/// Where a prebuilt player such as `web` or `windows-x86_64` may be: in a person's folder, and then in the installation.
pub fn player_folders(name: &str, home: &std::path::Path) -> Vec<PathBuf> {
    let installed = env::current_exe()
        .into_iter()
        .flat_map(|own| ["players", "../lib/weft/players"].map(|it| own.with_file_name(it)));
    [home.join("players").join(env!("CARGO_PKG_VERSION"))]
        .into_iter()
        .chain(installed)
        .map(|it| it.join(name))
        .collect()
}

pub fn unix_millis() -> u64 {
    SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_millis() as u64
}

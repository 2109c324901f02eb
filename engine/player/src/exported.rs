//! The player as an exported game. It opens no socket, unless it is asked to host or join a room.

use std::{
    env, fs, mem,
    path::{Path, PathBuf},
    thread,
    time::{Duration, Instant},
};

use anyhow::{Context, Result, anyhow, ensure};
use clap::Parser;
use weft_game::Game;
use weft_pack::{Pack, PackError};

use crate::{
    card, narrator,
    rooms::{self, RoomArguments},
    save_file::SaveFile,
    show::{Show, Staging},
    window,
};

/// A game made with Weft
#[derive(Parser)]
#[command(name = "game")]
pub(crate) struct Arguments {
    /// Plays this scenario with no window, as fast as it can, and fails if that does
    #[arg(long, value_name = "FILE")]
    scenario: Option<PathBuf>,
    /// Writes the scenario's report here
    #[arg(long, value_name = "FILE", requires = "scenario")]
    report: Option<PathBuf>,
    /// The scene to start in
    #[arg(long, value_name = "NAME", conflicts_with = "scenario")]
    scene: Option<String>,
    /// Opens no window
    #[arg(long)]
    headless: bool,
    /// Plays no sound
    #[arg(long)]
    mute: bool,
    /// Hosts a room. With --headless, nobody plays here
    #[arg(long, conflicts_with_all = ["scenario", "scene"], help_heading = "Rooms")]
    host: bool,
    /// Joins a room
    #[arg(long, value_name = "TICKET", conflicts_with_all = ["host", "scenario", "scene"], help_heading = "Rooms")]
    join: Option<String>,
    #[command(flatten)]
    room: RoomArguments,
}

struct Exported {
    pack: Pack,
    game: Game,
    save: SaveFile,
    advanced: Instant,
}

/// Of the export, if this executable is part of one. A game keeps its own name even if its content is lost.
pub(crate) fn folder() -> Option<PathBuf> {
    let executable = env::current_exe().and_then(fs::canonicalize).ok()?;
    let is_renamed = !executable.file_name()?.to_string_lossy().starts_with("weft-player");
    let folder = executable.parent()?;
    (is_renamed || folder.join(weft_pack::MANIFEST).is_file()).then(|| folder.to_owned())
}

pub(crate) fn run(
    folder: PathBuf,
    Arguments { scenario, report, scene, headless, mute, host, join, room }: Arguments,
) -> Result<()> {
    let root = folder.clone();
    let pack = Pack::open(move |file| fs::read(root.join(file)).map_err(|error| error.to_string()));
    if let Some(scenario) = scenario {
        return run_scenario(&pack?, &scenario, report.as_deref());
    }
    let started = pack.and_then(|pack| Ok((pack.start(scene.as_deref())?, pack)));
    let (mut game, pack) = started.inspect_err(|error| {
        _ = (!headless).then(|| card::ask("The game cannot start", &sentence(error), &["Close"]));
    })?;
    let weft_pack::Window { size: size @ [width, height], keeps_aspect, full_screen, .. } = pack.manifest.window;
    let aspect = keeps_aspect.then(|| width as f32 / height as f32);
    let staging = Staging { size, aspect, is_full_screen: full_screen, icon: pack.icon(), is_muted: mute };
    match (&room.replay, join) {
        (Some(recording), _) => return rooms::replay(recording),
        (_, Some(ticket)) => return rooms::join(&ticket, Some(&folder), &room, (!headless).then_some(staging)),
        _ if host => return rooms::host(&folder, &room, (!headless).then_some(staging)),
        _ => {}
    }

    let save = SaveFile::open(&pack.manifest.id, &mut game);
    let mut show = Exported { pack, game, save, advanced: Instant::now() };
    if !headless {
        return window::open(&mut show, staging, drop);
    }
    while let Some(wait) = show.advance()? {
        show.game.take_changed();
        thread::sleep(wait);
    }
    Ok(())
}

fn sentence(error: &PackError) -> String {
    let text = error.to_string();
    let (first, rest) = text.split_at(text.ceil_char_boundary(1));
    format!("{}{rest}.", first.to_uppercase())
}

fn run_scenario(pack: &Pack, file: &Path, output: Option<&Path>) -> Result<()> {
    let about = |path: &Path, cause: &dyn std::fmt::Display| anyhow!("{}: {cause}", path.display());
    let text = fs::read_to_string(file).map_err(|error| about(file, &error))?;
    let mut report = pack.run_scenario(&text).map_err(|why| about(file, &why))?;
    if report.name.is_empty() {
        report.name = file.file_stem().unwrap_or_default().to_string_lossy().into();
    }
    if let Some(output) = output {
        fs::write(output, serde_json::to_vec_pretty(&report).context("the report")?)
            .map_err(|error| about(output, &error))?;
    }
    report
        .failures
        .iter()
        .for_each(|it| narrator::say(&format!("actions[{}], tick {}: {}", it.action, it.tick, it.message)));
    ensure!(report.passed, "the scenario failed");
    Ok(())
}

impl Show for Exported {
    fn with_game<T>(&mut self, action: impl FnOnce(&mut Game) -> T) -> T {
        action(&mut self.game)
    }

    fn advance(&mut self) -> Result<Option<Duration>> {
        let now = Instant::now();
        self.game.advance(now - mem::replace(&mut self.advanced, now));
        self.save.follow(&mut self.game);
        self.pack.answer(&mut self.game)?;
        narrator::relay(self.game.take_messages());
        Ok(self.game.until_next_tick().map(|wait| wait.saturating_sub(now.elapsed())))
    }

    fn title(&self) -> String {
        self.pack.manifest.title.replace(char::is_control, " ")
    }
}

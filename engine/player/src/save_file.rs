//! An exported game's saved game, on disk.

use std::{
    fs,
    io::{self, Write},
    path::{Path, PathBuf},
    sync::mpsc::{self, Sender},
    thread::{self, JoinHandle},
};

use weft_game::Game;

/// A thread does the writing, so that no frame waits for the disk. Dropping this waits for it.
pub(crate) struct SaveFile(Option<(Sender<String>, JoinHandle<()>)>);

impl SaveFile {
    /// A file that the game cannot take is set aside, and never written over.
    pub(crate) fn open(project: &str, game: &mut Game) -> Self {
        let Some(path) = dirs::data_dir().map(|data| data.join("weft-games").join(project).join("saved.json")) else {
            tracing::warn!("nothing is saved, because this user has no folder for data");
            return Self(None);
        };
        let restored = match fs::read(&path) {
            Ok(bytes) => game.restore_saved(&String::from_utf8_lossy(&bytes)),
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
            Err(error) => Err(format!("the saved game cannot be read ({error})")),
        };
        if let Err(why) = restored {
            let mut names = (1..).map(|number| path.with_extension(format!("{number}.json")));
            let aside = names.find(|name| !name.exists()).filter(|name| fs::rename(&path, name).is_ok());
            tracing::warn!("{why}; it is kept as {}", aside.as_ref().unwrap_or(&path).display());
            if aside.is_none() {
                return Self(None);
            }
        }
        Self(Some(start_writing(path)))
    }

    pub(crate) fn follow(&self, game: &mut Game) {
        if let Some(((texts, _), text)) = self.0.as_ref().zip(game.take_saved()) {
            let _ = texts.send(text);
        }
    }
}

impl Drop for SaveFile {
    fn drop(&mut self) {
        if let Some((texts, writer)) = self.0.take() {
            drop(texts);
            let _ = writer.join();
        }
    }
}

fn start_writing(path: PathBuf) -> (Sender<String>, JoinHandle<()>) {
    let (sender, texts) = mpsc::channel::<String>();
    let writer = thread::spawn(move || {
        let mut has_failed = false;
        while let Ok(text) = texts.recv() {
            let outcome = write(&path, &texts.try_iter().last().unwrap_or(text));
            if let (Err(error), false) = (&outcome, std::mem::replace(&mut has_failed, outcome.is_err())) {
                tracing::warn!("the game cannot be saved in {}: {error}", path.display());
            }
        }
    });
    (sender, writer)
}

/// Whole or not at all.
pub(crate) fn write(path: &Path, text: &str) -> io::Result<()> {
    let folder = path.with_file_name("");
    fs::create_dir_all(&folder)?;
    let mut file = tempfile::NamedTempFile::new_in(folder)?;
    file.write_all(text.as_bytes())?;
    file.as_file().sync_data()?;
    file.persist(path).map(drop).map_err(|error| error.error)
}

//! Writing an export, whole or not at all, and over nothing but an earlier one.

use std::{
    collections::BTreeSet,
    fs::{self, File},
    io::{self, Write},
    path::{Path, PathBuf},
};

use weft_pack::MANIFEST;
use zip::{ZipArchive, ZipWriter, write::SimpleFileOptions};

use crate::{Contents, ExportError, Files, Player};

/// Lists the files of an export, so that the next can tell them from anyone else's.
pub const LIST: &str = "content/files.txt";
const MAX_NAME_CHARACTERS: usize = 60;

/// Into a folder, or an archive if `output` ends in `.zip`. Returns the file to run or open, or the archive.
pub fn write(
    Contents { title, mut files, .. }: Contents,
    player: Player,
    output: &Path,
) -> Result<PathBuf, ExportError> {
    let entry = match player {
        Player::Native { executable, platform } => {
            let entry = executable_name(&title) + platform.suffix();
            files.insert(entry.clone(), executable);
            entry
        }
        Player::Web(mut page) => {
            let title = format!("<title>{}</title>", title.replace('&', "&amp;").replace('<', "&lt;"));
            let retitle = |html: &mut Vec<u8>| {
                *html = String::from_utf8_lossy(html).replace("<title>Weft</title>", &title).into();
            };
            page.entry("index.html".to_owned()).and_modify(retitle);
            files.append(&mut page);
            "index.html".to_owned()
        }
    };
    files.insert(LIST.to_owned(), String::from_iter(files.keys().map(|file| format!("{file}\n"))).into());

    let is_archive = output.extension().is_some_and(|it| it.eq_ignore_ascii_case("zip")) && !output.is_dir();
    let failed = |error| ExportError::Io(output.to_owned(), error);
    if let Some(stranger) = if is_archive { other_archive(output) } else { stranger_in(output).map_err(failed)? } {
        let advice = "choose a new or an empty place";
        return Err(ExportError::Refused(format!(
            "{} is not an earlier export: {stranger}; {advice}",
            output.display()
        )));
    }
    let written = if is_archive { write_archive(&files, &entry, output) } else { write_folder(&files, &entry, output) };
    written.map(|()| if is_archive { output.to_owned() } else { output.join(entry) }).map_err(failed)
}

/// Only the content, for a room's host that may be reading the last revision from the same folder.
pub fn write_content(Contents { mut files, .. }: Contents, folder: &Path) -> Result<(), ExportError> {
    let (inner, manifest) = (folder.join("content"), files.remove(MANIFEST).unwrap_or_default());
    let write = || {
        fs::create_dir_all(&inner)?;
        let mut new = files.iter().filter(|(file, _)| file.starts_with("content/") && !folder.join(file).exists());
        new.try_for_each(|(file, bytes)| fs::write(folder.join(file), bytes))?;
        let mut draft = tempfile::NamedTempFile::new_in(folder)?;
        draft.write_all(&manifest)?;
        draft.persist(folder.join(MANIFEST))?;
        let found =
            Vec::from_iter(fs::read_dir(&inner)?.flatten().map(|it| format!("content/{}", it.file_name().display())));
        found
            .iter()
            .filter(|&file| file.ends_with(".bin") && !files.contains_key(file))
            .try_for_each(|file| fs::remove_file(folder.join(file)))
    };
    write().map_err(|error| ExportError::Io(folder.to_owned(), error))
}

/// One that every system takes, and that no other file of the export has.
fn executable_name(title: &str) -> String {
    let words = Vec::from_iter(title.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty()));
    let name = String::from_iter(words.join("-").chars().take(MAX_NAME_CHARACTERS));
    let plain = name.trim_end_matches(|letter: char| letter.is_ascii_digit()).to_lowercase();
    let is_taken = ["", "content", "con", "prn", "aux", "nul", "com", "lpt"].contains(&plain.as_str());
    if is_taken { format!("Game{name}") } else { name }
}

fn other_archive(path: &Path) -> Option<String> {
    let is_own = |file| ZipArchive::new(file).is_ok_and(|archive| archive.index_for_name(LIST).is_some());
    (path.exists() && !File::open(path).is_ok_and(is_own)).then(|| "it is another archive".to_owned())
}

fn stranger_in(folder: &Path) -> io::Result<Option<String>> {
    if !folder.is_dir() {
        return Ok(folder.exists().then(|| "it is a file".to_owned()));
    }
    let list = fs::read_to_string(folder.join(LIST)).unwrap_or_default();
    let mut own = BTreeSet::from_iter(list.lines().map(|file| folder.join(file)));
    let is_export = !own.is_empty();
    own.extend([folder.join(LIST), folder.join("content")].into_iter().filter(|_| is_export));
    for inner in [folder.to_owned(), folder.join("content")].into_iter().filter(|inner| inner.is_dir()) {
        for entry in fs::read_dir(inner)? {
            let entry = entry?;
            if !own.contains(&entry.path()) && entry.file_name() != ".DS_Store" {
                return Ok(Some(format!("it holds {}", entry.file_name().display())));
            }
        }
    }
    Ok(None)
}

/// The folder itself stays, since a server or a shell may be in it. The new list goes in first, so that whatever an
/// interruption leaves is still known as an export.
fn write_folder(files: &Files, entry: &str, folder: &Path) -> io::Result<()> {
    let staging = tempfile::Builder::new().prefix(".weft-export").tempdir_in(parent_of(folder)?)?;
    fs::create_dir(staging.path().join("content"))?;
    files.iter().try_for_each(|(file, bytes)| fs::write(staging.path().join(file), bytes))?;
    #[cfg(unix)]
    fs::set_permissions(staging.path().join(entry), std::os::unix::fs::PermissionsExt::from_mode(mode(entry, entry)))?;

    fs::create_dir_all(folder.join("content"))?;
    let earlier = fs::read_to_string(folder.join(LIST)).unwrap_or_default();
    for inner in ["", "content/"] {
        for found in Vec::from_iter(fs::read_dir(folder.join(inner))?.flatten()) {
            let file = format!("{inner}{}", found.file_name().display());
            if !files.contains_key(&file) && earlier.lines().any(|line| line == file) {
                fs::remove_file(found.path())?;
            }
        }
    }
    let others = files.keys().map(String::as_str).filter(|&file| file != LIST);
    [LIST].into_iter().chain(others).try_for_each(|file| fs::rename(staging.path().join(file), folder.join(file)))
}

fn write_archive(files: &Files, entry: &str, path: &Path) -> io::Result<()> {
    let mut builder = tempfile::Builder::new();
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o644));
    let mut archive = ZipWriter::new(builder.tempfile_in(parent_of(path)?)?);
    for (file, bytes) in files {
        let options = SimpleFileOptions::default().last_modified_time(zip::DateTime::DEFAULT);
        archive.start_file(file, options.unix_permissions(mode(file, entry)))?;
        archive.write_all(bytes)?;
    }
    archive.finish()?.persist(path).map(drop).map_err(|error| error.error)
}

fn mode(file: &str, entry: &str) -> u32 {
    if file == entry && file != "index.html" { 0o755 } else { 0o644 }
}

/// It is made if need be.
fn parent_of(path: &Path) -> io::Result<&Path> {
    let parent = path.parent().unwrap_or(path);
    fs::create_dir_all(parent).map(|()| parent)
}

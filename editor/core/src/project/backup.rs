//! A whole project in one ZIP file: `backup.json`, bundles in `history/`, originals in `files/`, and `Tests/`.

use std::{
    fs::File,
    io::{self, Read, Write},
    path::{Component, Path},
    sync::Arc,
};

use serde::{Deserialize, Serialize};
use tokio::runtime::Handle;
use weft_net::{Bundle, Bundled, Replica};
use zip::{CompressionMethod, ZipArchive, ZipWriter, result::ZipError, write::SimpleFileOptions};

use super::{Project, User};
use crate::{Error, Result, commands::BackedUp, from_json, parse_json};

const MANIFEST: &str = "backup.json";
const FORMAT: u32 = 1;
/// The one folder of a project that is not in its history.
const TESTS: &str = "Tests";
const MAX_TEST_BYTES: usize = 256 << 20;

#[derive(Serialize, Deserialize)]
struct Manifest {
    format: u32,
    project: String,
    bundles: usize,
}

impl Project {
    /// Edits go on meanwhile. `output` appears whole or not at all.
    pub(crate) fn back_up(&self, output: &Path) -> Result<BackedUp> {
        let write = |file: &mut File| {
            let (mut zip, options) = (ZipWriter::new(io::BufWriter::new(&mut *file)), SimpleFileOptions::default());
            let (mut bundled, mut bundles) = (Bundled::default(), 0);
            let (project, changes, files, blobs) = loop {
                let mut replica = self.replica.lock();
                let Some(bundle) = replica.bundle(&mut bundled)? else {
                    let files: Vec<_> = replica.named_files().cloned().collect();
                    break (
                        replica.roster().project(),
                        replica.history().entries().len(),
                        files,
                        replica.blobs().clone(),
                    );
                };
                drop(replica);
                zip.start_file(bundle_name(bundles), options).map_err(io::Error::from)?;
                zip.write_all(&bundle.encode())?;
                bundles += 1;
            };
            let (sound, absent): (Vec<_>, Vec<_>) = files.into_iter().partition(|file| blobs.is_sound(&file.hash));
            for file in &sound {
                let stored = options.compression_method(CompressionMethod::Stored).large_file(true);
                zip.start_file(format!("files/{}", file.hash), stored).map_err(io::Error::from)?;
                io::copy(&mut File::open(blobs.path(&file.hash))?, &mut zip)?;
            }
            for test in self.folder.files_in(TESTS) {
                zip.start_file(&test, options).map_err(io::Error::from)?;
                io::copy(&mut File::open(self.folder.root().join(test))?, &mut zip)?;
            }
            zip.start_file(MANIFEST, options).map_err(io::Error::from)?;
            serde_json::to_writer(&mut zip, &Manifest { format: FORMAT, project: project.to_string(), bundles })
                .map_err(io::Error::from)?;
            zip.finish().map_err(io::Error::from)?.flush()?;
            let lacks = |path| format!("{path} is missing or damaged here, so the backup lacks it; run `weft doctor`");
            let warnings = absent.into_iter().map(|file| lacks(file.path)).collect();
            Ok::<_, Error>(BackedUp {
                file: output.to_owned(),
                bytes: file.metadata()?.len(),
                changes,
                files: sound.len(),
                warnings,
            })
        };
        weft_store::fill_atomically(output, write).map_err(|error| error.at(output.display()))
    }

    /// Makes a copy of the project from a backup, in a new or empty folder. It merges with every other copy.
    pub fn restore(backup: &Path, root: &Path, user: User, runtime: Handle) -> Result<Arc<Self>> {
        let located = |error: Error| error.at(backup.display());
        let file = File::open(backup).map_err(|error| Error::io(backup, error))?;
        let mut zip = ZipArchive::new(io::BufReader::new(file)).map_err(|error| located(damaged(error)))?;
        let manifest = manifest(&mut zip).map_err(located)?;
        let id = manifest.project.parse().map_err(|()| located(damaged("it names no project")))?;
        Self::build(root, id, user, runtime, |folder, user, replica| {
            unpack(&mut zip, &manifest, &mut replica.lock()).map_err(located)?;
            unpack_tests(&mut zip, folder.root()).map_err(located)?;
            Ok(user.node_options(folder, None).reserve_address(&mut replica.lock())?)
        })
    }
}

type Archive = ZipArchive<io::BufReader<File>>;

fn manifest(zip: &mut Archive) -> Result<Manifest> {
    let json = parse_json(&read(zip, MANIFEST, 1 << 16)?)?;
    if json["format"].as_u64().is_some_and(|format| format > FORMAT.into()) {
        return Err(Error::refused("this backup was made by a newer version of Weft; update Weft to restore it"));
    }
    from_json(json, "")
}

fn unpack(zip: &mut Archive, manifest: &Manifest, replica: &mut Replica) -> Result<()> {
    for number in 0..manifest.bundles {
        let bundle = Bundle::decode(&read(zip, &bundle_name(number), Bundle::MAX_BYTES)?).map_err(damaged)?;
        replica.unbundle(bundle, &mut Bundled::default())?;
    }
    if replica.history().entries().is_empty() {
        return Err(damaged("it holds no history"));
    }
    for file in replica.named_files().cloned().collect::<Vec<_>>() {
        let entry = match zip.by_name(&format!("files/{}", file.hash)) {
            Err(ZipError::FileNotFound) => continue,
            entry => entry.map_err(damaged)?,
        };
        let mut original = replica.blobs().writer(file.hash)?;
        let copied = io::copy(&mut entry.take(file.size), &mut original).and_then(|_| original.finish());
        copied
            .map_err(|error| if error.kind() == io::ErrorKind::InvalidData { damaged(error) } else { error.into() })?;
        replica.look_for_file(file.hash);
    }
    Ok(())
}

fn unpack_tests(zip: &mut Archive, root: &Path) -> Result<()> {
    let is_test = |name: &&str| {
        let path = Path::new(name);
        path.starts_with(TESTS)
            && !name.ends_with('/')
            && path.components().all(|it| matches!(it, Component::Normal(_)))
    };
    for name in zip.file_names().filter(is_test).map(str::to_owned).collect::<Vec<_>>() {
        weft_store::write_atomically(&root.join(&name), &read(zip, &name, MAX_TEST_BYTES)?)?;
    }
    Ok(())
}

fn read(zip: &mut Archive, name: &str, most: usize) -> Result<Vec<u8>> {
    let (entry, mut bytes) = (zip.by_name(name).map_err(|_| damaged(format!("it lacks {name}")))?, Vec::new());
    if entry.take(most as u64 + 1).read_to_end(&mut bytes).map_err(damaged)? > most {
        return Err(damaged(format!("{name} is too large")));
    }
    Ok(bytes)
}

fn bundle_name(number: usize) -> String {
    format!("history/{number:06}")
}

fn damaged(cause: impl std::fmt::Display) -> Error {
    Error::invalid(format!("this is not a Weft backup, or it is damaged ({cause})"))
}

//! A room on disk: a checkpoint, and all that has happened since.
//!
//! Its folder holds the blobs of the game under `content/`, and a file `chronicle`. That is `WEFTROOM`, the format's
//! version in four little-endian bytes, and then records. A record is its length in four bytes, eight bytes of its
//! BLAKE3 hash, and a [`Record`] in MessagePack.

use std::{
    fs::{self, File},
    io::{self, Write},
    path::{Path, PathBuf},
};

use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

use crate::{
    Content, Result, Room, RoomError,
    room::{Entry, encode},
};

const MAGIC: &[u8; 8] = b"WEFTROOM";
const FORMAT: u32 = 1;
const FILE: &str = "chronicle";
const LOCK: &str = "lock";

/// Where a host writes its room.
#[derive(Default)]
pub struct Keeping {
    /// The room goes on from what this folder holds.
    pub store: Option<PathBuf>,
    /// A new folder, for all of this run.
    pub recording: Option<PathBuf>,
}

#[derive(Serialize, Deserialize)]
pub(crate) enum Record {
    /// With the manifest of its content.
    Checkpoint(ByteBuf, ByteBuf),
    Entries(Vec<Entry>),
    Revision(ByteBuf),
    /// What the state came to, when its host closed it.
    Hash(String),
}

pub(crate) struct Chronicle {
    folder: PathBuf,
    file: File,
    _lock: File,
}

pub struct Replay {
    pub room: Room,
    /// The state hash that its host ended with. `None` if that was killed.
    pub recorded_hash: Option<String>,
}

/// Plays a recording, or a store, to its end. `prepare` can add the systems that its host had.
pub fn replay(folder: &Path, prepare: impl FnOnce(Room) -> Room) -> Result<Replay> {
    let path = folder.join(FILE);
    let bytes = fs::read(&path).map_err(|error| RoomError::Io(path.clone(), error))?;
    let refusal = |why: &str| RoomError::Refused(format!("{}: {why}", path.display()));
    let mut records = records(&bytes).map_err(refusal)?.into_iter();
    let Some(Record::Checkpoint(manifest, checkpoint)) = records.next() else {
        return Err(refusal("it has no checkpoint"));
    };
    let content = Content::stored(&manifest, folder)?;
    let (mut room, mut recorded_hash) = (prepare(Room::new(content.clone())?), None);
    room.restore(content, &checkpoint)?;
    for record in records {
        match record {
            Record::Entries(entries) => entries.into_iter().for_each(|entry| _ = room.apply(entry)),
            Record::Revision(manifest) => room.revise(Content::stored(&manifest, folder)?)?,
            Record::Hash(hash) => recorded_hash = Some(hash),
            Record::Checkpoint(..) => return Err(refusal("it has two checkpoints")),
        }
        room.new_jobs.clear();
    }
    room.take_messages();
    Ok(Replay { room, recorded_hash })
}

/// Leaves out a last one that was cut short: nobody had been told of it.
fn records(bytes: &[u8]) -> Result<Vec<Record>, &'static str> {
    let (&format, mut rest) =
        bytes.strip_prefix(MAGIC).and_then(<[u8]>::split_first_chunk).ok_or("this is not a room's chronicle")?;
    if u32::from_le_bytes(format) > FORMAT {
        return Err("it is from a newer version of Weft; update Weft to open it");
    }
    let mut records = Vec::new();
    while let Some((&[a, b, c, d, ref hash @ ..], after)) = rest.split_first_chunk::<12>()
        && let Some((body, after)) = after.split_at_checked(u32::from_le_bytes([a, b, c, d]) as usize)
    {
        match blake3::hash(body).as_bytes().starts_with(hash) {
            true => records.push(rmp_serde::from_slice(body).map_err(|_| "it has a record that cannot be read")?),
            false if after.iter().all(|&byte| byte == 0) => break,
            false => return Err("it is damaged; restore the room's folder from a backup"),
        }
        rest = after;
    }
    Ok(records)
}

fn framed(record: &Record) -> io::Result<Vec<u8>> {
    let body = encode(record);
    let length = u32::try_from(body.len()).map_err(|_| io::Error::other("the room is over 4 GiB"))?;
    Ok([&length.to_le_bytes(), &blake3::hash(&body).as_bytes()[..8], &body].concat())
}

impl Chronicle {
    pub(crate) fn exists(folder: &Path) -> bool {
        folder.join(FILE).exists()
    }

    /// Keeps other hosts out. It takes only a folder that is empty or a room's.
    pub(crate) fn lock(folder: &Path) -> Result<File> {
        let failed = |error| RoomError::Io(folder.to_owned(), error);
        fs::create_dir_all(folder).map_err(failed)?;
        if !folder.join(LOCK).exists()
            && !Self::exists(folder)
            && fs::read_dir(folder).map_err(failed)?.next().is_some()
        {
            return Err(RoomError::Refused(format!(
                "{} holds something other than a room; choose a new folder",
                folder.display()
            )));
        }
        let lock = File::create(folder.join(LOCK)).map_err(failed)?;
        lock.try_lock().map_err(|_| RoomError::Refused(format!("another host is using {}", folder.display())))?;
        Ok(lock)
    }

    pub(crate) fn begin(folder: &Path, lock: File, room: &Room) -> Result<Self> {
        let file = start(folder, room).map_err(|error| RoomError::Io(folder.to_owned(), error))?;
        Ok(Self { folder: folder.to_owned(), file, _lock: lock })
    }

    /// Replaces all that it holds with a checkpoint.
    pub(crate) fn compact(&mut self, room: &Room) -> Result<()> {
        self.file = start(&self.folder, room).map_err(|error| self.failed(error))?;
        Ok(())
    }

    /// It outlasts this process at once. To outlast the machine it must be synced.
    pub(crate) fn append(&mut self, record: &Record, syncs: bool) -> Result<()> {
        let written = framed(record).and_then(|bytes| self.file.write_all(&bytes));
        written.and_then(|()| if syncs { self.file.sync_data() } else { Ok(()) }).map_err(|error| self.failed(error))
    }

    pub(crate) fn append_revision(&mut self, content: &Content) -> Result<()> {
        store(&self.folder, content).map_err(|error| self.failed(error))?;
        self.append(&Record::Revision(content.manifest().to_vec().into()), true)
    }

    fn failed(&self, error: io::Error) -> RoomError {
        RoomError::Io(self.folder.clone(), error)
    }
}

fn start(folder: &Path, room: &Room) -> io::Result<File> {
    store(folder, room.content())?;
    let checkpoint = framed(&Record::Checkpoint(room.content().manifest().to_vec().into(), room.checkpoint().into()))?;
    let file = replace(&folder.join(FILE), &[&MAGIC[..], &FORMAT.to_le_bytes(), &checkpoint].concat())?;
    for found in fs::read_dir(folder.join("content"))?.flatten() {
        if room.content().file(&format!("content/{}", found.file_name().display())).is_none() {
            fs::remove_file(found.path())?;
        }
    }
    Ok(file)
}

fn store(folder: &Path, content: &Content) -> io::Result<()> {
    fs::create_dir_all(folder.join("content"))?;
    let mut missing = content.blobs().filter(|(file, _)| !folder.join(file).exists());
    missing.try_for_each(|(file, bytes)| replace(&folder.join(file), bytes).map(drop))
}

/// Whole or not at all. The file is left open at its end.
fn replace(path: &Path, bytes: &[u8]) -> io::Result<File> {
    let draft = path.with_extension("new");
    let mut file = File::create(&draft)?;
    file.write_all(bytes).and_then(|()| file.sync_all())?;
    fs::rename(draft, path)?;
    if let Some(folder) = path.parent().filter(|_| cfg!(unix)) {
        File::open(folder)?.sync_all()?;
    }
    Ok(file)
}

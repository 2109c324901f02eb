//! An append-only log of records, and a few named values beside it.

use std::{
    fs, io,
    panic::{self, AssertUnwindSafe},
    path::{Path, PathBuf},
};

use redb::{Database, ReadableDatabase, ReadableTable, TableDefinition, WriteTransaction};

const RECORDS: TableDefinition<u64, &[u8]> = TableDefinition::new("records");
const VALUES: TableDefinition<&str, &[u8]> = TableDefinition::new("values");
/// The hash of each derived file.
const DERIVED: TableDefinition<&str, &[u8]> = TableDefinition::new("derived");
/// A record is seldom read twice, and the system caches the file as well. A relay has one of these for each project.
const CACHE_BYTES: usize = 1 << 20;

#[derive(Debug, thiserror::Error)]
pub enum StoreError {
    #[error("the disk is full, so nothing was saved; free some space and try again")]
    Full,
    #[error("record {0} is missing from the project's history; run `weft doctor`")]
    MissingRecord(usize),
    #[error("the project's history is damaged; run `weft doctor`")]
    Damaged,
    #[error("the project's history cannot be read or written: {0}")]
    Database(Box<redb::Error>),
}

impl From<redb::Error> for StoreError {
    fn from(error: redb::Error) -> Self {
        use io::ErrorKind::{FileTooLarge, InvalidData, QuotaExceeded, StorageFull, UnexpectedEof};
        match &error {
            redb::Error::Io(cause) if matches!(cause.kind(), StorageFull | QuotaExceeded | FileTooLarge) => Self::Full,
            redb::Error::Io(cause) if matches!(cause.kind(), InvalidData | UnexpectedEof) => Self::Damaged,
            redb::Error::Corrupted(_) => Self::Damaged,
            _ => Self::Database(Box::new(error)),
        }
    }
}

/// One project's database. Only one process can have it open.
pub struct Store {
    /// `None` for a store in memory.
    path: Option<PathBuf>,
    /// `None` after a failed write: redb then refuses everything until the file is opened again.
    database: Option<Database>,
}

impl Store {
    /// Opens the database at `path`, or makes it.
    pub fn open(path: &Path) -> Result<Self, StoreError> {
        let mut store = Self { path: Some(path.to_owned()), database: None };
        // The process that had it may have given up the project a moment before closing the file.
        let mut patience = 100;
        loop {
            match store.database() {
                Err(StoreError::Database(error))
                    if matches!(*error, redb::Error::DatabaseAlreadyOpen) && patience > 0 =>
                {
                    patience -= 1;
                    std::thread::sleep(std::time::Duration::from_millis(50));
                }
                outcome => return outcome.map(drop).map(|()| store),
            }
        }
    }

    /// A store that lasts as long as the value does.
    pub fn in_memory() -> Self {
        Self { path: None, database: None }
    }

    /// Stores `records` from position `first` on: all of them or none.
    pub fn append<'a>(&mut self, first: usize, records: impl IntoIterator<Item = &'a [u8]>) -> Result<(), StoreError> {
        self.write(|transaction| {
            let mut table = transaction.open_table(RECORDS)?;
            // A commit that was reported as failed may have reached the disk all the same.
            while table.last()?.is_some_and(|(position, _)| position.value() >= first as u64) {
                table.pop_last()?;
            }
            for (position, record) in (first as u64..).zip(records) {
                table.insert(position, record)?;
            }
            Ok(())
        })
    }

    pub fn record(&mut self, position: usize) -> Result<Vec<u8>, StoreError> {
        self.get(RECORDS, position as u64)?.ok_or(StoreError::MissingRecord(position))
    }

    pub fn record_count(&mut self) -> Result<usize, StoreError> {
        let last = |database: &Database| match database.begin_read()?.open_table(RECORDS) {
            Ok(table) => Ok(table.last()?.map(|(position, _)| position.value())),
            Err(redb::TableError::TableDoesNotExist(_)) => Ok(None),
            Err(error) => Err(redb::Error::from(error)),
        };
        Ok(self.guarded(last)?.map_or(0, |position| position as usize + 1))
    }

    pub fn value(&mut self, name: &str) -> Result<Option<Vec<u8>>, StoreError> {
        self.get(VALUES, name)
    }

    pub fn set_value(&mut self, name: &str, value: &[u8]) -> Result<(), StoreError> {
        self.write(|transaction| {
            transaction.open_table(VALUES)?.insert(name, value)?;
            Ok(())
        })
    }

    /// Every named value.
    pub fn values(&mut self) -> Result<Vec<(String, Vec<u8>)>, StoreError> {
        self.guarded(|database| match database.begin_read()?.open_table(VALUES) {
            Ok(table) => {
                let entries =
                    table.iter()?.map(|entry| entry.map(|(name, it)| (name.value().into(), it.value().into())));
                Ok(entries.collect::<Result<_, _>>()?)
            }
            Err(redb::TableError::TableDoesNotExist(_)) => Ok(Vec::new()),
            Err(error) => Err(error.into()),
        })
    }

    /// Keeps something large that follows from the records, in a file that can be deleted. The database holds its hash,
    /// so one that is torn, or is of another log or another `layout`, is never read.
    pub fn set_derived(&mut self, name: &str, layout: &str, bytes: &[u8]) -> Result<(), StoreError> {
        let entry = match self.derived_path(name) {
            Some(path) => {
                let written = fs::create_dir_all(path.with_file_name("")).and_then(|()| fs::write(&path, bytes));
                written.inspect_err(|_| drop(fs::remove_file(&path))).map_err(redb::Error::Io)?;
                digest(layout, bytes).to_vec()
            }
            None => bytes.to_vec(),
        };
        self.write(|transaction| {
            transaction.open_table(DERIVED)?.insert(name, &*entry)?;
            Ok(())
        })
    }

    pub fn derived(&mut self, name: &str, layout: &str) -> Option<Vec<u8>> {
        let entry = self.get(DERIVED, name).ok()??;
        let Some(path) = self.derived_path(name) else { return Some(entry) };
        fs::read(path).ok().filter(|bytes| digest(layout, bytes) == *entry)
    }

    fn derived_path(&self, name: &str) -> Option<PathBuf> {
        Some(self.path.as_ref()?.with_extension("derived").join(name))
    }

    /// Keeps one value in a file beside the database, for the day that the database cannot be read.
    pub fn set_spare(&self, value: &[u8]) -> io::Result<()> {
        self.path.as_deref().map_or(Ok(()), |path| crate::write_atomically(&spare_path(path), value))
    }

    pub fn spare(database: &Path) -> io::Result<Vec<u8>> {
        fs::read(spare_path(database))
    }

    fn get<K: redb::Key>(
        &mut self,
        table: TableDefinition<K, &'static [u8]>,
        key: K::SelfType<'_>,
    ) -> Result<Option<Vec<u8>>, StoreError> {
        let read = |database: &Database| match database.begin_read()?.open_table(table) {
            Ok(table) => Ok(table.get(key)?.map(|bytes| bytes.value().to_vec())),
            Err(redb::TableError::TableDoesNotExist(_)) => Ok(None),
            Err(error) => Err(redb::Error::from(error)),
        };
        self.guarded(read)
    }

    fn guarded<T>(&mut self, action: impl FnOnce(&Database) -> Result<T, redb::Error>) -> Result<T, StoreError> {
        let database = self.database()?;
        guard(|| action(database))
    }

    fn write(&mut self, edit: impl FnOnce(&WriteTransaction) -> Result<(), redb::Error>) -> Result<(), StoreError> {
        let commit = |database: &Database| {
            // Quick repair stays off. It would double the cost of every commit to save one pass over the file after
            // a crash.
            let transaction = database.begin_write()?;
            edit(&transaction)?;
            Ok::<_, redb::Error>(transaction.commit()?)
        };
        let outcome = self.guarded(commit);
        if outcome.is_err() && self.path.is_some() {
            self.database = None;
        }
        outcome
    }

    fn database(&mut self) -> Result<&Database, StoreError> {
        let database = match self.database.take() {
            Some(database) => database,
            None => {
                let mut builder = Database::builder();
                builder.set_cache_size(CACHE_BYTES);
                guard(|| match &self.path {
                    Some(path) => Ok(builder.create(path)?),
                    None => Ok(builder.create_with_backend(redb::backends::InMemoryBackend::new())?),
                })?
            }
        };
        Ok(self.database.insert(database))
    }
}

/// redb trusts its pages after a clean close, and may panic on one that has been damaged since.
fn guard<T>(action: impl FnOnce() -> Result<T, redb::Error>) -> Result<T, StoreError> {
    Ok(panic::catch_unwind(AssertUnwindSafe(action)).map_err(|_| StoreError::Damaged)??)
}

fn digest(layout: &str, bytes: &[u8]) -> [u8; 32] {
    blake3::Hasher::new_derive_key(layout).update(env!("CARGO_PKG_VERSION").as_bytes()).update(bytes).finalize().into()
}

fn spare_path(database: &Path) -> PathBuf {
    database.with_extension("spare")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn records_and_values_are_there_after_reopening() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("history.redb");
        let mut store = Store::open(&path).unwrap();
        assert_eq!((store.record_count().unwrap(), store.value("name").unwrap()), (0, None));
        store.append(0, [b"one".as_slice(), b"lost", b"lost too"]).unwrap();
        store.append(1, [b"two".as_slice()]).unwrap();
        store.set_value("name", b"value").unwrap();
        drop(store);

        let mut store = Store::open(&path).unwrap();
        assert_eq!(store.record_count().unwrap(), 2);
        assert_eq!(store.record(1).unwrap(), b"two");
        assert_eq!(store.value("name").unwrap().unwrap(), b"value");
        assert!(matches!(store.record(2), Err(StoreError::MissingRecord(2))));
    }

    #[test]
    fn a_derived_file_is_read_only_as_this_database_wrote_it() {
        let folder = tempfile::tempdir().unwrap();
        let (path, file) = (folder.path().join("history.redb"), folder.path().join("history.derived/index"));
        let mut store = Store::open(&path).unwrap();
        store.set_derived("index", "first", b"sums").unwrap();
        assert_eq!((store.derived("index", "first"), store.derived("index", "second")), (Some(b"sums".into()), None));
        fs::write(&file, b"sum").unwrap();
        assert_eq!(store.derived("index", "first"), None);

        store.set_derived("index", "first", b"sums").unwrap();
        drop(store);
        fs::remove_file(&path).unwrap();
        assert_eq!(Store::open(&path).unwrap().derived("index", "first"), None);
    }
}

//! Opens a stage over files in memory.

use std::{
    cell::{OnceCell, RefCell},
    collections::{BTreeSet, HashMap},
    io::{self, Cursor},
    rc::Rc,
    time::SystemTime,
};

use openusd::{
    ar::{self, Asset, ResolvedPath},
    pcp,
    usd::Stage,
};

use super::{files::Files, layer, paths, unreadable};
use crate::{
    error::{Problem, Result},
    warnings::Warnings,
};

/// An identifier is this and a layer's name. The prefixes tell it from a path, since the library passes in both.
const FOUND: &str = "weft-found:";
/// Before a path, as it was written, that names no layer.
const LOST: &str = "weft-lost:";

pub(super) struct Composition {
    pub(super) stage: Stage,
    refusal: Rc<OnceCell<Problem>>,
}

impl Composition {
    pub(super) fn open(files: &Rc<Files>, root: &str) -> Result<Self> {
        let refusal = Rc::new(OnceCell::new());
        let resolver = Resolver { files: Rc::clone(files), opened: RefCell::default(), refusal: Rc::clone(&refusal) };
        match Stage::builder().resolver(resolver).open(&format!("{FOUND}{root}")) {
            Ok(stage) => Ok(Self { stage, refusal }),
            Err(error) => Err(refusal.get().cloned().unwrap_or_else(|| unreadable(error))),
        }
    }

    /// Tells what has gone wrong in composing so far.
    pub(super) fn report(&self, warnings: &mut Warnings) -> Result<()> {
        if let Some(problem) = self.refusal.get() {
            return Err(problem.clone());
        }
        // The library lists them in the order of a hash table.
        let sorted: BTreeSet<String> = self.stage.composition_errors().iter().map(describe).collect();
        for warning in sorted {
            warnings.add(warning);
        }
        Ok(())
    }
}

/// The name of the file that one of the stage's layers came from.
pub(super) fn file_name(identifier: &str) -> &str {
    identifier.strip_prefix(FOUND).unwrap_or(identifier)
}

fn describe(error: &pcp::Error) -> String {
    let plain = |text: &str| text.replace(FOUND, "").replace(LOST, "");
    match error {
        pcp::Error::UnresolvedLayer { asset_path, introduced_by, .. }
        | pcp::Error::UnresolvedSublayer { asset_path, introduced_by } => {
            let path = plain(asset_path);
            let cause = if paths::is_absolute(&path) { Problem::Absolute(path) } else { Problem::Missing(path) };
            format!("a layer that {} refers to is left out: {cause}", file_name(introduced_by))
        }
        _ => format!("part of the scene is left out: {}", plain(&error.to_string())),
    }
}

struct Resolver {
    files: Rc<Files>,
    /// The library opens a layer several times.
    opened: RefCell<HashMap<String, Vec<u8>>>,
    /// The first fault that ends the import. The library would carry on without the layer.
    refusal: Rc<OnceCell<Problem>>,
}

impl Resolver {
    fn refuse(&self, problem: Problem) {
        self.refusal.get_or_init(|| problem);
    }

    fn read(&self, name: &str) -> Result<Vec<u8>> {
        if let Some(bytes) = self.opened.borrow().get(name) {
            return Ok(bytes.clone());
        }
        let stored = self.files.bytes(name).ok_or_else(|| Problem::Missing(name.to_owned()))?;
        let bytes = layer::open(name, stored)?.bytes.into_owned();
        self.opened.borrow_mut().insert(name.to_owned(), bytes.clone());
        Ok(bytes)
    }
}

impl ar::Resolver for Resolver {
    fn create_identifier(&self, path: &str, anchor: Option<&ResolvedPath>) -> String {
        if path.is_empty() || path.starts_with(FOUND) || path.starts_with(LOST) {
            return path.to_owned();
        }
        let anchor = anchor.map(ResolvedPath::to_string).unwrap_or_default();
        match self.files.locate(file_name(&anchor), path).map(|name| self.files.layer(name)) {
            Ok(Some(name)) => return format!("{FOUND}{name}"),
            Err(problem @ Problem::LeavesArchive(_)) => self.refuse(problem),
            _ => {}
        }
        format!("{LOST}{path}")
    }

    fn resolve(&self, identifier: &str) -> Option<ResolvedPath> {
        self.files.bytes(identifier.strip_prefix(FOUND)?).map(|_| ResolvedPath::new(identifier))
    }

    fn resolve_for_new_asset(&self, _identifier: &str) -> Option<ResolvedPath> {
        None
    }

    fn open_asset(&self, path: &ResolvedPath) -> io::Result<Box<dyn Asset>> {
        match self.read(file_name(&path.to_string())) {
            Ok(bytes) => Ok(Box::new(Cursor::new(bytes))),
            Err(problem) => {
                self.refuse(problem);
                Err(io::ErrorKind::InvalidData.into())
            }
        }
    }

    /// The trait's own version asks the disk.
    fn get_modification_timestamp(&self, _identifier: &str, _path: &ResolvedPath) -> Option<SystemTime> {
        None
    }
}

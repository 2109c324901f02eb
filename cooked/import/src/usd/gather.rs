//! Reads a root layer's files from disk.

use std::{collections::HashMap, ffi::OsStr, path::Path};

use super::{
    isolate::isolated,
    layer::{self, Variables},
    paths::{self, Kind},
};
use crate::{
    Sources,
    error::{Problem, Result},
    folder::{Folder, read_file},
    limits::{Budget, MAX_FILES},
};

/// `root` is the name and the bytes of a file in `folder`. Both paths have their links resolved.
///
/// What cannot be had is left out, and cooking warns of it if the scene uses it.
pub(crate) fn gather(
    root: (String, Vec<u8>),
    folder: &Path,
    boundary: Option<&Path>,
    bytes: Budget,
) -> Result<Sources> {
    // Nobody knows yet how far references climb, so names start as high as they may go and are shortened afterwards.
    let (mut name, contents) = root;
    let mut top = folder;
    while Some(top) != boundary
        && let (Some(parent), Some(segment)) = (top.parent(), top.file_name().and_then(OsStr::to_str))
    {
        name = format!("{segment}/{name}");
        top = parent;
    }
    let gatherer = Gatherer {
        folder: Folder::at(top.to_owned()),
        is_bounded: boundary.is_some(),
        bytes,
        count: Budget::new(MAX_FILES, "files"),
        shared_depth: paths::depth(&name),
        found: HashMap::from([(name.clone(), true)]),
        files: vec![(name, contents)],
    };
    isolated(move || gatherer.finish())
}

struct Gatherer {
    folder: Folder,
    is_bounded: bool,
    bytes: Budget,
    count: Budget,
    /// How many of the root layer's folders no reference to a gathered file has left.
    shared_depth: usize,
    /// Every name that was looked for.
    found: HashMap<String, bool>,
    files: Vec<(String, Vec<u8>)>,
}

impl Gatherer {
    fn finish(mut self) -> Result<Sources> {
        let mut variables = Variables::new();
        let mut next = 0;
        while let Some((name, bytes)) = self.files.get(next) {
            let (anchor, dependencies) = (name.clone(), layer::dependencies(name, bytes, &mut variables));
            for path in &dependencies {
                self.follow(&anchor, paths::split_package(path).map_or(path.as_str(), |(package, _)| package))?;
            }
            next += 1;
        }
        for (name, _) in &mut self.files {
            *name = name.split('/').skip(self.shared_depth).collect::<Vec<_>>().join("/");
        }
        Ok(Sources { files: self.files })
    }

    fn follow(&mut self, anchor: &str, path: &str) -> Result<()> {
        if paths::is_absolute(path) || Kind::of(path).is_none() {
            return Ok(());
        }
        let outside = || Problem::LeavesBoundary(path.to_owned());
        let Some(target) = paths::join(anchor, path) else {
            return if self.is_bounded { Err(outside()) } else { Ok(()) };
        };
        if !self.found.contains_key(&target.name) {
            let bytes = match self.read(&target.name) {
                Err(Problem::Outside(_)) if self.is_bounded => return Err(outside()),
                Err(problem @ Problem::TooLarge { .. }) => return Err(problem),
                outcome => outcome.ok(),
            };
            self.found.insert(target.name.clone(), bytes.is_some());
            self.files.extend(bytes.map(|bytes| (target.name.clone(), bytes)));
        }
        if self.found.get(&target.name) == Some(&true) {
            self.shared_depth = self.shared_depth.min(target.shallowest);
        }
        Ok(())
    }

    fn read(&mut self, name: &str) -> Result<Vec<u8>> {
        let path = self.folder.find(name)?;
        // The whole team gets what is gathered, so a link must not pass off a private file as a texture.
        if Kind::of(&path.to_string_lossy()).is_none() {
            return Err(Problem::Missing(name.to_owned()));
        }
        self.count.spend(1)?;
        read_file(&path, name, &self.bytes)
    }
}

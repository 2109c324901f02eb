//! A model's files in memory, with each archive unpacked as a folder of its own name.

use std::collections::{BTreeMap, HashMap};

use super::{
    archive::Unpacker,
    paths::{self, Kind},
};
use crate::{
    Sources,
    error::{Problem, Result},
};

#[derive(Default)]
pub(super) struct Files {
    /// An archive is here too, with no bytes.
    contents: BTreeMap<String, Vec<u8>>,
    /// The first name of each lower case.
    spellings: HashMap<String, String>,
    /// Each archive's first layer.
    archives: HashMap<String, Option<String>>,
}

impl Files {
    pub(super) fn unpack(sources: &Sources) -> Result<Self> {
        let (mut files, unpacker) = (Self::default(), Unpacker::new());
        for (name, bytes) in &sources.files {
            files.add(name.clone(), bytes.clone(), &unpacker)?;
        }
        Ok(files)
    }

    /// In the order of their names.
    pub(super) fn iter(&self) -> impl Iterator<Item = (&str, &[u8])> {
        self.contents.iter().map(|(name, bytes)| (name.as_str(), bytes.as_slice()))
    }

    pub(super) fn bytes(&self, name: &str) -> Option<&[u8]> {
        self.contents.get(name).map(Vec::as_slice)
    }

    /// The layer that a file stands for: itself, or a package's first.
    pub(super) fn layer<'a>(&'a self, name: &'a str) -> Option<&'a str> {
        match Kind::of(name)? {
            Kind::Layer => Some(name),
            Kind::Package => self.archives.get(name)?.as_deref(),
            Kind::Image => None,
        }
    }

    /// The innermost archive around a file.
    pub(super) fn archive_of<'a>(&self, name: &'a str) -> Option<&'a str> {
        name.rmatch_indices('/').map(|(end, _)| &name[..end]).find(|folder| self.archives.contains_key(*folder))
    }

    /// The name of the file that `path` means when the layer `anchor` writes it.
    pub(super) fn locate(&self, anchor: &str, path: &str) -> Result<&str> {
        if paths::is_absolute(path) {
            return Err(Problem::Absolute(path.to_owned()));
        }
        if let Some((package, inside)) = paths::split_package(path) {
            return self.locate(&format!("{}/", self.locate(anchor, package)?), inside);
        }
        let target = paths::join(anchor, path);
        if let Some(archive) = self.archive_of(anchor)
            && target.as_ref().is_none_or(|target| target.shallowest <= paths::depth(archive))
        {
            return Err(Problem::LeavesArchive(path.to_owned()));
        }
        target.and_then(|target| self.find(&target.name)).ok_or_else(|| Problem::Missing(path.to_owned()))
    }

    /// Models made on Windows or macOS often have a path's letters in another case.
    fn find(&self, name: &str) -> Option<&str> {
        let exact = self.contents.get_key_value(name).map(|(name, _)| name);
        exact.or_else(|| self.spellings.get(&name.to_lowercase())).map(String::as_str)
    }

    fn add(&mut self, name: String, mut bytes: Vec<u8>, unpacker: &Unpacker) -> Result<()> {
        if Kind::of(&name) == Some(Kind::Package) || paths::is_zip(&name) {
            let entries = unpacker.unpack(&name, &std::mem::take(&mut bytes))?;
            let first = entries.iter().find(|(entry, _)| Kind::of(entry) == Some(Kind::Layer));
            self.archives.insert(name.clone(), first.map(|(entry, _)| format!("{name}/{entry}")));
            for (entry, contents) in entries {
                self.add(format!("{name}/{entry}"), contents, unpacker)?;
            }
        }
        self.spellings.entry(name.to_lowercase()).or_insert_with(|| name.clone());
        self.contents.insert(name, bytes);
        Ok(())
    }
}

//! Which layer a stage is opened from.

use std::collections::HashSet;

use super::{
    files::Files,
    layer::{self, Variables},
    paths,
};
use crate::{
    error::{Problem, Result},
    warnings::Warnings,
};

/// The root layer of the file that the user named.
pub(super) fn layer<'a>(files: &'a Files, name: &'a str, warnings: &mut Warnings) -> Result<&'a str> {
    let root = if paths::is_zip(name) { top_of_tree(files, name, warnings) } else { Some(name) };
    root.and_then(|root| files.layer(root)).ok_or_else(|| Problem::Malformed("it holds no USD layer".to_owned()))
}

/// The layer or package that nothing else refers to, nearest the top, and then first by name.
fn top_of_tree<'a>(files: &'a Files, archive: &str, warnings: &mut Warnings) -> Option<&'a str> {
    let mut candidates = Vec::new();
    let mut referred = HashSet::new();
    for (name, bytes) in files.iter() {
        if files.archive_of(name) == Some(archive) && files.layer(name).is_some() {
            let dependencies = layer::dependencies(name, bytes, &mut Variables::new());
            let targets = dependencies.iter().filter_map(|path| files.locate(name, path).ok());
            referred.extend(targets.filter(|target| *target != name));
            candidates.push(name);
        }
    }
    let root = candidates.iter().copied().min_by_key(|name| (referred.contains(name), paths::depth(name)))?;
    let roots = candidates.iter().filter(|name| !referred.contains(*name)).count();
    if roots > 1 {
        warnings.add(format!("the archive has {roots} layers that no other refers to; only {root} is imported"));
    }
    Some(root)
}

//! The paths that relationships and connections point to.

use crate::syntax::{Prim, Value};

/// Renames the first part of each target, in a prim and all below it, if it is one of `from`.
pub(crate) fn rename_root(prim: &mut Prim, from: &[&str], to: &str) {
    visit(prim, "", &|target, _| {
        let end = target.char_indices().skip(1).find(|(_, it)| ['/', '.'].contains(it)).map_or(target.len(), |it| it.0);
        if target[..end].strip_prefix('/').is_some_and(|root| from.contains(&root)) {
            target.replace_range(1..end, to);
        }
    });
}

/// `path` is the prim's own.
pub(crate) fn make_absolute(prim: &mut Prim, path: &str) {
    visit(prim, path, &|target, anchor| *target = absolute(target, anchor));
}

/// What a target means on the prim at `anchor`.
pub(crate) fn absolute(target: &str, anchor: &str) -> String {
    if target.starts_with('/') {
        return target.to_owned();
    }
    let mut path = anchor.to_owned();
    for part in target.split('/') {
        match part {
            "." => {}
            ".." => path.truncate(path.rfind('/').unwrap_or_default()),
            property if property.starts_with('.') => path.push_str(property),
            name => path.extend(["/", name]),
        }
    }
    path
}

/// Gives `edit` each target, with the path of the prim that has it. The parser bounds how deep this recurses.
fn visit(prim: &mut Prim, path: &str, edit: &impl Fn(&mut String, &str)) {
    for value in prim.properties.iter_mut().filter_map(|property| property.value.as_mut()) {
        let items = if let Value::List(items) = value { &mut items[..] } else { std::slice::from_mut(value) };
        for item in items {
            if let Value::Path(target) = item {
                edit(target, path);
            }
        }
    }
    for variant in prim.variant_sets.iter_mut().flat_map(|set| &mut set.variants) {
        visit(variant, path, edit);
    }
    for child in &mut prim.children {
        visit(child, &format!("{path}/{}", child.name), edit);
    }
}

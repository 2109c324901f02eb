//! Paths between a project's files. Those in the project start at its folder, and use `/`.

/// The layer that shows an asset to other tools.
pub fn derived_layer(asset: &str) -> String {
    format!("{asset}.usda")
}

/// How the file `from` refers to the file `to`.
pub fn relative(from: &str, to: &str) -> String {
    let (from, to): (Vec<&str>, Vec<&str>) = (from.split('/').collect(), to.split('/').collect());
    let folders = &from[..from.len() - 1];
    let shared = folders.iter().zip(&to).take_while(|(left, right)| left == right).count();
    let up = if shared == folders.len() { "./".to_owned() } else { "../".repeat(folders.len() - shared) };
    up + &to[shared..].join("/")
}

/// The file that `from` means by `path`. `None` if it is not inside the project.
pub(crate) fn resolve(from: &str, path: &str) -> Option<String> {
    if path.starts_with(['/', '\\', '~']) || path.contains(':') {
        return None;
    }
    let mut parts: Vec<&str> = from.split('/').collect();
    parts.pop();
    for part in path.split(['/', '\\']) {
        match part {
            "" | "." => {}
            ".." => _ = parts.pop()?,
            name => parts.push(name),
        }
    }
    Some(parts.join("/"))
}

/// Whether a path names a text layer directly in `folder`, in any letter case.
pub(crate) fn is_layer_in(folder: &str, path: &str) -> bool {
    let (parent, name) = path.rsplit_once('/').unwrap_or_default();
    parent.eq_ignore_ascii_case(folder) && name.to_ascii_lowercase().ends_with(".usda")
}

//! Edits to a layer's text, as someone would make them by hand. They rely on how Weft indents.

/// `old` must occur exactly once.
#[track_caller]
pub(crate) fn replace(layer: &str, old: &str, new: &str) -> String {
    assert_eq!(layer.matches(old).count(), 1, "looking for {old:?} in:\n{layer}");
    layer.replace(old, new)
}

/// The whole lines of the first prim that is defined under this name, with its children.
#[track_caller]
pub(crate) fn prim<'a>(layer: &'a str, name: &str) -> &'a str {
    let quoted = format!("\"{name}\"");
    let heading = layer.lines().find(|line| line.trim_start().starts_with("def ") && line.contains(&quoted));
    let heading = heading.unwrap_or_else(|| panic!("no prim is called {quoted} in:\n{layer}"));
    let end = format!("\n{}}}\n", &heading[..heading.len() - heading.trim_start().len()]);
    let rest = &layer[layer.find(heading).unwrap()..];
    &rest[..rest.find(&end).unwrap() + end.len()]
}

/// Types some lines at the end of a prim.
#[track_caller]
pub(crate) fn insert(layer: &str, parent: &str, lines: &str) -> String {
    let whole = prim(layer, parent);
    let (body, brace) = whole.trim_end().rsplit_once('\n').unwrap();
    replace(layer, whole, &format!("{body}\n{lines}\n{brace}\n"))
}

#[track_caller]
pub(crate) fn remove(layer: &str, name: &str) -> String {
    replace(layer, prim(layer, name), "")
}

/// The number of the line on which `wanted` starts.
#[track_caller]
pub(crate) fn line_of(layer: &str, wanted: &str) -> usize {
    layer[..layer.find(wanted).unwrap()].matches('\n').count() + 1
}

//! The end of an error message about a name that does not exist.

/// Names the valid choice nearest to `wrong`, as a clause that starts with "; ". Empty if there is no choice.
pub fn did_you_mean(wrong: &str, valid: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    const LISTED: usize = 12;
    let wrong: String = wrong.chars().take(64).flat_map(char::to_lowercase).collect();
    let valid: Vec<_> = valid.into_iter().take(10_000).collect();
    let likeness = |name: &str| strsim::jaro_winkler(&wrong, &name.to_lowercase());
    let scored = valid.iter().map(|name| (likeness(name.as_ref()), name.as_ref()));
    match scored.rev().max_by(|left, right| left.0.total_cmp(&right.0)) {
        None => String::new(),
        Some((score, nearest)) if score >= 0.8 || valid.len() == 1 || valid.len() > LISTED => {
            format!("; did you mean \"{nearest}\"?")
        }
        Some(_) => format!("; the choices are {}", valid.iter().map(AsRef::as_ref).collect::<Vec<_>>().join(", ")),
    }
}

/// Like [`did_you_mean`], for a fixed vocabulary. It always lists the choices too.
pub fn choose_among<'a>(wrong: &str, valid: impl IntoIterator<Item = &'a str>) -> String {
    let valid = Vec::from_iter(valid);
    let hint = did_you_mean(wrong, &valid);
    if hint.ends_with('?') && valid.len() > 1 { format!("{hint} The choices are {}", valid.join(", ")) } else { hint }
}

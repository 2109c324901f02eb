//! Keeping answers small.

use serde::Serialize;
use serde_json::{Value as Json, json};

/// For all the sections of one answer. With what is around them, that stays under 20 KB.
pub(crate) const ROOM: usize = 16_000;

/// As many of `items` as fit in `room` bytes, which are those after `skip` of `total`. `more` says how to get the rest.
pub(crate) fn page(
    items: impl IntoIterator<Item = impl Serialize>,
    (skip, total): (usize, usize),
    room: usize,
    more: &str,
) -> Json {
    let (mut shown, mut left) = (Vec::new(), room.saturating_sub(200 + more.len()));
    for item in items.into_iter().map(|item| json!(item)) {
        let item = if shown.is_empty() { fitted(item, left) } else { item };
        let Some(rest) = left.checked_sub(size(&item) + 1) else { break };
        shown.push(item);
        left = rest;
    }
    let end = skip + shown.len();
    let mut page = json!({ "total": total, "items": shown });
    if end < total {
        page["more"] = more.replace("{skip}", &format!("skip: {end}")).into();
    }
    page
}

/// For a list that is all there.
pub(crate) fn whole<T: Serialize>(items: Vec<T>, skip: usize, room: usize, more: &str) -> Json {
    let total = items.len();
    page(items.into_iter().skip(skip), (skip, total), room, more)
}

/// Cuts the longest texts, lists and objects in a value until it fits, and says so in them.
pub(crate) fn fitted(value: Json, room: usize) -> Json {
    let limits = (0..16).map(|halvings| 32_768 >> halvings);
    let mut versions = limits.map(|limit| cut(&value, limit));
    if size(&value) <= room {
        value
    } else {
        versions.find(|it| size(it) <= room).unwrap_or_else(|| "too large to show".into())
    }
}

fn cut(value: &Json, limit: usize) -> Json {
    let (most_bytes, most_items, most_fields) = (limit.max(100), (limit / 32).max(3), (limit / 16).max(16));
    match value {
        Json::String(text) if text.len() > most_bytes => {
            format!("{}… ({} bytes in all)", &text[..text.floor_char_boundary(most_bytes)], text.len()).into()
        }
        Json::Array(items) => {
            let rest = (items.len() > most_items).then(|| format!("… ({} in all)", items.len()).into());
            items.iter().take(most_items).map(|item| cut(item, limit)).chain(rest).collect()
        }
        Json::Object(fields) => {
            let rest =
                (fields.len() > most_fields).then(|| ("…".to_owned(), format!("{} in all", fields.len()).into()));
            fields.iter().take(most_fields).map(|(name, field)| (name.clone(), cut(field, limit))).chain(rest).collect()
        }
        other => other.clone(),
    }
}

/// With each quote and backslash counted twice, as the wire has them.
fn size(value: &Json) -> usize {
    let text = value.to_string();
    text.len() + text.matches(['"', '\\']).count()
}

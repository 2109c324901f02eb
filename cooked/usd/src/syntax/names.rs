//! Which names and paths USD allows.

use weft_format::prim_name;

pub(super) fn is_identifier(name: &str) -> bool {
    if !name.is_ascii() {
        return prim_name(name) == name;
    }
    name.starts_with(|first: char| !first.is_ascii_digit())
        && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
}

pub(super) fn is_property_name(name: &str) -> bool {
    name.split(':').all(is_identifier)
}

pub(super) fn is_variant_set_name(name: &str) -> bool {
    !name.is_empty() && is_identifier(&format!("_{}", name.replace(['|', '-'], "_")))
}

pub(super) fn is_variant_name(name: &str) -> bool {
    is_variant_set_name(name.strip_prefix('.').unwrap_or(name))
}

/// A path to a prim or a property. Nothing in a layer may point at the root or into a variant.
pub(super) fn is_path(path: &str) -> bool {
    let Some((relationship, rest)) = path.split_once('[') else {
        return is_prim_path(path) || is_property_path(path);
    };
    rest.split_once("].").is_some_and(|(target, attribute)| {
        is_property_path(relationship)
            && (is_prim_path(target) || is_property_path(target))
            && is_property_name(attribute)
    })
}

pub(super) fn is_prim_path(path: &str) -> bool {
    match path.strip_prefix('/') {
        Some(names) => names.split('/').all(is_identifier),
        None => after_ascent(path).all(is_identifier),
    }
}

fn is_property_path(path: &str) -> bool {
    let Some((prim, name)) = path.rsplit_once('.') else { return false };
    let is_own_or_an_ancestors = after_ascent(prim).eq([""]);
    is_property_name(name) && !prim.ends_with('.') && (is_own_or_an_ancestors || is_prim_path(prim))
}

fn after_ascent(path: &str) -> impl Iterator<Item = &str> {
    path.split('/').skip_while(|name| *name == "..")
}

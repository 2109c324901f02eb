//! Where something that is kept makes other tools show what Weft does not.

use weft_format::schema::ComponentId;

use crate::{
    foreign::{ARCS, file_of, parse_fragment},
    mapping::is_helper,
    syntax::{Prim, Value},
};

const UNSEEN_SCHEMAS: [&str; 6] = ["Material", "Shader", "NodeGraph", "Scope", "GeomSubset", ""];
const SEEN_ATTRIBUTES: [&str; 4] = ["visibility", "material:binding", "inputs:exposure", "xformOp"];

/// What to tell the person who has added this fragment, if anything.
pub fn caution(fragment: &str) -> Option<String> {
    let (_, mut prim) = parse_fragment(fragment)?;
    while let Some(helper) = prim.children.pop_if(|child| is_helper(&child.name)) {
        prim = helper;
    }
    let unknown = prim.properties.iter().find_map(|it| it.name.strip_prefix("weft:")?.split_once(':'));
    match unknown {
        Some((component, field)) => ComponentId::find(component).and_then(|it| it.find_field(field)).err(),
        None => Some(format!("Weft keeps {}, and does not show it", what_shows(&prim)?)),
    }
}

fn what_shows(prim: &Prim) -> Option<String> {
    let metadata = prim.metadata.iter().find_map(|it| match (&*it.name, it.value.items().first()?) {
        ("instanceable", flag) if flag.as_bool()? => {
            Some("`instanceable`, under which USD ignores overrides".to_owned())
        }
        (name, Value::Path(path)) if ARCS.contains(&name) => Some(format!("the reference to {path}")),
        (name, arc) if ARCS.contains(&name) => Some(format!("the link to {}", file_of(arc)?)),
        _ => None,
    });
    let is_seen =
        |name: &str| name.ends_with(".timeSamples") || SEEN_ATTRIBUTES.iter().any(|seen| name.starts_with(seen));
    let attribute =
        prim.properties.iter().find(|it| it.value.is_some() && is_seen(&it.name)).map(|it| format!("`{}`", it.name));
    let child = prim.children.iter().find(|it| !UNSEEN_SCHEMAS.contains(&&*it.schema));
    let child = child.map(|it| format!("the {} {:?}", it.schema, it.name));
    metadata.or(attribute).or(child).or_else(|| Some(format!("the variant set {:?}", prim.variant_sets.first()?.name)))
}

//! Which material a prim is bound to.

use openusd::sdf::Path;

use super::prim::Prim;
use crate::error::Result;

/// As they appear in a binding's name. One for final renders is better than none.
const PURPOSES: [&str; 3] = [":preview", "", ":full"];

/// The nearest binding wins, unless one farther up says that it is stronger.
pub(super) fn material(prim: &Prim) -> Result<Option<Prim>> {
    for purpose in PURPOSES {
        let mut winner: Option<Path> = None;
        for holder in prim.lineage().filter(|holder| holder.properties().any(|name| name.starts_with("material:"))) {
            let Some((name, material)) = binding(holder, purpose, prim.path())? else { continue };
            if winner.is_none()
                || holder.property_metadata(&name, "bindMaterialAs")?.as_deref() == Some("strongerThanDescendants")
            {
                winner = Some(material);
            }
        }
        if let Some(material) = winner {
            return prim.at(&material).map(Some);
        }
    }
    Ok(None)
}

/// The relationship by which `holder` binds the prim at `path`, and its material. Collections come first.
fn binding(holder: &Prim, purpose: &str, path: &Path) -> Result<Option<(String, Path)>> {
    let prefix = format!("material:binding:collection{purpose}:");
    let is_collection = |name: &&str| name.strip_prefix(prefix.as_str()).is_some_and(|rest| !rest.contains(':'));
    for name in holder.properties().filter(is_collection) {
        if let [collection, material] = holder.targets(name)?.as_slice()
            && includes(holder, collection, path)?
        {
            return Ok(Some((name.to_owned(), material.clone())));
        }
    }
    let name = format!("material:binding{purpose}");
    let material = holder.targets(&name)?.into_iter().next();
    Ok(material.map(|material| (name, material)))
}

/// The deepest of the included and excluded prims above `path` decides.
fn includes(holder: &Prim, collection: &Path, path: &Path) -> Result<bool> {
    let Some((owner, name)) = collection.split_property() else { return Ok(false) };
    let owner = holder.at(&owner)?;
    let deepest = |list: &str| -> Result<Option<usize>> {
        let members = owner.targets(&format!("{name}:{list}"))?;
        Ok(members.iter().filter(|member| path.has_prefix(member)).map(|member| member.as_str().len()).max())
    };
    Ok(deepest("includes")? > deepest("excludes")?)
}

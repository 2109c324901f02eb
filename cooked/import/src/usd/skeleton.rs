//! A `Skeleton`'s joints as nodes, and the skins that bind prims to them.

use std::collections::HashMap;

use glam::DAffine3;
use weft_format::{Joint, Skin};

use super::{
    Context,
    animation::Animation,
    branch::{Branch, Role},
    prim::Prim,
    transform::matrix,
};
use crate::{
    error::{Problem, Result},
    limits::MAX_NESTING,
};

const BIND_TRANSFORM: &str = "primvars:skel:geomBindTransform";

pub(super) struct Skeleton {
    node: usize,
    /// Their inverse binds count from the world as it was when the meshes were bound.
    joints: Vec<Joint>,
    /// The place of each path among the joints.
    places: HashMap<String, usize>,
    pub(super) animation: Animation,
}

impl Skeleton {
    /// Adds its joints below its own `node`. `None`, with a warning, if its arrays disagree.
    pub(super) fn place(context: &Context, prim: &Prim, node: usize, branch: &mut Branch) -> Result<Option<Self>> {
        let matrices = |name: &str| prim.list::<16>(name).map(|list| list.iter().map(matrix).collect::<Vec<_>>());
        let (paths, names) = (prim.texts("joints")?, prim.texts("jointNames")?);
        let (binds, rests) = (matrices("bindTransforms")?, matrices("restTransforms")?);
        context.placements.spend(paths.len() as u64)?;
        let places: HashMap<String, usize> = paths.iter().cloned().zip(0..).collect();
        let parents: Vec<Option<usize>> = paths.iter().map(|path| parent(path, &places)).collect();
        if binds.len() != paths.len() || parents.iter().enumerate().any(|(place, &parent)| parent >= Some(place)) {
            context.warn(format!("the skeleton {} is left out, because its arrays disagree", prim.path()));
            return Ok(None);
        }

        let animation = Animation::of(context, prim)?;
        let mut joints: Vec<Joint> = Vec::new();
        for (place, path) in paths.iter().enumerate() {
            let parent = parents[place].map_or(Joint { node, inverse_bind: DAffine3::IDENTITY }, |it| joints[it]);
            let rest = rests.get(place).copied().unwrap_or_else(|| parent.inverse_bind * binds[place]);
            let name = names.get(place).map_or(path.rsplit('/').next().unwrap_or(path), String::as_str);
            let joint = branch.add(name, parent.node, animation.transform(path).unwrap_or(rest), Role::Kept);
            let channels = animation.channels(context, path, branch.node(joint))?;
            branch.animate(channels);
            joints.push(Joint { node: joint, inverse_bind: binds[place].inverse() });
        }
        Ok(Some(Self { node, joints, places, animation }))
    }

    /// The joints in the order that a prim's indices count them, and then a spare one: the skeleton itself.
    pub(super) fn skin(&self, context: &Context, prim: &Prim) -> Result<Skin> {
        let spare = Joint { node: self.node, inverse_bind: DAffine3::IDENTITY };
        let named = |path: &String| self.places.get(path).map_or(spare, |&place| self.joints[place]);
        let mut joints = match prim.inherited("skel:joints")? {
            Some(holder) => holder.texts("skel:joints")?.iter().map(named).collect(),
            None => self.joints.clone(),
        };
        joints.push(spare);
        context.memory.reserve::<Joint>(joints.len())?;
        let bind = prim.inherited(BIND_TRANSFORM)?.map_or(Ok(None), |holder| holder.vector::<16>(BIND_TRANSFORM))?;
        for joint in &mut joints {
            joint.inverse_bind *= bind.as_ref().map_or(DAffine3::IDENTITY, matrix);
            if !joint.inverse_bind.as_affine3a().is_finite() {
                return Err(Problem::NotFinite(format!("the inverse of the bind pose of {}", prim.path())));
            }
        }
        Ok(Skin { joints })
    }
}

/// The skeleton that a prim is bound to. Outside a `SkelRoot`, USD ignores bindings.
pub(super) fn bound_to(prim: &Prim) -> Result<Option<Prim>> {
    if !prim.lineage().any(|prim| prim.schema() == "SkelRoot") {
        return Ok(None);
    }
    Ok(prim.inherited_target("skel:skeleton")?.filter(|prim| prim.schema() == "Skeleton"))
}

/// The nearest of a joint's ancestors that is a joint too.
fn parent(path: &str, places: &HashMap<String, usize>) -> Option<usize> {
    let ancestors = path.rmatch_indices('/').take(MAX_NESTING as usize);
    ancestors.map(|(end, _)| &path[..end]).find_map(|ancestor| places.get(ancestor).copied())
}

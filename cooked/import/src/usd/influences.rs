//! Which joints carry each corner of a prim.

use weft_format::Influence;

use super::{
    Context,
    prim::Prim,
    primvar::{Corner, Interpolation},
};
use crate::{error::Result, rig};

const JOINTS: &str = "primvars:skel:jointIndices";
const WEIGHTS: &str = "primvars:skel:jointWeights";

pub(super) struct Influences {
    /// Enough for every corner.
    values: Vec<Influence>,
    interpolation: Interpolation,
}

impl Influences {
    /// `None` if it has none or, with a warning, if its arrays disagree. `spare` is the last joint of its skin.
    pub(super) fn read(context: &Context, prim: &Prim, spare: u16, last: Corner) -> Result<Option<Self>> {
        let (joints, weights) = (Rows::find(context, prim, JOINTS)?, Rows::find(context, prim, WEIGHTS)?);
        let (Some(joints), Some(weights)) = (joints, weights) else { return Ok(None) };
        let interpolation = joints.interpolation;
        let count = interpolation.select(last) + 1;
        context.memory.reserve::<u8>(count.saturating_mul(size_of::<Influence>().saturating_add(joints.width)))?;
        let influence = |index: usize| {
            if weights.get(index)?.iter().filter(|&&weight| weight > 0.0).count() > 4 {
                context.warn(rig::TOO_MANY_JOINTS);
            }
            let pairs = joints.get(index)?.iter().zip(weights.get(index)?).filter(|(joint, _)| **joint >= 0.0);
            Some(rig::influence(pairs.map(|(&joint, &weight)| (joint as usize, weight)), spare))
        };
        let agree = (weights.width, weights.interpolation) == (joints.width, interpolation);
        let values: Option<Vec<Influence>> = (0..count).map(influence).collect();
        let values = values.filter(|_| agree);
        if values.is_none() {
            context.warn(format!("the skin of {} is left out, because its joints and weights disagree", prim.path()));
        }
        Ok(values.map(|values| Self { values, interpolation }))
    }

    /// The same for corners that share an influence.
    pub(super) fn index(&self, corner: Corner) -> usize {
        self.interpolation.select(corner)
    }

    pub(super) fn at(&self, corner: Corner) -> Influence {
        self.values[self.index(corner)]
    }
}

/// A primvar whose elements have any number of values.
struct Rows {
    numbers: Vec<f64>,
    /// At least 1.
    width: usize,
    /// Empty if it is not indexed.
    indices: Vec<usize>,
    interpolation: Interpolation,
}

impl Rows {
    /// The prim's own, or a constant one of an ancestor.
    fn find(context: &Context, prim: &Prim, attribute: &str) -> Result<Option<Self>> {
        let Some(holder) = prim.inherited(attribute)? else { return Ok(None) };
        let rows = Self {
            numbers: holder.numbers(attribute)?.map(|numbers| numbers.flat).unwrap_or_default(),
            width: holder.property_number(attribute, "elementSize")?.map_or(1, |width| (width as usize).max(1)),
            indices: holder.indices(&format!("{attribute}:indices"))?,
            interpolation: Interpolation::of(holder, attribute)?,
        };
        context.memory.reserve::<f64>(rows.numbers.len() + rows.indices.len())?;
        let applies = holder.path() == prim.path() || rows.interpolation == Interpolation::Constant;
        Ok((applies && !rows.numbers.is_empty()).then_some(rows))
    }

    fn get(&self, index: usize) -> Option<&[f64]> {
        let row = if self.indices.is_empty() { index } else { *self.indices.get(index)? };
        self.numbers.chunks_exact(self.width).nth(row)
    }
}

//! Where a point instancer puts its prototypes.

use std::collections::HashSet;

use glam::{DAffine3, DQuat, DVec3};

use super::{Context, numbers::Numbers, prim::Prim, transform::rotation};
use crate::error::Result;

pub(super) struct Instancer {
    prototypes: Vec<Prim>,
    choices: Vec<usize>,
    positions: Vec<[f64; 3]>,
    /// This and the next two may be empty.
    orientations: Vec<[f64; 4]>,
    scales: Vec<[f64; 3]>,
    ids: Vec<[f64; 1]>,
    hidden: HashSet<i64>,
}

pub(super) struct Instance<'a> {
    pub(super) id: i64,
    pub(super) prototype: &'a Prim,
    pub(super) matrix: DAffine3,
}

impl Instancer {
    /// `None`, with a warning, if its arrays disagree.
    pub(super) fn read(context: &Context, prim: &Prim) -> Result<Option<Self>> {
        let precise = prim.list::<4>("orientationsf")?;
        let hidden = [prim.numbers("invisibleIds")?, prim.metadata("inactiveIds")?.and_then(Numbers::of)];
        let instancer = Self {
            prototypes: prim.targets("prototypes")?.iter().map(|path| prim.at(path)).collect::<Result<_>>()?,
            choices: prim.indices("protoIndices")?,
            positions: prim.list("positions")?,
            orientations: if precise.is_empty() { prim.list("orientations")? } else { precise },
            scales: prim.list("scales")?,
            ids: prim.list("ids")?,
            hidden: hidden.into_iter().flatten().flat_map(|ids| ids.flat).map(|id| id as i64).collect(),
        };
        context.memory.reserve::<DAffine3>(instancer.choices.len())?;
        if !instancer.is_consistent() {
            context.warn(format!("the point instancer {} is left out, because its arrays disagree", prim.path()));
            return Ok(None);
        }
        Ok(Some(instancer))
    }

    pub(super) fn shown(&self) -> impl Iterator<Item = Instance<'_>> {
        (0..self.choices.len()).map(|index| self.instance(index)).filter(|instance| !self.hidden.contains(&instance.id))
    }

    fn instance(&self, index: usize) -> Instance<'_> {
        Instance {
            id: self.ids.get(index).map_or(index as i64, |&[id]| id as i64),
            prototype: &self.prototypes[self.choices[index]],
            matrix: DAffine3::from_scale_rotation_translation(
                self.scales.get(index).copied().map_or(DVec3::ONE, DVec3::from_array),
                self.orientations.get(index).copied().map_or(DQuat::IDENTITY, rotation),
                DVec3::from_array(self.positions[index]),
            ),
        }
    }

    fn is_consistent(&self) -> bool {
        let count = self.choices.len();
        let optional = [self.orientations.len(), self.scales.len(), self.ids.len()];
        self.positions.len() == count
            && optional.iter().all(|&length| length == 0 || length == count)
            && self.choices.iter().all(|&choice| choice < self.prototypes.len())
    }
}

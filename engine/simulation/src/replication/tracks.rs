//! Poses as whole numbers, each sent as how far it is from where its last step would have taken it.

use std::array;

use glam::{DQuat, DVec3, DVec4};
use serde::{Deserialize, Serialize};
use weft_format::EntityId;
use weft_runtime::{IdMap, LocalPose};

/// To a metre or to a scale of 1, and to 1 in a quaternion.
const STEPS: f64 = 1024.0;
const TURN_STEPS: f64 = 2048.0;

type Numbers = [i64; 10];

/// Both ends keep the same.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Tracks {
    all: Vec<Track>,
    round: u64,
}

#[derive(Clone, Default, Serialize, Deserialize)]
struct Track {
    entity: Option<EntityId>,
    at: Numbers,
    step: Numbers,
    /// In which it last moved.
    round: u64,
}

/// One round.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Moves {
    /// The tracks that start afresh, for these entities.
    claims: Vec<(usize, EntityId)>,
    /// From each track that moves to the next.
    gaps: Vec<usize>,
    /// In columns, which deflate better.
    errors: [Vec<i64>; 10],
}

/// The host's end.
#[derive(Default)]
pub(super) struct Tracker {
    pub(super) tracks: Tracks,
    indices: IdMap<usize>,
    free: Vec<usize>,
}

impl Track {
    fn expected(&self, round: u64) -> Numbers {
        let is_moving = i64::from(self.round.wrapping_add(1) == round);
        array::from_fn(|index| self.at[index].wrapping_add(self.step[index] * is_moving))
    }

    fn go_to(&mut self, at: Numbers, round: u64) {
        let step =
            if self.round == 0 { [0; 10] } else { array::from_fn(|index| at[index].wrapping_sub(self.at[index])) };
        *self = Self { entity: self.entity, at, step, round };
    }

    fn pose(&self) -> Option<(EntityId, LocalPose)> {
        let numbers = self.at.map(|number| number as f64);
        let [translation, scale] = [0, 3].map(|start| DVec3::from_slice(&numbers[start..]) / STEPS);
        let rotation = DVec4::from_slice(&numbers[6..]).try_normalize().map_or(DQuat::IDENTITY, DQuat::from_vec4);
        Some((self.entity?, LocalPose { translation, rotation, scale }))
    }

    fn numbers_for(&self, LocalPose { translation, rotation, scale }: LocalPose) -> Numbers {
        let (turn, last) =
            (DVec4::from(rotation), DVec4::from_array(array::from_fn(|index| self.at[6 + index] as f64)));
        let (turn, lengths) = (turn * TURN_STEPS.copysign(turn.dot(last)), [translation * STEPS, scale * STEPS]);
        array::from_fn(|index| if index < 6 { lengths[index / 3][index % 3] } else { turn[index - 6] }.round() as i64)
    }
}

impl Tracks {
    pub(super) fn poses(&self) -> impl Iterator<Item = (EntityId, LocalPose)> {
        self.all.iter().filter_map(Track::pose)
    }

    /// Gives the new poses. `None` if the moves do not fit.
    pub(super) fn follow(&mut self, Moves { claims, gaps, errors }: &Moves) -> Option<Vec<(EntityId, LocalPose)>> {
        self.round = self.round.wrapping_add(1);
        for &(index, entity) in claims {
            self.all.extend((index == self.all.len()).then(Track::default));
            *self.all.get_mut(index)? = Track { entity: Some(entity), ..Track::default() };
        }
        let mut index = 0_usize;
        let moved = gaps.iter().enumerate().map(|(row, &gap)| {
            index = index.checked_add(gap)?;
            let track = self.all.get_mut(index)?;
            let mut at = track.expected(self.round);
            for (number, column) in at.iter_mut().zip(errors) {
                *number = number.wrapping_add(*column.get(row)?);
            }
            track.go_to(at, self.round);
            track.pose()
        });
        moved.collect()
    }
}

impl Tracker {
    /// Lets go of the tracks of entities that have gone or been made anew.
    pub(super) fn forget(&mut self, is_stale: impl Fn(EntityId) -> bool) {
        for (_, index) in self.indices.extract_if(|&entity, _| is_stale(entity)) {
            self.tracks.all[index].entity = None;
            self.free.push(index);
        }
    }

    pub(super) fn round(&mut self, poses: impl Iterator<Item = (EntityId, LocalPose)>) -> Moves {
        let (Tracks { all, round }, mut moves, mut moved) = (&mut self.tracks, Moves::default(), Vec::new());
        *round += 1;
        for (entity, pose) in poses {
            let index = *self.indices.entry(entity).or_insert_with(|| {
                let index = self.free.pop().unwrap_or(all.len());
                all.extend((index == all.len()).then(Track::default));
                all[index] = Track { entity: Some(entity), ..Track::default() };
                moves.claims.push((index, entity));
                index
            });
            let at = all[index].numbers_for(pose);
            moved.extend((at != all[index].at).then_some((index, at)));
        }
        moved.sort_unstable_by_key(|&(index, _)| index);
        let mut last = 0;
        for (index, at) in moved {
            moves.gaps.push(index - std::mem::replace(&mut last, index));
            for ((column, number), expected) in moves.errors.iter_mut().zip(at).zip(all[index].expected(*round)) {
                column.push(number.wrapping_sub(expected));
            }
            all[index].go_to(at, *round);
        }
        moves
    }
}

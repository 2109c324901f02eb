//! Laying the selection out: dropping, aligning, distributing, repeating and grouping.

use glam::{DQuat, DVec3};
use weft_format::{Bounds, EntityId};

use super::{
    Arrangement, Edge,
    poses::{Change, Start, to_millionths},
};
use crate::{
    Error, Result,
    transaction::{Delete, Duplicate, Group, Op, Reparent, Transaction},
    view::{View, outliner::in_tree_order},
};

const MOST_COPIES: usize = 10_000;

/// The last duplication. If its copies are moved and duplicated again, the new ones move as far again.
pub(super) struct Repetition {
    copy: EntityId,
    made_at: DVec3,
}

impl View {
    pub(in crate::view) fn arrange(&mut self, arrangement: Arrangement) -> Result<()> {
        let roots = self.roots_to_arrange()?;
        let starts = || roots.iter().filter_map(|&root| Start::of(&self.world, root));
        let boxed = || starts().map(|start| (start, self.box_of(start.entity))).collect::<Vec<_>>();
        let (verb, changes) = match arrangement {
            Arrangement::Repeat { offset, count } => return self.repeat(&roots, offset.into(), count),
            Arrangement::Group => return self.group(&roots),
            Arrangement::Ungroup => return self.ungroup(&roots),
            Arrangement::ToView => ("Move", Vec::from_iter(self.to_view())),
            Arrangement::Drop => ("Drop", boxed().into_iter().map(|(it, bounds)| (it, self.fall(bounds))).collect()),
            Arrangement::Align { .. } if roots.len() < 2 => return Err(Error::refused("Select two or more to align.")),
            Arrangement::Align { axis, edge } => ("Align", aligned(boxed(), axis as usize, edge)),
            Arrangement::Distribute { .. } if roots.len() < 3 => {
                return Err(Error::refused("Select three or more to distribute."));
            }
            Arrangement::Distribute { axis } => ("Distribute", distributed(boxed(), axis as usize)),
        };
        let label = self.label(verb, changes.iter().map(|(start, _)| start.entity));
        self.apply(&Transaction::new(label, changes.into_iter().filter_map(|(start, change)| start.changed(change))))
    }

    pub(in crate::view) fn duplicate(&mut self) -> Result<()> {
        let roots = self.roots_to_arrange()?;
        let last = self.tools.repetition.take().filter(|last| roots.contains(&last.copy));
        let offset = last.map(|last| self.world.matrix(Some(last.copy)).translation - last.made_at);
        self.repeat(&roots, offset.unwrap_or_default(), 1)?;
        let made_at = self.world.matrix(Some(roots[0])).translation;
        self.tools.repetition = self.arriving.first().map(|&copy| Repetition { copy, made_at });
        Ok(())
    }

    fn roots_to_arrange(&self) -> Result<Vec<EntityId>> {
        let roots = in_tree_order(self.world.tree(), self.selection.roots(self.world.tree()));
        if roots.is_empty() { Err(Error::refused("Select something first.")) } else { Ok(roots) }
    }

    fn repeat(&mut self, roots: &[EntityId], offset: DVec3, count: usize) -> Result<()> {
        if !(1..=(MOST_COPIES / roots.len()).max(1)).contains(&count) {
            return Err(Error::refused(format!("Make from 1 to {MOST_COPIES} copies at a time.")));
        }
        let starts: Vec<Start> = roots.iter().filter_map(|&root| Start::of(&self.world, root)).collect();
        self.set_preview(None);
        self.edit(self.label("Duplicate", roots.iter().copied()), |drafting| {
            for (step, start) in (1..=count).flat_map(|step| starts.iter().map(move |start| (step, start))) {
                drafting.run_op(Duplicate { entity: start.entity.to_string(), name: None })?;
                let mut copy = *start;
                copy.entity = drafting.added.last().copied().unwrap_or(start.entity);
                copy.changed(Change::shift(offset * step as f64)).into_iter().try_for_each(|op| drafting.run_op(op))?;
            }
            Ok(())
        })
    }

    /// The group's origin is under the middle of its contents, so that it stands and turns as they would.
    fn group(&mut self, roots: &[EntityId]) -> Result<()> {
        let bounds = roots.iter().map(|&root| self.box_of(root)).reduce(Bounds::union);
        let at = bounds.map(|bounds| to_millionths(bounds.center().with_y(bounds.min.y)).into());
        let op = Group { entities: roots.iter().map(EntityId::to_string).collect(), name: None, at };
        self.apply(&Transaction::new(self.label("Group", roots.iter().copied()), [op]))
    }

    fn ungroup(&mut self, roots: &[EntityId]) -> Result<()> {
        let (mut ops, mut freed) = (Vec::<Op>::new(), Vec::new());
        for &group in roots {
            let parent = self.world.tree().parent(group).map_or("/".to_owned(), |parent| parent.to_string());
            let children = Vec::from_iter(self.world.listed(Some(group), |it| it == group).skip(1).map(|(it, _)| it));
            let out = |child: &EntityId| Reparent {
                entity: child.to_string(),
                parent: parent.clone(),
                before: Some(Some(group.to_string())),
            };
            ops.extend(children.iter().map(out).map(Op::from));
            let is_bare = self.world.components(group).is_some_and(|components| components.present().count() == 1);
            ops.extend((is_bare && !children.is_empty()).then(|| Delete { entity: group.to_string() }.into()));
            freed.extend(children);
        }
        if freed.is_empty() {
            return Err(Error::refused("Select something that has children."));
        }
        self.apply(&Transaction::new(self.label("Ungroup", roots.iter().copied()), ops))?;
        self.arriving = freed;
        Ok(())
    }

    fn to_view(&self) -> Option<(Start, Change)> {
        let (active, eye) = (self.selection.active()?, self.camera.pose());
        let (position, rotation) = self.world.world_pose(active)?;
        let turn = DQuat::from_mat3(&eye.matrix3) * rotation.inverse();
        Some((Start::of(&self.world, active)?, Change { turn, ..Change::shift(eye.translation - position) }))
    }

    /// To the highest thing under its middle or its corners. What has sunk in by less than half comes up.
    fn fall(&self, bounds: Bounds) -> Change {
        let middle = bounds.center();
        let probes = bounds.corners().map(|corner| middle.lerp(corner, 0.9).with_y(middle.y + 1e-4));
        let floors = probes.into_iter().chain([middle + DVec3::Y * 1e-4]).filter_map(|probe| self.floor_under(probe));
        let floor = floors.map(|floor| floor.point.y).reduce(f64::max).unwrap_or(0.0);
        Change::shift(DVec3::Y * (floor - bounds.min.y))
    }

    fn box_of(&self, entity: EntityId) -> Bounds {
        let origin = self.world.matrix(Some(entity)).translation;
        self.world.bounds(Some(entity), &self.loaded).unwrap_or(Bounds { min: origin, max: origin })
    }
}

fn aligned(boxed: Vec<(Start, Bounds)>, axis: usize, edge: Edge) -> Vec<(Start, Change)> {
    let side = |bounds: Bounds| match edge {
        Edge::Min => bounds.min[axis],
        Edge::Center => bounds.center()[axis],
        Edge::Max => bounds.max[axis],
    };
    let goal = boxed.iter().map(|&(_, bounds)| bounds).reduce(Bounds::union).map(side).unwrap_or_default();
    boxed.into_iter().map(|(start, bounds)| (start, Change::shift(DVec3::AXES[axis] * (goal - side(bounds))))).collect()
}

fn distributed(mut boxed: Vec<(Start, Bounds)>, axis: usize) -> Vec<(Start, Change)> {
    boxed.sort_by(|left, right| left.1.center()[axis].total_cmp(&right.1.center()[axis]));
    let [(_, first), .., (_, last)] = boxed[..] else { return Vec::new() };
    let width = |bounds: Bounds| bounds.max[axis] - bounds.min[axis];
    let free = last.max[axis] - first.min[axis] - boxed.iter().map(|&(_, bounds)| width(bounds)).sum::<f64>();
    let (gap, mut next) = (free / (boxed.len() - 1) as f64, first.min[axis]);
    let place = |(start, bounds): (Start, Bounds)| {
        let offset = next - bounds.min[axis];
        next += width(bounds) + gap;
        (start, Change::shift(DVec3::AXES[axis] * offset))
    };
    boxed.into_iter().map(place).collect()
}

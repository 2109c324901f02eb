//! Which entity each prim of an edited file is, and where it hangs.

use std::collections::{HashMap, HashSet};

use weft_doc::Value;
use weft_format::{EntityId, LayerId, Order, Place, prim_name};
use weft_stage::{EntityField, Layer, Seat, encode_id};
use weft_usd::{Fact, Spec};

use super::{Found, Job, Standing};
use crate::transaction::{Drafting, copying::cleared};

/// The entities whose prims have gone from one file. They may turn up in another.
pub(super) type Removed = HashSet<(LayerId, EntityId)>;

/// What all the files that are being taken in do to their scenes' entities.
pub(super) struct Census {
    pub(super) removed: Removed,
    /// Those that some prim defines, whether or not it has been placed yet.
    pub(super) defined: HashSet<(LayerId, EntityId)>,
    /// Whether other prims may yet be placed, so that it is worth waiting for them.
    pub(super) is_early: bool,
}

impl Drafting<'_> {
    pub(super) fn take_removals(&mut self, job: &Job) -> Removed {
        let kept: HashSet<usize> = job.matches.iter().filter_map(|it| it.earlier).collect();
        let (scene, mut removed) = (job.layer.scene, Removed::new());
        for (_, spec) in job.before.specs.iter().enumerate().filter(|(index, _)| !kept.contains(index)) {
            match (spec.id, self.layer_of(job, &job.before, spec)) {
                (Some(id), _) if spec.defines && id != EntityId::WORLD => _ = removed.insert((scene, id)),
                (Some(id), Some(layer)) => {
                    self.write_facts(job, spec.line, (id, layer), spec.facts.keys().map(|fact| (fact, Value::Null)));
                }
                _ => {}
            }
        }
        self.write(removed.iter().map(|&(_, id)| (EntityField::Deleted.key(id, scene), Value::Bool(true))).collect());
        removed
    }

    /// Takes in each prim that can be placed by now. Returns whether there was any.
    pub(super) fn take_structure(&mut self, job: &mut Job, census: &Census) -> bool {
        let mut claimed: HashSet<EntityId> = job.matches.iter().filter_map(|it| it.id).collect();
        let (mut progress, neighbours) = (false, neighbours(job));
        for (index, neighbours) in neighbours.into_iter().enumerate() {
            let spec = &job.after.specs[index];
            let parent = spec.parent.map_or(Some(None), |parent| job.found[parent].map(Some));
            let Some((parent, layer)) =
                parent.zip(self.layer_of(job, &job.after, spec)).filter(|_| job.found[index].is_none())
            else {
                continue;
            };
            self.enter(layer);
            let Some(found) = self.identify(job, index, parent, census, &claimed) else { continue };
            // A variant can be chosen for a nested instance only once its prefab's file has made it one.
            let chooses = || found.instance.is_some() && spec.facts.keys().any(|fact| matches!(fact, Fact::Choice(_)));
            if census.is_early && chooses() && self.stage().record(found.id).prefab.is_none() {
                continue;
            }
            let is_moved = found.standing == Standing::Edited
                && spec.defines
                && job.earlier(index).is_some()
                && !job.matches[index].stays;
            if (is_moved || found.standing == Standing::New) && found.id != EntityId::WORLD {
                let seat = self.seat_between(job, parent, neighbours);
                self.define(found, layer, &seat);
            }
            self.take_links(job, index, found, layer);
            claimed.insert(found.id);
            (job.found[index], progress) = (Some(found), true);
        }
        progress
    }

    fn identify(
        &self,
        job: &Job,
        index: usize,
        parent: Option<Found>,
        Census { removed, defined, is_early }: &Census,
        claimed: &HashSet<EntityId>,
    ) -> Option<Found> {
        let (spec, content, scene) = (&job.after.specs[index], self.content(), job.layer.scene);
        let own = |id, standing| Some(Found { id, instance: None, standing });
        let around = parent.map(|parent| parent.instance.unwrap_or(parent.id));
        let edited = |id| {
            Some(Found { id, instance: around.filter(|_| !content.defines(scene, id)), standing: Standing::Edited })
        };
        if let Some(id) = job.earlier(index).and_then(|earlier| earlier.id) {
            return edited(id);
        }
        let namesake = || self.namesake(parent.map(|parent| parent.id), spec);
        let is_here = |id| content.defines(scene, id) && self.home(id) == self.layer;
        match job.matches[index].id {
            Some(EntityId::WORLD) => edited(EntityId::WORLD),
            // The instance may have been given another id than the file has for it.
            Some(part) if spec.is_part => {
                let mut above =
                    std::iter::successors(spec.parent, |&it| job.after.specs[it].parent).map(|it| &job.after.specs[it]);
                let written = above.find(|above| !above.is_part).and_then(|instance| instance.id);
                edited(part.relative_to(written.or(around)?).inside(around?))
            }
            Some(id) if !spec.defines && content.defines(scene, id) => edited(id),
            Some(id) if *is_early && !spec.defines && defined.contains(&(scene, id)) => None,
            _ if !spec.defines => edited(namesake()?),
            Some(id) if !content.is_live(scene, id) || removed.contains(&(scene, id)) => own(id, Standing::New),
            Some(id) if is_here(id) => {
                own(id, parent.map(|it| it.standing).filter(|&it| it == Standing::New).unwrap_or(Standing::Known))
            }
            // USD takes two prims of one path for one, whichever layers define them.
            _ => namesake().filter(|&other| !is_here(other)).and_then(edited).or_else(|| {
                let seed =
                    format!("{} {:?} {} {:?}", self.layer, parent.map(|it| it.id), spec.segment, fingerprint(spec));
                let mut ids = blake3::Hasher::new().update(seed.as_bytes()).finalize_xof();
                loop {
                    let mut id = EntityId::default();
                    ids.fill(&mut id.0);
                    if !content.defines(scene, id) {
                        break own(id, Standing::New);
                    } else if content.is_live(scene, id) && !claimed.contains(&id) {
                        break own(id, Standing::Known);
                    }
                }
            }),
        }
    }

    /// The entity at a prim's path, even if it is hidden or its layer is muted.
    fn namesake(&self, parent: Option<EntityId>, spec: &Spec) -> Option<EntityId> {
        let (content, scene) = (self.content(), self.layer.scene);
        let is_called = |&child: &EntityId| prim_name(&content.name(scene, child)) == spec.segment;
        // What hangs from a part of an instance is stored as the instance's child.
        let is_direct = |&child: &EntityId| content.seat(scene, child).is_some_and(|seat| seat.part.is_none());
        let unlisted =
            || content.children(scene, parent).take_while(|_| !spec.defines).filter(is_direct).find(is_called);
        self.stage().child(parent, &spec.segment).or_else(unlisted)
    }

    fn seat_between(&self, job: &Job, parent: Option<Found>, [previous, next]: [Option<usize>; 2]) -> Seat {
        let order = |id: Option<EntityId>| Some(self.content().seat(job.layer.scene, id?)?.place.order);
        let previous = order(previous.and_then(|it| Some(job.found[it]?.id)));
        let order = match order(next.and_then(|it| job.earlier(it)?.id)) {
            Some(next) => Order::between(previous.as_ref(), Some(&next)),
            None => Order::after(previous.as_ref()).max(self.scene().tree().end_of(parent.map(|it| it.id)).order),
        };
        let part = parent.and_then(|parent| Some(parent.id.relative_to(parent.instance?)));
        Seat { place: Place { parent: parent.map(|parent| parent.instance.unwrap_or(parent.id)), order }, part }
    }

    fn define(&mut self, Found { id, standing, .. }: Found, layer: Layer, seat: &Seat) {
        let mut values = vec![(EntityField::Place.key(id, layer.scene), seat.encode())];
        if standing == Standing::New {
            values.push((EntityField::Home.key(id, layer.scene), encode_id(layer.inner)));
        }
        // What comes back has only what its prim says.
        if standing == Standing::New && self.content().defines(layer.scene, id) {
            let fields = [EntityField::Deleted, EntityField::Prefab, EntityField::Loading];
            values.extend(fields.map(|field| (field.key(id, layer.scene), Value::Null)));
            values.extend(cleared(id, layer, &self.opinions(&[layer], id)));
        }
        self.write(values);
    }

    /// Follows a changed `reorder nameChildren`, which can name children from any of the scene's files.
    pub(super) fn take_orders(&mut self, job: &Job, jobs: &[Job]) {
        self.enter(job.layer);
        let scene = job.layer.scene;
        for (index, spec) in job.after.specs.iter().enumerate() {
            let is_changed =
                !spec.order.is_empty() && job.earlier(index).is_none_or(|earlier| earlier.order != spec.order);
            let Some(parent) = job.found[index].filter(|_| is_changed).map(|parent| parent.id) else { continue };
            let prims = jobs.iter().filter(|it| it.layer.scene == scene).flat_map(|it| it.children_of(parent));
            let prims: HashMap<&str, EntityId> = prims.collect();
            let find =
                |name: &String| prims.get(name.as_str()).copied().or_else(|| self.stage().child(Some(parent), name));
            let seats = spec.order.iter().filter_map(find).filter_map(|id| Some((id, self.content().seat(scene, id)?)));

            let (mut last, mut values) = (None, Vec::new());
            for (id, mut seat) in seats {
                if last.as_ref().is_some_and(|last| *last >= seat.place.order) {
                    seat.place.order = Order::after(last.as_ref());
                    values.push((EntityField::Place.key(id, scene), seat.encode()));
                }
                last = Some(seat.place.order);
            }
            self.write(values);
        }
    }
}

impl Job {
    pub(super) fn definitions(&self) -> impl Iterator<Item = (LayerId, EntityId)> {
        self.after.specs.iter().filter(|spec| spec.defines).filter_map(|spec| Some((self.layer.scene, spec.id?)))
    }

    fn children_of(&self, parent: EntityId) -> impl Iterator<Item = (&str, EntityId)> {
        let specs = self.after.specs.iter().zip(&self.found);
        specs.filter_map(move |(spec, found)| {
            (self.found[spec.parent?]?.id == parent).then_some((spec.segment.as_str(), (*found)?.id))
        })
    }
}

/// For each `def`, the one before it among its siblings, and the next that stays where it was.
fn neighbours(job: &Job) -> Vec<[Option<usize>; 2]> {
    let mut neighbours = vec![[None; 2]; job.after.specs.len()];
    let defined = || {
        job.after.specs.iter().enumerate().filter(|(_, spec)| spec.defines).map(|(index, spec)| (index, spec.parent))
    };
    let (mut previous, mut next) = (HashMap::new(), HashMap::new());
    for (index, parent) in defined() {
        neighbours[index][0] = previous.insert(parent, index);
    }
    for (index, parent) in defined().rev() {
        neighbours[index][1] = next.get(&parent).copied();
        next.extend(job.matches[index].stays.then_some((parent, index)));
    }
    neighbours
}

/// Two people may each type a prim of one name, and only the same prim is the same entity.
fn fingerprint(spec: &Spec) -> Vec<&Value> {
    spec.facts.values().collect()
}

//! People with real replicas and editors, and no sockets.

use std::sync::{
    Arc,
    atomic::{AtomicU64, Ordering},
};

use parking_lot::Mutex;
use serde_json::{Value as Json, json};
use weft_core::{Conflict, Editor, Environment, Location, Result, Target, Template, transaction::Transaction};
use weft_doc::{ActorId, Author, Branch, Key, Origin, Value, Write};
use weft_format::{EntityId, Snapshot};
use weft_link::{Identity, Profile, Role, Roster};
use weft_net::{Replica, Session, SharedReplica};
use weft_store::{Blobs, Store};

pub(crate) const NAMES: [&str; 8] = ["A", "B", "C", "D", "E", "F", "G", "H"];

pub(crate) struct Peer {
    pub(crate) editor: Editor,
    pub(crate) replica: SharedReplica,
    identity: Identity,
    clock: Arc<AtomicU64>,
}

/// An owner and editors who all hold an empty project.
pub(crate) fn team<const N: usize>() -> [Peer; N] {
    peers(N, 0).try_into().ok().unwrap()
}

pub(crate) fn peers(count: usize, seed: u64) -> Vec<Peer> {
    let identities: Vec<Identity> = (1..=count as u8).map(|number| Identity::from_secret(&[number; 32])).collect();
    let mut roster = Roster::found(&identities[0], [0; 16]);
    let device = identities[0].device_key(b"").public();
    let ticket = roster.invite(&identities[0], device.into(), Role::Editor.into(), 0).unwrap();
    for (identity, name) in identities.iter().zip(NAMES) {
        roster.admit(&identities[0], roster.greeting(identity, device, Some(&ticket)), device, 0).unwrap();
        roster.set_profile(identity, Profile { name: name.into(), color: [0; 3] }, 1);
    }

    let clock = Arc::new(AtomicU64::new(1_700_000_000_000 + seed * 1_000_000));
    let open = |identity: Identity| {
        let mut replica = Replica::open(roster.project(), Store::in_memory(), Blobs::new("unused".into())).unwrap();
        replica.update_roster(|held| *held = roster.clone()).unwrap();
        Peer::open(replica, identity, clock.clone())
    };
    let mut peers: Vec<Peer> = identities.into_iter().map(open).collect();
    let (first, rest) = peers.split_first_mut().unwrap();
    first.editor.start("Game", Template::Empty).unwrap();
    for peer in rest {
        sync(first, peer);
    }
    peers
}

/// Runs the real protocol until both are level.
pub(crate) fn sync(left: &mut Peer, right: &mut Peer) {
    {
        let (mut ours, mut theirs) = (left.session_with(right), right.session_with(left));
        let (left, right) = (&mut *left.replica.lock(), &mut *right.replica.lock());
        while ours.level(left).is_none() || theirs.level(right).is_none() {
            let (sent, answer) = (ours.next(left).unwrap(), theirs.next(right).unwrap());
            assert!(sent.is_some() || answer.is_some(), "both ends fell silent before they were level");
            sent.into_iter().for_each(|message| theirs.receive(right, message).unwrap());
            answer.into_iter().for_each(|message| ours.receive(left, message).unwrap());
        }
    }
    left.editor.catch_up().unwrap();
    right.editor.catch_up().unwrap();
}

pub(crate) fn add(path: &str) -> Json {
    json!({ "op": "add", "path": path, "components": { "RenderShape": {} } })
}

pub(crate) fn set(entity: &str, field: &str, value: Json) -> Json {
    let (component, field) = field.split_once('.').unwrap();
    json!({ "op": "set", "entity": entity, "component": component, "data": { field: value } })
}

pub(crate) fn shift(entity: &str, x: i32) -> Json {
    set(entity, "Transform.translation", json!([x, 0, 0]))
}

pub(crate) fn reparent(entity: &str, parent: &str) -> Json {
    json!({ "op": "reparent", "entity": entity, "parent": parent })
}

pub(crate) fn delete(entity: &str) -> Json {
    json!({ "op": "delete", "entity": entity })
}

pub(crate) fn within(layer: &str, mut op: Json) -> Json {
    op["layer"] = layer.into();
    op
}

impl Peer {
    pub(crate) fn session_with(&self, other: &Self) -> Session {
        Session::new(&self.replica.lock(), [self.identity.id(), other.identity.id()], 0)
    }

    fn open(replica: Replica, identity: Identity, clock: Arc<AtomicU64>) -> Self {
        let replica = Arc::new(Mutex::new(replica));
        let ticking = clock.clone();
        let random = fastrand::Rng::with_seed(clock.fetch_add(1, Ordering::Relaxed));
        let environment = Environment { clock: Box::new(move || ticking.fetch_add(700, Ordering::Relaxed)), random };
        Self { editor: Editor::open(replica.clone(), identity.clone(), environment).unwrap(), replica, identity, clock }
    }

    /// Forgets all but what is in the store.
    pub(crate) fn restart(self) -> Self {
        let Self { editor, replica, identity, clock } = self;
        drop(editor);
        let replica = Arc::into_inner(replica).unwrap().into_inner();
        let (project, blobs) = (replica.roster().project(), replica.blobs().clone());
        Self::open(Replica::open(project, replica.into_store(), blobs).unwrap(), identity, clock)
    }

    pub(crate) fn here(&mut self) -> Location {
        self.editor.locate(&Target::default()).unwrap()
    }

    pub(crate) fn try_apply(&mut self, location: Location, ops: Vec<Json>) -> Result<Vec<String>> {
        self.editor.apply(location, &Transaction::from_json(json!({ "ops": ops }))?).map(|applied| applied.warnings)
    }

    /// Returns the warnings.
    pub(crate) fn apply<const N: usize>(&mut self, ops: [Json; N]) -> Vec<String> {
        let here = self.here();
        self.try_apply(here, ops.into()).unwrap()
    }

    pub(crate) fn apply_in<const N: usize>(&mut self, scene: &str, ops: [Json; N]) {
        let there = self.at(scene);
        self.try_apply(there, ops.into()).unwrap();
    }

    pub(crate) fn at(&mut self, scene: &str) -> Location {
        self.editor.locate(&Target { workspace: None, scene: Some(scene.into()) }).unwrap()
    }

    pub(crate) fn undo(&mut self) -> usize {
        self.editor.undo(self.editor.current()).unwrap().kept
    }

    pub(crate) fn redo(&mut self) -> usize {
        self.editor.redo(self.editor.current()).unwrap().kept
    }

    pub(crate) fn conflicts(&mut self) -> Vec<Conflict> {
        self.editor.conflicts(self.editor.current()).unwrap()
    }

    /// Settles the only conflict, with the choice whose label starts so.
    pub(crate) fn choose(&mut self, label: &str) {
        let [conflict] = self.conflicts().try_into().unwrap();
        let choice = conflict.choices.iter().position(|choice| choice.label.starts_with(label));
        let choice = choice.unwrap_or_else(|| panic!("no choice {label:?} in {conflict:#?}"));
        self.editor.resolve(self.editor.current(), &conflict.id, choice).unwrap();
    }

    /// The scene without its revision.
    pub(crate) fn scene(&mut self) -> Snapshot {
        let here = self.here();
        Snapshot { revision: Default::default(), ..self.editor.stage(here).unwrap().scene().snapshot() }
    }

    /// Every path but the world's own, without `/World/`.
    pub(crate) fn paths(&mut self) -> Vec<String> {
        let here = self.here();
        let tree = self.editor.stage(here).unwrap().scene().tree();
        tree.walk(None).skip(1).map(|(entity, _)| tree.path(entity).replacen("/World/", "", 1)).collect()
    }

    pub(crate) fn id(&mut self, path: &str) -> EntityId {
        let here = self.here();
        self.editor.stage(here).unwrap().scene().tree().find(path).unwrap()
    }

    pub(crate) fn get(&mut self, path: &str, field: &str) -> Json {
        let (here, entity, (component, field)) = (self.here(), self.id(path), field.split_once('.').unwrap());
        let components = self.editor.stage(here).unwrap().scene().components(entity).unwrap().to_json();
        components.get(component).map_or(Json::Null, |component| component[field].clone())
    }

    pub(crate) fn x(&mut self, path: &str) -> f64 {
        self.get(path, "Transform.translation")[0].as_f64().unwrap()
    }

    /// Writes a register as another version of Weft might.
    pub(crate) fn write_raw(&mut self, branch: Branch, key: Key, value: Value) -> Result<()> {
        self.write_all_raw(branch, vec![(key, value)])
    }

    /// Likewise, as one change.
    pub(crate) fn write_all_raw(&mut self, branch: Branch, mut values: Vec<(Key, Value)>) -> Result<()> {
        values.sort_by(|left, right| left.0.cmp(&right.0));
        let origin = Origin { author: Author(self.identity.id().0), branch };
        let actor = ActorId::new(&origin, self.clock.fetch_add(1, Ordering::Relaxed), 0);
        let mut replica = self.replica.lock();
        let mut draft = replica.history().draft(actor, &replica.history().heads(branch));
        draft.writes.extend(values.into_iter().map(|(key, value)| Write { key, value, replaces: Default::default() }));
        replica.commit(&self.identity, vec![(branch, draft.seal()?)])?;
        drop(replica);
        self.editor.catch_up()
    }
}

//! Two to eight peers do random things over a network that delays, reorders, repeats, cuts and restarts.
//!
//! `WEFT_SEEDS=0..10000` runs other seeds than the usual ones.

use std::{
    collections::{BTreeMap, HashSet, VecDeque},
    panic::catch_unwind,
};

use fastrand::Rng;
use serde_json::{Value as Json, json};
use weft_core::{ErrorCode, Feed, Location, Result, Settlement, Side, Way};
use weft_doc::{ChangeHash, WorkspaceId};
use weft_format::{
    AssetKind, LayerId, Scene, Snapshot,
    schema::{ComponentId, FieldKind, Track},
};
use weft_net::{Message, Session};
use weft_runtime::World;
use weft_usd::Writer;

use crate::{
    assets::{add_material, asset_op, delete_asset, move_asset, rename_asset, set_asset},
    oracle::assert_nothing_vanished,
    scripts::{attach, binding, delete_script, property, rename_script, tunable, write},
    team::*,
};

const STEPS: usize = 120;

/// What people edit. Each includes the first, and leaves what its seeds do unchanged.
#[derive(Clone, Copy, PartialEq)]
enum Mix {
    Entities,
    /// Layers, prefabs and variants.
    Composition,
    Assets,
    /// Scripts with their properties, joints, tunables and bindings, among layers and prefabs.
    Scripts,
    /// Tiles, groups and the order of siblings, among layers and prefabs.
    Levels,
    /// Keys, among layers and prefabs.
    Timelines,
}

#[test]
fn peers_converge_and_nothing_vanishes() {
    run_seeds("0..300", |seed| if seed % 4 > 1 { Mix::Composition } else { Mix::Entities });
}

#[test]
fn peers_that_edit_assets_converge_and_nothing_vanishes() {
    run_seeds("0..100", |_| Mix::Assets);
}

#[test]
fn peers_that_edit_scripts_converge_and_nothing_vanishes() {
    run_seeds("0..100", |_| Mix::Scripts);
}

#[test]
fn peers_that_build_levels_converge_and_nothing_vanishes() {
    run_seeds("0..250", |_| Mix::Levels);
}

#[test]
fn peers_that_key_timelines_converge_and_nothing_vanishes() {
    run_seeds("0..80", |_| Mix::Timelines);
}

fn run_seeds(usual: &str, mix: fn(u64) -> Mix) {
    let range = std::env::var("WEFT_SEEDS").unwrap_or_else(|_| usual.to_owned());
    let [first, end] = <[&str; 2]>::from(range.split_once("..").unwrap()).map(|number| number.parse::<u64>().unwrap());
    let failing = |half| {
        (first..end).filter(move |seed| seed % 2 == half && catch_unwind(|| run(*seed, mix(*seed))).is_err()).take(3)
    };
    let failed: Vec<u64> = std::thread::scope(|scope| {
        let other = scope.spawn(|| failing(1).collect::<Vec<_>>());
        failing(0).chain(std::iter::once_with(|| other.join().unwrap()).flatten()).collect()
    });
    assert!(failed.is_empty(), "these seeds fail: {failed:?}");
}

#[test]
fn seeds_that_once_failed() {
    [654, 814, 1253, 1385, 1489, 1732, 4643, 4663, 8261].into_iter().for_each(|seed| run(seed, Mix::Entities));
}

struct Simulation {
    random: Rng,
    peers: Vec<Peer>,
    /// A running game on each peer.
    followers: Vec<Follower>,
    /// The end that each peer has of its link to another, with what is on its way from it.
    ends: BTreeMap<(usize, usize), (Session, VecDeque<Message>)>,
    acknowledged: Vec<ChangeHash>,
    mix: Mix,
}

struct Follower {
    location: Location,
    world: World,
    feed: Feed,
}

impl Follower {
    fn new(peer: &mut Peer) -> Self {
        let (location, mut world) = (peer.here(), World::default());
        let (snapshot, feed) = peer.editor.follow(location).unwrap();
        world.load(snapshot).unwrap();
        Self { location, world, feed }
    }

    fn catch_up(&mut self, peer: &mut Peer) {
        while let Ok(patch) = self.feed.try_recv() {
            self.world.patch(&patch).unwrap();
        }
        if peer.editor.current() != self.location.workspace {
            let (patch, feed) = peer.editor.cross(self.location, peer.editor.current()).unwrap();
            self.world.patch(&patch).unwrap();
            (self.feed, self.location.workspace) = (feed, peer.editor.current());
        }
    }
}

fn run(seed: u64, mix: Mix) {
    let mut random = Rng::with_seed(seed);
    let mut peers = peers(random.usize(2..=8), seed);
    peers[0].apply(["/World/A", "/World/B", "/World/C", "/World/A/D"].map(add));
    if mix == Mix::Assets {
        ["Coat.png", "Bark.png", "Cart.glb"].into_iter().for_each(|file| peers[0].add_original(file));
        peers[0].apply([add_material("Paint", ""), add_material("Rust", "")]);
    }
    if mix == Mix::Scripts {
        peers[0].apply([write("Walk", "-- one\n-- two\nreturn {}\n"), attach("Walk", "/World/A")]);
    }
    if mix == Mix::Levels {
        peers[0].apply(["/World/B", "/World/C"].map(|it| json!({ "op": "prefab", "action": "make", "entity": it })));
    }
    let (first, rest) = peers.split_first_mut().unwrap();
    rest.iter_mut().for_each(|peer| sync(first, peer));
    let followers = peers.iter_mut().map(Follower::new).collect();

    let mut simulation = Simulation { random, peers, followers, ends: BTreeMap::new(), acknowledged: Vec::new(), mix };
    for _ in 0..STEPS {
        let index = simulation.random.usize(..simulation.peers.len());
        match simulation.random.u8(..100) {
            0..55 => simulation.act(index),
            55..70 => simulation.connect(index),
            70..76 => simulation.cut(index),
            76..78 => simulation.restart(index),
            _ => (0..simulation.random.usize(..40)).for_each(|_| simulation.deliver()),
        }
    }
    simulation.finish();
}

impl Simulation {
    fn act(&mut self, index: usize) {
        let peer = &mut self.peers[index];
        let before = peer.editor.change_count();
        if let Err(error) = act(peer, &mut self.random, self.mix) {
            assert!(matches!(error.code, ErrorCode::Refused | ErrorCode::Conflicts), "{error}");
            assert_eq!(peer.editor.change_count(), before, "a refusal changed something: {error}");
        }
        self.acknowledged.extend(peer.replica.lock().history().entries()[before..].iter().map(|entry| entry.hash));
        self.followers[index].catch_up(peer);
    }

    fn connect(&mut self, from: usize) {
        let to = self.random.usize(..self.peers.len());
        if from != to && !self.ends.contains_key(&(from, to)) {
            for (near, far) in [(from, to), (to, from)] {
                self.ends.insert((near, far), (self.peers[near].session_with(&self.peers[far]), VecDeque::new()));
            }
        }
    }

    fn cut(&mut self, peer: usize) {
        self.ends.retain(|&(near, far), _| near != peer && far != peer);
    }

    fn restart(&mut self, index: usize) {
        self.cut(index);
        // Without a new checkpoint it starts from an older one, or from none.
        if self.peers[index].editor.change_count().is_multiple_of(2) {
            self.peers[index].editor.keep_checkpoints().unwrap();
        }
        let mut peer = self.peers.remove(index).restart();
        self.followers[index] = Follower::new(&mut peer);
        self.peers.insert(index, peer);
    }

    /// Moves one message along one link: usually the oldest, sometimes a later one, sometimes twice.
    fn deliver(&mut self) {
        let Some((from, to)) = self.random.choice(self.ends.keys().copied()) else { return };
        let (session, queue) = self.ends.get_mut(&(from, to)).unwrap();
        while let Some(message) = session.next(&mut self.peers[from].replica.lock()).unwrap() {
            queue.push_back(message);
        }
        let position = if self.random.u8(..8) == 0 { self.random.usize(..queue.len().max(1)) } else { 0 };
        let message = if self.random.u8(..10) == 0 { queue.get(position).cloned() } else { queue.remove(position) };
        let Some(message) = message else { return };

        let peer = &mut self.peers[to];
        let received = self.ends.get_mut(&(to, from)).unwrap().0.receive(&mut peer.replica.lock(), message);
        if let Err(error) = received {
            assert!(error.to_string().contains("has not arrived"), "{error}");
            self.ends.retain(|&link, _| link != (from, to) && link != (to, from));
        }
        peer.editor.catch_up().unwrap();
        self.followers[to].catch_up(peer);
    }

    fn finish(mut self) {
        // Along a line and back, so that most changes arrive through peers that did not write them.
        let count = self.peers.len();
        for index in (1..count).chain((1..count - 1).rev()) {
            let [left, right] = self.peers.get_disjoint_mut([index - 1, index]).unwrap();
            sync(left, right);
        }

        let mut cooked = Vec::new();
        for (mut peer, mut follower) in self.peers.into_iter().zip(self.followers) {
            follower.catch_up(&mut peer);
            assert!(self.acknowledged.iter().all(|change| peer.replica.lock().history().position(change).is_some()));
            cooked.push((everything(&mut peer), follower, peer));
        }
        // Started anew, a peer cooks everything from its stored changes.
        let (expected, _, last) = cooked.pop().unwrap();
        let mut fresh = last.restart();
        assert_same(&everything(&mut fresh), &expected, "a restart changed what a peer shows");
        for (found, follower, _) in &cooked {
            assert_same(found, &expected, "two peers differ");
            assert_eq!(follower.world.snapshot(), fresh.editor.follow(follower.location).unwrap().0);
        }
        for workspace in workspaces(&fresh) {
            assert_nothing_vanished(&mut fresh, workspace);
        }
    }
}

fn workspaces(peer: &Peer) -> Vec<WorkspaceId> {
    peer.editor.workspaces().iter().map(|workspace| workspace.id.parse().unwrap()).collect()
}

fn scenes(peer: &mut Peer, workspace: WorkspaceId) -> Vec<LayerId> {
    peer.editor.catalog(workspace).unwrap().scenes().map(|(scene, _)| scene).collect()
}

fn modules(peer: &mut Peer, workspace: WorkspaceId) -> Vec<String> {
    peer.editor.content(workspace).unwrap().scripts().each().map(|(_, module)| module.to_string()).collect()
}

/// Each workspace's revision, conflicts and assets, and each scene's USD and cooked bytes.
fn everything(peer: &mut Peer) -> Vec<Vec<u8>> {
    let mut parts = Vec::new();
    for workspace in workspaces(peer) {
        parts.push(
            json!([peer.editor.revision(workspace), peer.editor.conflicts(workspace).unwrap()]).to_string().into(),
        );
        let assets = peer.editor.catalog(workspace).unwrap().assets();
        let paths: HashSet<String> = assets.values().map(|asset| asset.path.to_lowercase()).collect();
        assert_eq!(paths.len(), assets.len(), "two assets share a path");
        parts.push(format!("{assets:?}").into());
        let modules = modules(peer, workspace);
        let files: HashSet<String> = modules.iter().map(|module| module.to_lowercase()).collect();
        assert_eq!(files.len(), modules.len(), "two scripts share a file");
        for scene in scenes(peer, workspace) {
            let stage = peer.editor.stage(Location { workspace, scene }).unwrap();
            let snapshot = stage.scene().snapshot();
            assert_valid_tree(stage.scene(), &snapshot);
            parts.extend(
                Writer::new(stage.content()).files(scene).into_iter().map(|(file, text)| (file + &text).into()),
            );
            parts.push(postcard::to_stdvec(&snapshot).unwrap());
        }
    }
    parts
}

fn assert_same(found: &[Vec<u8>], expected: &[Vec<u8>], complaint: &str) {
    assert_eq!(found.len(), expected.len(), "{complaint}");
    for (found, expected) in found.iter().zip(expected) {
        assert!(
            found == expected,
            "{complaint}:\n{}\n{}",
            String::from_utf8_lossy(found),
            String::from_utf8_lossy(expected)
        );
    }
}

fn assert_valid_tree(scene: &Scene, snapshot: &Snapshot) {
    assert_eq!(snapshot.entities.len(), scene.tree().len(), "an entity hangs from nothing");
    for entity in &snapshot.entities {
        assert_eq!(scene.tree().find(&scene.tree().path(entity.id)).unwrap(), entity.id, "two entities share a path");
    }
}

fn act(peer: &mut Peer, random: &mut Rng, mix: Mix) -> Result<()> {
    let workspace = peer.editor.current();
    let any_workspace = random.choice(workspaces(peer)).unwrap();
    let scene = random.choice(scenes(peer, workspace)).unwrap();
    let here = if random.bool() { peer.here() } else { Location { workspace, scene } };
    let entities: Vec<String> = peer.editor.stage(here)?.scene().tree().walk(None).map(|it| it.0.to_string()).collect();
    let any_change = |peer: &mut Peer, random: &mut Rng| {
        let entry = random.choice(peer.editor.log(workspace, None, 0, 12)?.entries).unwrap();
        peer.editor.find_change(&entry.id)
    };
    let name = format!("N{}", random.u8(..4));

    match random.u8(..100) {
        0..52 => {
            let mut ops: Vec<Json> = (0..random.usize(1..=2))
                .map(|_| match mix {
                    Mix::Entities => op(peer, here, &entities, random),
                    Mix::Assets if random.u8(..3) > 0 => op_on_assets(peer, here, &entities, random),
                    Mix::Scripts if random.u8(..4) > 0 => op_on_scripts(peer, here, &entities, random),
                    Mix::Levels if random.u8(..3) > 0 => op_on_levels(peer, here, &entities, random),
                    Mix::Timelines if random.u8(..3) > 0 => op_on_timelines(peer, here, &entities, random),
                    _ => composing_op(peer, here, &entities, random),
                })
                .collect();
            // A field that names a deleted asset is invalid, which no other random op is.
            ops.sort_by_key(|op| op["op"] == "asset" && op["action"] == "delete");
            // The first op may have deleted what the second is about.
            peer.try_apply(here, ops)
                .map(drop)
                .or_else(|error| if error.code == ErrorCode::NotFound { Ok(()) } else { Err(error) })
        }
        52..62 => peer.editor.undo(workspace).map(drop),
        62..67 => peer.editor.redo(workspace).map(drop),
        67..72 => random.choice(peer.conflicts()).map_or(Ok(()), |conflict| {
            peer.editor.resolve(workspace, &conflict.id, random.usize(..conflict.choices.len())).map(drop)
        }),
        72..76 => {
            let at = random.bool().then(|| any_change(peer, random)).transpose()?;
            peer.editor.new_workspace(&name, workspace, at).and_then(|made| peer.editor.switch(made))
        }
        76..81 => peer.editor.switch(any_workspace),
        81..91 => {
            let way = if random.u8(..3) == 0 { Way::Update } else { Way::Merge };
            let take = random.choice([None, Some(Side::Ours), Some(Side::Theirs)]).unwrap();
            peer.editor.merge(any_workspace, way, &Settlement { take, ..Settlement::default() }).map(drop)
        }
        91..93 => peer.editor.latest_merge(any_workspace).and_then(|merge| peer.editor.revert_merge(merge)).map(drop),
        93..96 => {
            let (at, entity) = (any_change(peer, random)?, random.choice(&entities).filter(|_| random.bool()));
            let script = (mix == Mix::Scripts).then(|| random.choice(modules(peer, workspace))).flatten();
            peer.editor.restore(here, at, entity.or(script.as_ref()).map(String::as_str)).map(drop)
        }
        96 => peer.editor.new_scene(workspace, &name, random.bool().then_some(scene)).map(drop),
        97 => peer.editor.delete_scene(here),
        98 => peer.editor.set_main_scene(here),
        _ => peer.editor.comment(here, None, [0.0; 3], &name).map(drop),
    }
}

fn op(peer: &mut Peer, here: Location, entities: &[String], random: &mut Rng) -> Json {
    let [entity, other] = [(); 2].map(|()| random.choice(entities).unwrap().as_str());
    let component = random.choice([ComponentId::Transform, ComponentId::RenderShape, ComponentId::Light]).unwrap();
    let field = random.choice(component.fields().take(3).collect::<Vec<_>>()).unwrap();
    let name = ["A", "B", "a b", "箱"][random.usize(..4)];
    match random.u8(..20) {
        0..4 => {
            add(&format!("{}/{name}", peer.editor.stage(here).unwrap().scene().tree().path(entity.parse().unwrap())))
        }
        4..10 => {
            let level = f64::from(random.u8(1..=4)) / 4.0;
            let value = match field.kind() {
                FieldKind::Choice { options } => json!(random.choice(*options)),
                FieldKind::Number { .. } => json!(level),
                _ => json!([level, level, level]),
            };
            set(entity, &field.to_string(), value)
        }
        10..14 => reparent(entity, other),
        14 => json!({ "op": "rename", "entity": entity, "name": name }),
        15 | 16 => delete(entity),
        17 => json!({ "op": "duplicate", "entity": entity }),
        18 => json!({ "op": "clear", "entity": entity, "component": component.name() }),
        _ => json!({ "op": "remove", "entity": entity, "component": component.name() }),
    }
}

fn composing_op(peer: &mut Peer, here: Location, entities: &[String], random: &mut Rng) -> Json {
    let (layers, prefabs) = (peer.editor.layers(here).unwrap(), peer.editor.prefabs(here.workspace).unwrap());
    let [layer, other] = [(); 2].map(|()| random.choice(&layers).unwrap().id);
    let (entity, name) = (random.choice(entities).unwrap(), format!("L{}", random.u8(..3)));
    let mut step = match (random.u8(..24), random.choice(&prefabs)) {
        (0..2, _) => json!({ "op": "layer", "action": "add", "name": name }),
        (2..4, _) => {
            let action = random.choice(["remove", "mute", "unmute", "clear", "merge", "move"]);
            json!({ "op": "layer", "action": action, "name": layer, "to": other, "index": 0 })
        }
        (4..6, _) => json!({ "op": "prefab", "action": "make", "entity": entity, "name": name }),
        (6..9, Some(prefab)) => {
            let parent = peer.editor.stage(here).unwrap().scene().tree().path(entity.parse().unwrap());
            json!({ "op": "add", "path": format!("{parent}/{name}"), "prefab": prefab.id })
        }
        (9..11, _) => {
            json!({ "op": "prefab", "action": random.choice(["apply", "revert", "unpack"]), "entity": entity })
        }
        (11..13, _) => {
            let action = random.choice(["add", "add", "select", "remove"]);
            json!({ "op": "variant", "action": action, "set": "Set", "name": name, "entity": entity })
        }
        (13, _) => json!({ "op": "load", "entity": entity, "loading": random.choice(["payload", "unloaded"]) }),
        (14, _) => json!({ "op": "moveOverride", "entity": entity, "to": other }),
        _ => op(peer, here, entities, random),
    };
    step["layer"] = json!(layer);
    step
}

fn op_on_assets(peer: &mut Peer, here: Location, entities: &[String], random: &mut Rng) -> Json {
    let assets = Vec::from_iter(peer.editor.catalog(here.workspace).unwrap().assets());
    let (name, folder) = (["Paint", "paint", "Coat"][random.usize(..3)], ["", "Old", "old/Paint"][random.usize(..3)]);
    let Some((id, asset)) = random.choice(&assets) else { return add_material(name, folder) };
    let (id, kind, level) = (id.to_string(), asset.kind(), json!(f64::from(random.u8(1..=4)) / 4.0));
    let images: Vec<_> = assets.iter().filter(|(_, it)| it.kind() == AssetKind::Image).map(|(id, _)| *id).collect();
    match (random.u8(..20), kind) {
        (0..2, _) => add_material(name, folder),
        (2..4, _) => rename_asset(&id, name),
        (4..6, _) => move_asset(&id, folder),
        (6..9, _) => delete_asset(&id, random.bool()),
        (9, _) => asset_op("clear", &id, json!({ "component": kind.components()[0].name() })),
        (10, _) => set_asset(&id, "Credit.author", json!(name)),
        (11..13, AssetKind::Material) => set_asset(&id, "Material.roughness", level),
        (13..15, AssetKind::Material) => set_asset(&id, "Material.colorMap", json!(random.choice(images))),
        (11..15, _) => set_asset(&id, "ImportSettings.scale", level),
        _ => {
            let field = match kind {
                AssetKind::Model => "MeshAsset.asset",
                AssetKind::Image => "Sky.image",
                AssetKind::Material => "MaterialBinding.material",
                AssetKind::Sound => "AudioSource.asset",
                AssetKind::Font => "UiText.font",
            };
            let mut step = set(random.choice(entities).unwrap(), field, json!(id));
            step["layer"] = json!(random.choice(peer.editor.layers(here).unwrap()).unwrap().id);
            step
        }
    }
}

fn op_on_scripts(peer: &mut Peer, here: Location, entities: &[String], random: &mut Rng) -> Json {
    let sources = peer.editor.stage(here).unwrap().scene().gameplay().scripts.clone();
    let [entity, other] = [(); 2].map(|()| random.choice(entities).unwrap().as_str());
    let (name, level) = (["Walk", "walk", "Jump"][random.usize(..3)], json!(random.choice([None, Some(1), Some(2)])));
    let Some(source) = random.choice(sources.values()) else { return write(name, "return {}\n") };
    let mut step = match random.u8(..24) {
        0..10 => {
            let mut lines: Vec<String> = source.text.lines().map(|line| format!("{line}\n")).collect();
            let start = random.usize(..=lines.len());
            let new = (0..random.u8(..3)).map(|count| format!("-- 🌲 {count} {}\n", random.u8(..))).collect::<Vec<_>>();
            lines.splice(start..lines.len().min(start + random.usize(..2)), new);
            write(&source.module, &lines.concat())
        }
        10 => write(name, "-- anew\nreturn {}\n"),
        11 => rename_script(&source.module, name),
        12 => delete_script(&source.module, random.bool()),
        13..16 => attach(&source.module, entity),
        16..19 => property(entity, name, level),
        19 => property(entity, name, json!({ "entity": other })),
        20 => set(entity, "Joint.target", json!(other)),
        21 => json!({ "op": "remove", "entity": entity, "component": "Script" }),
        22 => tunable(name, level),
        _ => binding(name, json!([random.choice(["q", "e"])])),
    };
    step["layer"] = json!(random.choice(peer.editor.layers(here).unwrap()).unwrap().id);
    step
}

fn op_on_levels(peer: &mut Peer, here: Location, entities: &[String], random: &mut Rng) -> Json {
    let [entity, other] = [(); 2].map(|()| random.choice(entities).unwrap().as_str());
    let prefab = random.choice(peer.editor.prefabs(here.workspace).unwrap()).filter(|_| random.u8(..4) > 0);
    let area = [(); 2].map(|()| [random.i16(-1..2), 0, random.i16(15..17)]);
    let parent = peer.editor.stage(here).unwrap().scene().tree().parent(other.parse().unwrap());
    let mut step = match random.u8(..12) {
        0..8 => {
            json!({ "op": "tiles", "entity": entity, "prefab": prefab.map(|it| it.id), "area": area, "turn": 90 * random.u8(..2) })
        }
        8 => json!({ "op": "remove", "entity": entity, "component": "TileLayer" }),
        9 => json!({ "op": "group", "entities": [entity, other] }),
        _ => {
            json!({ "op": "reparent", "entity": entity, "parent": parent.map_or("/".into(), |it| it.to_string()), "before": other })
        }
    };
    step["layer"] = json!(random.choice(peer.editor.layers(here).unwrap()).unwrap().id);
    step
}

fn op_on_timelines(peer: &mut Peer, here: Location, entities: &[String], random: &mut Rng) -> Json {
    let layer = random.choice(peer.editor.layers(here).unwrap()).unwrap().id;
    let scene = peer.editor.stage(here).unwrap().scene().snapshot();
    let [timeline, entity] = [(); 2].map(|()| random.choice(entities.iter().take(3).collect::<Vec<_>>()).unwrap());
    let [time, to] = [(); 2].map(|()| f64::from(random.u8(..3)) * 3.0);
    let keys = scene.entities.iter().filter_map(|it| Some((it.place.parent?, it.components.get::<Track>()?)));
    let keys = keys.filter_map(|(timeline, track)| {
        Some((timeline, track.target?, *random.choice(track.keys.keys().collect::<Vec<_>>())?))
    });
    let known = Vec::from_iter(keys);
    let at = |timeline, entity, time| json!({ "op": "key", "timeline": timeline, "entity": entity, "field": "Transform.scale", "time": time, "layer": layer });
    let mut step = at(json!(timeline), json!(entity), time);
    match random.choice(known).filter(|_| random.bool()) {
        Some((timeline, entity, time)) => {
            step = at(json!(timeline), json!(entity), time.seconds());
            let (name, value) =
                random.choice([("to", json!(to)), ("remove", json!(true)), ("easing", json!("step"))]).unwrap();
            step[name] = value;
        }
        None => {
            step["value"] = json!([1, random.u8(1..4), 1]);
        }
    }
    step
}

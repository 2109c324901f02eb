//! A game in several scenes. The same entries, from the same state, lead to the same state.

use std::{collections::BTreeMap, mem, sync::Arc};

use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;
use serde_json::{Map, Value as Json};
use weft_format::{AssetKind, Cooked, Loaded, ScriptMessage, input::Input};
use weft_game::{Game, Request};
use weft_pack::Pack;
use weft_simulation::{Commons, Deed, Departure, Job, Luggage, PlayerNumber, Simulation};

use crate::{Content, Result, RoomError};

/// Who someone is, from visit to visit.
pub(crate) type Key = [u8; 32];
type System = Box<dyn FnMut(&str, &mut Simulation)>;

/// A chronicle holds these. Only append.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) enum Entry {
    Join(Key, Arc<str>),
    Leave(PlayerNumber),
    /// It is held until the next.
    Input(PlayerNumber, Box<Input>),
    /// With its serial number.
    Deed(PlayerNumber, u64, Deed),
    JobEnded(u64, Result<String, String>),
    Tick,
}

pub struct Room {
    pub(crate) content: Content,
    pub(crate) pack: Pack,
    pub(crate) loaded: Loaded,
    pub(crate) kept: Kept,
    /// The scenes that anyone has been in, by their files. Time passes only in those that someone is in.
    pub(crate) stages: BTreeMap<String, Stage>,
    /// Those that scripts have asked for since the host last looked.
    pub(crate) new_jobs: Vec<Job>,
    systems: Vec<System>,
}

/// A checkpoint holds it by position. Only append, with a default.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Kept {
    pub(crate) members: BTreeMap<PlayerNumber, Member>,
    pub(crate) commons: Commons,
    /// Those that have not ended, each with its scene.
    pub(crate) jobs: BTreeMap<u64, String>,
    ticks: u64,
    last_stage: u16,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Member {
    key: Key,
    name: Arc<str>,
    pub(crate) scene: String,
    /// `Some` while they are away.
    pub(crate) luggage: Option<Luggage>,
    pub(crate) input: Input,
    pub(crate) last_deed: u64,
}

pub(crate) struct Stage {
    simulation: Simulation,
    pub(crate) index: u16,
    /// Whether it has news for its scripts, and so ticks once more even if it is empty.
    is_due: bool,
}

type Checkpoint<K> = (K, BTreeMap<String, (ByteBuf, u16, bool)>);

impl Stage {
    pub(crate) fn with<T>(&mut self, commons: &mut Commons, action: impl FnOnce(&mut Simulation) -> T) -> T {
        self.simulation.swap_commons(commons);
        let outcome = action(&mut self.simulation);
        self.simulation.swap_commons(commons);
        outcome
    }
}

impl Room {
    pub fn new(content: Content) -> Result<Self> {
        let (pack, (kept, stages, new_jobs, systems)) = (content.pack()?, Default::default());
        Ok(Self { loaded: load(&pack)?, content, pack, kept, stages, new_jobs, systems })
    }

    /// Has `system` run before the scripts in each tick of each scene, whose file it is given. For a replay to end in
    /// the same state, it needs the same systems, and they may depend on nothing but the simulation.
    pub fn with_system(mut self, system: impl FnMut(&str, &mut Simulation) + 'static) -> Self {
        self.systems.push(Box::new(system));
        self
    }

    pub fn content(&self) -> &Content {
        &self.content
    }

    pub fn ticks(&self) -> u64 {
        self.kept.ticks
    }

    /// Those who are here, each with their name and their scene.
    pub fn players(&self) -> impl Iterator<Item = (PlayerNumber, &str, &str)> {
        let present = self.kept.members.iter().filter(|(_, member)| member.luggage.is_none());
        present.map(|(&number, member)| (number, &*member.name, &*member.scene))
    }

    /// `None` if nobody has been there. The room's state is not in it.
    pub fn scene(&self, file: &str) -> Option<&Simulation> {
        self.stages.get(file).map(|stage| &stage.simulation)
    }

    /// The game's, or a player's.
    pub fn state(&self, player: Option<PlayerNumber>) -> Map<String, Json> {
        self.kept.commons.to_json(player)
    }

    pub fn state_hash(&self) -> blake3::Hash {
        let mut hasher = blake3::Hasher::new_derive_key("weft room state v1");
        hasher.update(&encode(&self.kept));
        self.stages.values().for_each(|stage| _ = hasher.update(stage.simulation.state_hash().as_bytes()));
        hasher.finalize()
    }

    pub(crate) fn take_messages(&mut self) -> Vec<ScriptMessage> {
        self.stages.values_mut().flat_map(|stage| stage.simulation.take_messages()).collect()
    }

    pub(crate) fn number_of(&self, key: &Key) -> Option<PlayerNumber> {
        self.kept.members.iter().find(|(_, member)| member.key == *key).map(|(&number, _)| number)
    }

    pub(crate) fn checkpoint(&self) -> Vec<u8> {
        let saved = |(file, stage): (&String, &Stage)| {
            (file.clone(), (stage.simulation.save().into(), stage.index, stage.is_due))
        };
        encode::<Checkpoint<_>>(&(&self.kept, self.stages.iter().map(saved).collect()))
    }

    /// It keeps its systems.
    pub(crate) fn restore(&mut self, content: Content, checkpoint: &[u8]) -> Result<()> {
        let damaged = |why: String| RoomError::Refused(format!("the room's checkpoint is damaged: {why}"));
        let (kept, stages): Checkpoint<Kept> =
            rmp_serde::from_slice(checkpoint).map_err(|error| damaged(error.to_string()))?;
        *self = Self { kept, systems: mem::take(&mut self.systems), ..Self::new(content)? };
        for (file, (saved, index, is_due)) in stages {
            let simulation = Simulation::restore(&saved, self.loaded.clone()).map_err(damaged)?;
            self.stages.insert(file, Stage { simulation, index, is_due });
        }
        Ok(())
    }

    /// An error says why a join or a deed has come to nothing.
    pub(crate) fn apply(&mut self, entry: Entry) -> Result<(), String> {
        match entry {
            Entry::Join(key, name) => return self.join(key, name),
            Entry::Leave(player) => self.withdraw(player),
            Entry::Input(player, input) => {
                _ = self.kept.members.entry(player).and_modify(|member| member.input = *input);
            }
            Entry::Deed(player, serial, deed) => {
                let member = self
                    .kept
                    .members
                    .get_mut(&player)
                    .filter(|it| it.luggage.is_none())
                    .ok_or("you are not in the room")?;
                member.last_deed = serial;
                let scene = member.scene.clone();
                return self.in_scene(&scene, |simulation| simulation.perform(player, deed)).unwrap_or(Ok(()));
            }
            Entry::JobEnded(number, result) => {
                self.kept.jobs.remove(&number).and_then(|scene| self.in_scene(&scene, |it| it.end_job(number, result)));
            }
            Entry::Tick => self.tick(),
        }
        Ok(())
    }

    fn in_scene<T>(&mut self, file: &str, action: impl FnOnce(&mut Simulation) -> T) -> Option<T> {
        let stage = self.stages.get_mut(file)?;
        stage.is_due = true;
        Some(stage.with(&mut self.kept.commons, action))
    }

    fn join(&mut self, key: Key, name: Arc<str>) -> Result<(), String> {
        let next = || PlayerNumber::try_from(self.kept.members.len() + 1).ok();
        let player = self.number_of(&key).or_else(next).ok_or("the room has had as many players as it can remember")?;
        self.withdraw(player);
        let last =
            self.kept.members.get(&player).map(|it| &it.scene).filter(|&it| self.pack.manifest.scenes.contains_key(it));
        let scene = self.open(&last.unwrap_or(&self.pack.manifest.first_scene).clone())?;
        let (luggage, input) = (Some(Luggage::default()), Input::default());
        self.kept.members.entry(player).or_insert(Member {
            key,
            name,
            scene: scene.clone(),
            luggage,
            input,
            last_deed: 0,
        });
        self.admit(player, scene, "");
        Ok(())
    }

    fn withdraw(&mut self, player: PlayerNumber) {
        let Some(scene) = self.players().find(|it| it.0 == player).map(|(.., scene)| scene.to_owned()) else { return };
        let luggage = self.in_scene(&scene, |simulation| simulation.leave(player)).unwrap_or_default();
        self.kept.members.entry(player).and_modify(|member| member.luggage = Some(luggage));
    }

    fn admit(&mut self, player: PlayerNumber, scene: String, arrival: &str) {
        let Some(member) = self.kept.members.get_mut(&player) else { return };
        member.scene.clone_from(&scene);
        let (name, luggage) = (member.name.clone(), member.luggage.take().unwrap_or_default());
        self.in_scene(&scene, |simulation| simulation.join(player, name, luggage, arrival));
    }

    /// Starts a scene unless it has been, and gives its file.
    fn open(&mut self, name: &str) -> Result<String, String> {
        let file = self.pack.scene_file(name).map_err(|error| error.to_string())?.to_owned();
        if !self.stages.contains_key(&file) {
            let snapshot = self.pack.scene(&file).map_err(|error| error.to_string())?;
            let mut simulation =
                Game::new(snapshot, self.loaded.clone()).map_err(|error| error.to_string())?.into_simulation();
            self.kept.last_stage = self.kept.last_stage.wrapping_add(1);
            simulation.host(self.kept.last_stage);
            self.pack
                .prefabs()
                .map_err(|error| error.to_string())?
                .into_iter()
                .for_each(|(file, it)| simulation.add_template(file, it));
            self.stages.insert(file.clone(), Stage { simulation, index: self.kept.last_stage, is_due: true });
        }
        Ok(file)
    }

    fn tick(&mut self) {
        let (Kept { members, commons, jobs, ticks, .. }, mut moves) = (&mut self.kept, Vec::new());
        *ticks += 1;
        for (file, stage) in &mut self.stages {
            let mut present =
                members.iter().filter(|(_, member)| member.luggage.is_none() && member.scene == *file).peekable();
            if mem::take(&mut stage.is_due) || present.peek().is_some() {
                stage.with(commons, |simulation| {
                    present.for_each(|(&player, member)| simulation.give_input(player, &member.input));
                    self.systems.iter_mut().for_each(|system| system(file, simulation));
                    simulation.tick(&Input::default());
                    for job in simulation.take_jobs() {
                        jobs.insert(job.number, file.clone());
                        self.new_jobs.push(job);
                    }
                    let next = simulation
                        .take_requests()
                        .into_iter()
                        .find_map(|it| if let Request::Scene(next) = it { Some(next) } else { None });
                    let departures = simulation.take_departures();
                    moves.extend((next.is_some() || !departures.is_empty()).then(|| (file.clone(), departures, next)));
                });
            }
        }
        for (file, departures, next) in moves {
            departures.into_iter().for_each(|departure| self.carry(&file, departure));
            next.into_iter().for_each(|next| self.move_on(&file, &next));
        }
    }

    fn carry(&mut self, from: &str, Departure { player, scene, arrival }: Departure) {
        match self.open(scene.trim()) {
            Ok(_) if !self.players().any(|(present, _, scene)| (present, scene) == (player, from)) => {}
            Ok(to) => {
                self.withdraw(player);
                self.admit(player, to, &arrival);
            }
            Err(why) => {
                _ = self
                    .in_scene(from, |simulation| simulation.complain(format!("a player cannot go to {scene}: {why}")));
            }
        }
    }

    /// A script has loaded a scene. As when someone plays alone, the old one ends, with what its players owned.
    fn move_on(&mut self, from: &str, name: &str) {
        if let Err(error) = self.pack.scene(name) {
            self.in_scene(from, |simulation| simulation.refuse(&error.to_string()));
            return;
        }
        let movers = Vec::from_iter(self.players().filter(|it| it.2 == from).map(|it| it.0));
        self.stages.remove(from);
        let Ok(to) = self.open(name) else { return };
        for member in self.kept.members.values_mut().filter(|member| member.scene == from) {
            (member.scene, member.luggage) = (to.clone(), Some(Luggage::default()));
        }
        movers.into_iter().for_each(|player| self.admit(player, to.clone(), ""));
    }
}

/// All that a game's state can depend on, from its start. Images are only drawn.
pub(crate) fn load(pack: &Pack) -> Result<Loaded> {
    let mut loaded = Loaded::default();
    for (id, asset) in
        pack.scene(&pack.manifest.first_scene)?.assets.iter().filter(|(_, asset)| asset.kind() != AssetKind::Image)
    {
        let cooked = pack.manifest.assets.get(id).map(|entry| pack.asset(entry)).transpose()?;
        cooked.or_else(|| Cooked::inline(asset)).into_iter().for_each(|cooked| _ = loaded.insert(*id, cooked));
    }
    Ok(loaded)
}

pub(crate) fn encode<T: Serialize>(value: &T) -> Vec<u8> {
    rmp_serde::to_vec(value).expect("a room is plain data")
}

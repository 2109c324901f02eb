//! What a player holds: a game, and the scene that it follows.

use std::{
    collections::{BTreeMap, BTreeSet},
    mem,
    time::Duration,
};

use blake3::Hash;
use web_time::Instant;
use weft_format::{
    AssetId, AssetKind, Cooked, Edit, LayerId, Loaded, Nudge, Patch, PatchError, Previewing, Revision, Scene,
    ScriptMessage, Snapshot,
    live::{Following, Parcel, ToEditor, ToPlayer},
};
use weft_game::{Game, Probe, Request, RuntimeReport, difference};

use crate::assets::Assets;

/// Why a link cannot go on.
pub enum Fault {
    Malformed,
    /// The editor has no such workspace, scene or version.
    Refused(String),
}

pub struct Session {
    /// Empty until the first snapshot has arrived.
    pub game: Game,
    /// The project's name. `None` until then too.
    title: Option<String>,
    /// As the editor has it. The game may have moved, spawned and destroyed anything since.
    authored: Scene,
    previewing: Previewing,
    /// What to ask the next link for. It changes when a script loads a scene, and when the editor moves the player.
    following: Following,
    /// Of the workspace or version, once it is not the one that the game started in.
    place: Option<String>,
    /// The scene that a script has asked for. The game goes on until it is here.
    next_scene: Option<String>,
    /// The prefabs that came before the first snapshot.
    templates: BTreeMap<String, Snapshot>,
    assets: Assets,
    /// The scene's models, sounds and fonts. The clock waits for them: bodies would fall through ground that is to come.
    awaited: BTreeSet<AssetId>,
    /// The one that `authored` is of.
    scene: LayerId,
    /// Whether the game has gone back in time to another scene, whose patches have been asked for.
    is_realigning: bool,
    shared: Option<Result<String, String>>,
    /// `None` while the link is lost. The game keeps running, and catches up afterwards.
    editor: Option<Box<dyn Fn(ToEditor) + Send>>,
    /// Whether this link has brought a snapshot.
    is_connected: bool,
    /// Whether the patches that come follow from the last snapshot.
    is_in_step: bool,
    advanced: Instant,
}

impl Session {
    pub fn new(following: Following, is_paused: bool) -> Self {
        let mut game = Game::default();
        game.set_paused(is_paused);
        Self {
            game,
            title: None,
            authored: Scene::default(),
            previewing: Previewing::default(),
            following,
            place: None,
            next_scene: None,
            templates: BTreeMap::new(),
            assets: Assets::default(),
            awaited: BTreeSet::new(),
            scene: LayerId::default(),
            is_realigning: false,
            shared: None,
            editor: None,
            is_connected: false,
            is_in_step: false,
            advanced: Instant::now(),
        }
    }

    pub fn title(&self) -> Option<&str> {
        self.title.as_deref()
    }

    pub fn place(&self) -> Option<&str> {
        self.place.as_deref()
    }

    pub fn is_connected(&self) -> bool {
        self.is_connected
    }

    /// Whether the game is waiting for its scene, or for the models in it.
    pub fn is_loading(&self) -> bool {
        self.title.is_none() || !self.awaited.is_empty()
    }

    pub fn revision(&self) -> Revision {
        self.authored.revision
    }

    pub fn loaded(&self) -> &Loaded {
        &self.assets.loaded
    }

    /// Runs the ticks that are due, and says how long it is until the next. With `None`, none is due before the
    /// session has changed.
    pub fn advance(&mut self) -> Option<Duration> {
        let now = Instant::now();
        let elapsed = now - mem::replace(&mut self.advanced, now);
        if self.is_loading() {
            return None;
        }
        self.game.advance(elapsed);
        self.pass_on_requests();
        self.game.until_next_tick().map(|wait| wait.saturating_sub(now.elapsed()))
    }

    /// What scripts have said since the last call.
    pub fn take_messages(&mut self) -> Vec<ScriptMessage> {
        self.game.take_messages()
    }

    /// Asks the editor for a link to this moment, which [`Self::take_shared`] then gives.
    pub fn share(&mut self) {
        match self.game.probe(Probe::Capture, &[], &self.assets) {
            _ if !self.is_connected => self.shared = Some(Err("the editor cannot be reached".to_owned())),
            Ok((_, capsule)) => capsule.into_iter().for_each(|it| self.say(ToEditor::Share(it.encode().into()))),
            Err(why) => self.shared = Some(Err(why)),
        }
    }

    /// The link, or why there is none.
    pub fn take_shared(&mut self) -> Option<Result<String, String>> {
        self.shared.take()
    }

    /// Starts on a new link, which `say` sends on.
    pub fn connect(&mut self, say: impl Fn(ToEditor) + Send + 'static) {
        self.editor = Some(Box::new(say));
        self.assets.ask_again();
        self.game.simulation_mut().forget_destinations();
        self.ask_to_follow();
    }

    pub fn disconnect(&mut self) {
        (self.editor, self.is_connected, self.is_in_step) = (None, false, false);
        self.take_preview(&[]);
    }

    pub fn hear(&mut self, message: ToPlayer) -> Result<(), Fault> {
        match message {
            ToPlayer::Snapshot { title, scene, snapshot } => {
                self.take_snapshot(title, snapshot).map_err(|_| Fault::Malformed)?;
                if mem::replace(&mut self.scene, scene) != scene {
                    self.game.name_scene(scene);
                }
                self.is_in_step = true;
                if !mem::replace(&mut self.is_connected, true) {
                    self.ask_for_next_scene();
                }
            }
            // These were on their way before the editor heard that a snapshot is needed.
            ToPlayer::Patch(_) if !self.is_in_step => {}
            ToPlayer::Patch(patch) => {
                self.is_in_step = self.take_patch(&patch).is_ok();
                if !self.is_in_step {
                    self.ask_to_follow();
                }
            }
            ToPlayer::Preview(nudges) => self.take_preview(&nudges),
            ToPlayer::Template { file, snapshot } => self.take_template(file, snapshot),
            ToPlayer::Scene(answer) => self.take_scene(answer).map_err(|_| Fault::Malformed)?,
            ToPlayer::Probe { number, probe } => {
                let report = self.probe(&probe);
                self.say(ToEditor::Answer { number, report });
            }
            ToPlayer::Destination(name, scene) => self.game.simulation_mut().show_destination(name, scene, None),
            ToPlayer::Shared(link) => self.shared = Some(link),
            ToPlayer::Moved { workspace, version, name } => {
                (self.following.workspace, self.following.version, self.place) = (Some(workspace), version, Some(name));
                self.game.simulation_mut().forget_destinations();
            }
            ToPlayer::Refused(reason) => return Err(Fault::Refused(reason)),
        }
        Ok(())
    }

    /// The assets to fetch, each with its digest. Call it after each [`Self::hear`].
    pub fn take_wanted(&mut self) -> Vec<(AssetId, Hash)> {
        self.assets.take_wanted()
    }

    pub fn ask_for_next_workspace(&self) {
        self.say(ToEditor::NextWorkspace);
    }

    /// The first starts the game. Of a later one, the game takes only what it has missed.
    fn take_snapshot(&mut self, title: String, snapshot: Snapshot) -> Result<(), PatchError> {
        if self.title.is_some() {
            let stale = mem::replace(&mut self.authored, Scene::from_snapshot(snapshot)?);
            let edits = difference(&stale, &self.authored);
            edits.iter().for_each(|edit| self.apply(edit));
            self.follow_assets_in(&edits);
            self.game.note_revision(self.authored.revision);
        } else {
            let is_paused = self.game.is_paused();
            self.authored = Scene::from_snapshot(snapshot.clone())?;
            self.game = Game::new(snapshot, Loaded::default())?;
            self.game.set_paused(is_paused);
            for (file, template) in mem::take(&mut self.templates) {
                self.game.add_template(&file, template);
            }
            self.await_models();
        }
        self.title = Some(title);
        Ok(())
    }

    /// After an error it needs a snapshot.
    fn take_patch(&mut self, patch: &Patch) -> Result<(), PatchError> {
        patch.check_follows(self.authored.revision)?;
        let fitting: Result<(), PatchError> = patch.edits.iter().try_for_each(|edit| {
            self.authored.apply(edit)?;
            self.apply(edit);
            Ok(())
        });
        self.follow_assets_in(&patch.edits);
        fitting?;
        self.authored.revision = patch.revision;
        self.game.note_revision(patch.revision);
        Ok(())
    }

    fn take_preview(&mut self, nudges: &[Nudge]) {
        for edit in self.previewing.follow(nudges, &self.authored) {
            self.apply(&edit);
            // A body that is being dragged would otherwise gather speed the whole time.
            edit.entity().into_iter().for_each(|entity| self.game.halt(entity));
        }
    }

    fn take_template(&mut self, file: String, snapshot: Snapshot) {
        match self.title {
            Some(_) => self.game.add_template(&file, snapshot),
            None => drop(self.templates.insert(file, snapshot)),
        }
    }

    /// The editor's answer to a script that asked for another scene.
    fn take_scene(&mut self, answer: Result<(LayerId, Snapshot), String>) -> Result<(), PatchError> {
        let found =
            answer.clone().ok().map(|(scene, snapshot)| Ok((scene, Scene::from_snapshot(snapshot)?))).transpose()?;
        let is_for_script = !mem::take(&mut self.is_realigning);
        if is_for_script {
            self.next_scene = None;
            self.game.load_scene(answer.map(|(_, snapshot)| snapshot));
        }
        let Some((scene, authored)) = found else { return Ok(()) };
        (self.scene, self.authored, self.following.scene) = (scene, authored, Some(scene.to_string()));
        if is_for_script {
            self.game.name_scene(scene);
            self.await_models();
        }
        Ok(())
    }

    pub fn take_asset(&mut self, id: AssetId, digest: Hash, answer: Result<Cooked, String>) {
        self.assets.settle(id, digest, answer);
        self.hand_over_assets();
    }

    fn probe(&mut self, parcel: &Parcel) -> Result<Parcel, String> {
        let probe = Probe::of_parcel(parcel)?;
        if !probe.only_reads() {
            // The time that has passed so far belongs to the state that the game was in.
            self.advance();
        }
        if self.is_loading() && matches!(probe, Probe::Step { .. } | Probe::Restore) {
            return Err("the player is still waiting for the scene's models; try again once it has them".to_owned());
        }
        for _ in 0..probe.steps() {
            self.game.step();
            self.pass_on_requests();
        }
        let scene = self.game.scene();
        let (report, capsule) = self.game.probe(probe, &parcel.capsule, &self.assets)?;
        self.pass_on_requests();
        if self.game.scene() != scene {
            (self.is_realigning, self.next_scene) = (true, None);
            self.say(ToEditor::LoadScene(self.game.scene().to_string()));
        }
        Ok(RuntimeReport { loading: self.assets.missing.len(), ..report }.to_parcel(capsule.as_ref()))
    }

    fn apply(&mut self, edit: &Edit) {
        // It fits the authored scene, so it can only have missed an entity that a script has destroyed or moved.
        if let Err(error) = self.game.apply(edit) {
            tracing::debug!("an edit has no effect on the running game: {error}");
        }
    }

    fn follow_assets_in(&mut self, edits: &[Edit]) {
        if edits.iter().any(|edit| matches!(edit, Edit::Asset { .. })) {
            self.assets.follow(self.authored.assets());
            self.hand_over_assets();
        }
    }

    fn await_models(&mut self) {
        let assets = self.authored.assets();
        self.awaited = self.game.world().assets_used(None);
        self.awaited.retain(|id| {
            assets.get(id).is_some_and(|asset| !matches!(asset.kind(), AssetKind::Image | AssetKind::Material))
        });
        self.assets.follow(assets);
        self.hand_over_assets();
    }

    fn hand_over_assets(&mut self) {
        self.awaited.retain(|id| self.assets.missing.contains_key(id));
        self.game.set_loaded(self.assets.loaded.clone());
    }

    /// A player fetches every asset of the project, so there is none to preload or release.
    fn pass_on_requests(&mut self) {
        for request in self.game.take_requests() {
            if let (Request::Scene(file), None) = (request, &self.next_scene) {
                self.next_scene = Some(file);
                self.ask_for_next_scene();
            }
        }
        for name in self.game.simulation_mut().take_unseen_destinations() {
            self.say(ToEditor::Destination(name));
        }
    }

    fn ask_for_next_scene(&self) {
        self.next_scene
            .iter()
            .filter(|_| self.is_connected)
            .for_each(|file| self.say(ToEditor::LoadScene(file.clone())));
    }

    fn ask_to_follow(&self) {
        self.say(ToEditor::Follow(self.following.clone()));
    }

    fn say(&self, message: ToEditor) {
        if let Some(say) = &self.editor {
            say(message);
        }
    }
}

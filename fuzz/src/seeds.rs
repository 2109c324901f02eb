//! Writes a few valid inputs for each target. Usage: `seeds SAMPLES CORPUS`, where the first is an unpacked archive of
//! `tests/formats`.

use std::{
    env, fs,
    path::{Path, PathBuf},
    sync::Arc,
};

use anyhow::{Context, Result, anyhow};
use data_encoding::BASE32_NOPAD;
// `cargo fuzz` instruments every program, with calls that only this crate defines.
use libfuzzer_sys as _;
use serde::Serialize;
use tokio::runtime::Runtime;
use weft_core::{
    Folder, Project, Role, Target, User,
    commands::{Command, Invite},
    transaction::Transaction,
};
use weft_doc::{Author, Bursts, Document, History, LiveText, Origin, Writer};
use weft_format::live::ToPlayer;
use weft_fuzz::{CHECKSUM_BYTES, MAIN, ORIGIN, Past, owner, replica};
use weft_game::Game;
use weft_link::{Home, Locator, Network};
use weft_net::{Message, Session};
use weft_simulation::Herald;

struct Corpus(PathBuf);

impl Corpus {
    fn add(&self, target: &str, bytes: impl AsRef<[u8]>) -> Result<()> {
        fs::create_dir_all(self.0.join(target))?;
        Ok(fs::write(self.0.join(target).join(blake3::hash(bytes.as_ref()).to_string()), bytes)?)
    }

    fn add_encoded(&self, target: &str, value: &impl Serialize) -> Result<()> {
        self.add(target, postcard::to_stdvec(value)?)
    }
}

fn main() -> Result<()> {
    let [samples, corpus] =
        [1, 2].map(|index| env::args_os().nth(index).map(PathBuf::from).context("give two folders"));
    let (samples, corpus, runtime) = (samples?, Corpus(corpus?), Runtime::new()?);
    let user = User { home: Home::open(&samples.join("home"))?, network: Network::Loopback };
    let lock = Folder::find(&samples.join("two-keys"))?.try_lock()?.context("the sample is in use")?;
    let project = Project::open(lock, user, runtime.handle().clone())?;
    of_files(&samples, &corpus)?;
    of_history(&project, &corpus)?;
    of_games(&project, &corpus)?;
    of_links(&project, &corpus)?;
    Ok(project.close()?)
}

fn of_files(samples: &Path, corpus: &Corpus) -> Result<()> {
    for layer in
        fs::read_dir(samples.join("two-keys/Prefabs"))?.chain(fs::read_dir(samples.join("two-keys/Scenes/Layers"))?)
    {
        corpus.add("layers", fs::read(layer?.path())?)?;
    }
    for file in fs::read_dir(samples.join("export/content"))? {
        let bytes = fs::read(file?.path())?;
        weft_pack::unpack(&bytes).and_then(|it| it.encode()).iter().try_for_each(|it| corpus.add("assets", it))?;
        corpus.add("assets", &bytes[..bytes.len().min(1 << 14)])?;
    }
    corpus.add("packages", include_bytes!("../../packages/adventure/weft-package.json"))?;
    corpus.add("packages", fs::read(samples.join("backup.zip"))?)?;
    // What follows its header.
    corpus.add("capsules", &fs::read(samples.join("moment.capsule"))?[52..])
}

fn of_history(project: &Project, corpus: &Corpus) -> Result<()> {
    (1..4).try_for_each(|actor| corpus.add("changes", Past::default().next_change(&ORIGIN, actor).bytes()))?;
    let count = project.editor()?.change_count();
    for position in 0..count {
        let change = project.replica().lock().change(position)?;
        let registers = Vec::from_iter(change.writes.iter().map(|write| (write.key.as_str(), &write.value)));
        // A register shows only once its scene has a name.
        let names =
            Vec::from_iter(registers.iter().copied().filter(|(key, _)| !key.contains('.') || key.contains("Scene.")));
        registers.chunks(40).try_for_each(|some| corpus.add_encoded("registers", &vec![&names[..], some]))?;
    }

    let (mut text, mut pieces) = (Bursts::default(), Vec::new());
    for (client, contents) in [(1, "local a = 1\n"), (2, "local é = 😀\nreturn a\n")] {
        let burst = text.write(None, contents, Writer::Fresh(client)).context("nothing was written")?;
        pieces.extend(burst.encode().as_bytes().map(<[u8]>::to_vec));
        text.insert(burst);
    }
    corpus.add_encoded("typing", &pieces)?;
    corpus.add_encoded("typing", &vec![LiveText::new(&text).state()])
}

fn of_games(project: &Arc<Project>, corpus: &Corpus) -> Result<()> {
    for scene in ["Main", "Prefabs/Hero.usda"] {
        let target = Target { workspace: None, scene: Some(scene.to_owned()) };
        let location = project.editor()?.locate(&target)?;
        let (mut snapshot, mut feed) = project.editor()?.follow(location)?;
        snapshot.gameplay.scripts.retain(|_, script| !script.module.contains("toys_"));
        let root = &snapshot.entities[0].name;
        let ops = format!(
            r#"{{"ops": [{{"op": "add", "path": "/{root}/New", "components": {{"RigidBody": {{}}, "RenderShape": {{}}, "UiText": {{"text": "a"}}, "ParticleEmitter": {{}}}}}},
            {{"op": "set", "entity": "/{root}", "component": "Light", "data": {{"range": 2}}}}]}}"#
        );
        Transaction::from_json(ops.parse()?)?.run(project, &target)?;
        let opening = ToPlayer::Snapshot { title: String::new(), scene: location.scene, snapshot: snapshot.clone() };
        corpus.add_encoded("patches", &vec![opening, ToPlayer::Patch(feed.try_recv()?)])?;

        let mut simulation = Game::new(snapshot, Default::default())?.into_simulation();
        simulation.tick(&Default::default());
        corpus.add("capsules", simulation.save())?;
        let mut herald = Herald::new(&mut simulation);
        herald.news(&mut simulation);
        let opening = herald.opening(&simulation, 1);
        simulation.tick(&Default::default());
        corpus.add_encoded("rooms", &vec![opening, (herald.news(&mut simulation), herald.aside(&simulation, 1))])?;
    }
    Ok(())
}

fn of_links(project: &Arc<Project>, corpus: &Corpus) -> Result<()> {
    let ticket = Invite::from(Role::Editor).run(project, &Target::default())?.ticket;
    let bytes = BASE32_NOPAD
        .decode(ticket.trim_start_matches("weft").to_uppercase().as_bytes())
        .map_err(|it| anyhow!("{it}"))?;
    corpus.add("tickets", &bytes[..bytes.len() - CHECKSUM_BYTES])?;
    corpus.add("tickets", format!("{}/scene/00000001", Locator::new(project.folder().history_id()?)))?;

    let (mut replica, owner, mut said) = (replica(), owner(), Vec::new());
    let blank = Past { history: History::default(), document: Document::default() };
    replica
        .commit(&owner, vec![(MAIN, blank.next_change(&Origin { author: Author(owner.id().0), branch: MAIN }, 1))])?;
    let mut session = Session::new(&replica, [owner.id(); 2], 0);
    session.receive(&mut replica, Message::Stored(Default::default()))?;
    while let Some(message) = session.next(&mut replica)? {
        said.push(message);
    }
    corpus.add_encoded("wire", &said)?;
    corpus.add_encoded("wire", &replica.roster().greeting(&owner, owner.device_key(b"").public(), None))?;
    corpus.add("wire", replica.bundle(&mut Default::default())?.context("there is nothing to bundle")?.encode())
}

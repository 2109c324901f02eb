//! Recorded editing sessions, from `../shared/corpus/traces`, typed into a script key by key.

use std::{
    fs::File,
    io::{self, BufReader, Write},
    path::Path,
    sync::Arc,
};

use flate2::read::GzDecoder;
use serde::Deserialize;
use weft_doc::{ActorId, Author, Branch, Change, Document, History, Key, LiveText, Origin, Value, WorkspaceId};
use weft_format::{Scene, ScriptId};
use yrs::{ClientID, Doc, GetString, OffsetKind, Options, Text, TextRef, Transact, updates::decoder::Decode};

use super::MAIN;
use crate::{Composer, Register, ScriptField, revision, store_burst};

const SCRIPT: ScriptId = ScriptId([7; 8]);
const STEPS_IN_A_BURST: usize = 250;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Trace {
    end_content: String,
    #[serde(rename = "txns")]
    steps: Vec<Step>,
}

#[derive(Deserialize)]
struct Step {
    /// Where, how many characters go, and what comes.
    patches: Vec<(u32, u32, String)>,
    #[serde(default)]
    agent: usize,
    #[serde(default)]
    parents: Vec<usize>,
}

fn trace(name: &str) -> Option<Trace> {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("../../../shared/corpus/traces/{name}.json.gz"));
    let Ok(file) = File::open(&path) else {
        // Unlike `eprintln!`, this gets past the test runner's capture.
        writeln!(io::stderr(), "skipped: there is no trace at {}", path.display()).unwrap();
        return None;
    };
    Some(serde_json::from_reader(BufReader::new(GzDecoder::new(file))).unwrap())
}

/// The Yjs document of a script editor.
struct Page(Doc, TextRef);

impl Page {
    fn new(client: usize) -> Self {
        let options = Options::with_client_id(ClientID::new(client as u64));
        let document = Doc::with_options(Options { offset_kind: OffsetKind::Utf16, skip_gc: true, ..options });
        let text = document.get_or_insert_text("source");
        Self(document, text)
    }

    fn type_in(&self, step: &Step) -> Vec<u8> {
        let mut transaction = self.0.transact_mut();
        for (at, removed, inserted) in &step.patches {
            assert!(inserted.chars().all(|it| it.len_utf16() == 1), "a trace counts characters, and Yjs UTF-16 units");
            if *removed > 0 {
                self.1.remove_range(&mut transaction, *at, *removed);
            }
            self.1.insert(&mut transaction, *at, inserted);
        }
        transaction.encode_update_v1()
    }

    fn show(&self, update: Option<&[u8]>) {
        if let Some(update) = update {
            self.0.transact_mut().apply_update(yrs::Update::decode_v1(update).unwrap()).unwrap();
        }
    }
}

/// A copy of the project with the script open, and a game that follows it by patches.
struct Peer {
    origin: Origin,
    history: History,
    document: Document,
    composer: Composer,
    game: Scene,
    live: LiveText,
    /// It is told only what the live text finds new.
    onlooker: Page,
    unsent: Vec<Change>,
}

impl Peer {
    fn new(number: u8) -> Self {
        let mut composer = Composer::default();
        let mut peer = Self {
            origin: Origin { author: Author([number; 32]), branch: Branch::content(WorkspaceId::MAIN) },
            history: History::default(),
            document: Document::default(),
            game: Scene::from_snapshot(composer.open(MAIN).scene().snapshot()).unwrap(),
            composer,
            live: LiveText::default(),
            onlooker: Page::new(100),
            unsent: Vec::new(),
        };
        peer.write((Register::Script(SCRIPT, ScriptField::Name).key(), "Trace".into()));
        peer
    }

    fn type_in(&mut self, update: &[u8]) -> Option<Vec<u8>> {
        let keystroke = self.live.type_in(update).unwrap();
        self.onlooker.show(keystroke.as_deref());
        keystroke
    }

    fn overhear(&mut self, keystroke: &[u8]) {
        self.onlooker.show(self.live.overhear(keystroke).unwrap().as_deref());
    }

    fn store(&mut self) {
        if let Some(burst) = self.live.burst() {
            self.write(store_burst(SCRIPT, &burst));
        }
    }

    fn write(&mut self, (key, value): (Key, Value)) {
        let mut draft = self.history.draft(ActorId::new(&self.origin, 1000, 7), &self.document.heads());
        draft.writes = vec![self.document.overwrite(key, value)];
        let change = draft.seal().unwrap();
        self.take(self.origin, &change);
        self.unsent.push(change);
    }

    fn send(&mut self, other: &mut Self) {
        for change in self.unsent.drain(..) {
            other.take(self.origin, &Change::decode(change.bytes()).unwrap());
        }
    }

    fn take(&mut self, origin: Origin, change: &Change) {
        self.history.insert(origin, change).unwrap();
        self.document.apply(std::slice::from_ref(change));
        let registers = self.document.read(change.ops().map(|(_, write)| write.key.clone()).collect());
        let registers = registers.iter().map(|(key, value, _)| (key, value));
        self.game.patch(&self.composer.advance(revision(&self.document.heads()), registers)[&MAIN]).unwrap();
        let news = self.live.catch_up(self.composer.content().scripts().bursts(SCRIPT)).unwrap();
        self.onlooker.show(news.as_deref());
    }

    #[track_caller]
    fn assert_ends_with(&self, expected: &str) {
        let (mut reopened, registers) = (Composer::default(), Vec::from_iter(self.document.registers()));
        reopened.update(registers.iter().map(|(key, value, _)| (key, value)));
        let texts: [(&str, Arc<str>); 4] = [
            ("the live text", self.live.text().into()),
            ("a page that looked on", self.onlooker.1.get_string(&self.onlooker.0.transact()).into()),
            ("the game", self.game.gameplay().scripts[&SCRIPT].text.clone()),
            ("the project, opened again", reopened.content().scripts().text(SCRIPT)),
        ];
        for (whose, text) in texts {
            assert!(*text == *expected, "{whose} has {} bytes that are not the trace's {}", text.len(), expected.len());
        }
        assert!(self.live.is_stored());
    }
}

fn replay_alone(name: &str) {
    let Some(trace) = trace(&format!("sequential/{name}")) else { return };
    let (mut peer, page) = (Peer::new(1), Page::new(1));
    for steps in trace.steps.chunks(STEPS_IN_A_BURST) {
        for step in steps {
            peer.type_in(&page.type_in(step));
        }
        peer.store();
    }
    peer.assert_ends_with(&trace.end_content);
}

/// Marks and returns the steps that lead to `step` and are not `known` yet, in order.
fn unknown_past(trace: &Trace, step: usize, known: &mut [bool]) -> Vec<usize> {
    let (mut found, mut waiting) = (Vec::new(), trace.steps[step].parents.clone());
    while let Some(earlier) = waiting.pop() {
        if !std::mem::replace(&mut known[earlier], true) {
            found.push(earlier);
            waiting.extend(&trace.steps[earlier].parents);
        }
    }
    known[step] = true;
    found.sort_unstable();
    found
}

/// Each person's page sees just what they had seen. Peers hear keystrokes that late too, and bursts now and then.
fn replay_together(name: &str) {
    let Some(trace) = trace(&format!("concurrent/{name}")) else { return };
    let unknown = || vec![false; trace.steps.len()];
    let people = trace.steps.iter().map(|step| step.agent + 1).max().unwrap();
    let mut pages: Vec<_> = (1..=people).map(|client| (Page::new(client), unknown())).collect();
    let (mut peers, mut heard) = ([1, 2].map(Peer::new), [unknown(), unknown()]);
    let (mut updates, mut keystrokes) = (Vec::<Vec<u8>>::new(), Vec::<Option<Vec<u8>>>::new());
    for (index, step) in trace.steps.iter().enumerate() {
        let (page, seen) = &mut pages[step.agent];
        unknown_past(&trace, index, seen).into_iter().for_each(|earlier| page.show(Some(&updates[earlier])));
        updates.push(page.type_in(step));

        let peer = &mut peers[step.agent % 2];
        let past = unknown_past(&trace, index, &mut heard[step.agent % 2]);
        past.into_iter().filter_map(|earlier| keystrokes[earlier].as_ref()).for_each(|key| peer.overhear(key));
        keystrokes.push(peer.type_in(&updates[index]));

        if (index + 1).is_multiple_of(STEPS_IN_A_BURST) || index + 1 == trace.steps.len() {
            let [one, other] = &mut peers;
            one.store();
            other.store();
            one.send(other);
            other.send(one);
        }
    }
    assert_eq!(peers[0].document.heads(), peers[1].document.heads());
    peers.iter().for_each(|peer| peer.assert_ends_with(&trace.end_content));
}

#[test]
fn the_traces_of_prose_replay_through_a_script() {
    ["clownschool_flat", "friendsforever_flat", "json-crdt-blog-post", "json-crdt-patch"]
        .into_iter()
        .for_each(replay_alone);
}

#[test]
fn the_traces_of_code_replay_through_a_script() {
    ["rustcode", "sveltecomponent"].into_iter().for_each(replay_alone);
}

#[test]
fn the_longest_trace_replays_through_a_script() {
    replay_alone("seph-blog1");
}

#[test]
fn the_concurrent_traces_replay_through_two_peers() {
    ["friendsforever", "clownschool"].into_iter().for_each(replay_together);
}

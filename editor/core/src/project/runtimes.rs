//! The games that a debugger can reach: this copy's players and editor windows, and those of the copies it is linked to.

use std::{collections::BTreeMap, time::Duration};

use futures_util::future::join_all;
use parking_lot::Mutex;
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use tokio::{
    sync::{mpsc, oneshot},
    time::timeout,
};
use ts_rs::TS;
use weft_format::{did_you_mean, live::Parcel};
use weft_game::{Capsule, Probe, RuntimeReport};
use weft_link::{DeviceId, PersonId, Role};

use super::{Project, RoomEntry};
use crate::{Error, ErrorCode, Location, Person, Result, Target};

const ANSWER_TIME: Duration = Duration::from_secs(60);
/// A peer that takes longer is left out of a list.
const LISTING_TIME: Duration = Duration::from_secs(3);

#[derive(Default)]
pub(crate) struct Runtimes(Mutex<BTreeMap<String, Runtime>>);

#[derive(Clone)]
struct Runtime {
    person: PersonId,
    location: Location,
    kind: RuntimeKind,
    questions: mpsc::UnboundedSender<(Question, oneshot::Sender<Answer>)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum RuntimeKind {
    Player,
    Headless,
    /// A game in an editor's viewport.
    Editor,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct RuntimeEntry {
    pub id: String,
    pub person: Person,
    pub workspace: String,
    pub scene: String,
    pub headless: bool,
    pub kind: RuntimeKind,
    /// Whether it is reached through another copy.
    pub remote: bool,
}

#[derive(Serialize, Deserialize)]
pub(crate) enum Question {
    Probe(Parcel),
    /// Moves a player to a workspace, or to a version of it.
    Switch {
        workspace: String,
        version: Option<String>,
    },
}

/// A report, or why there is none.
pub(crate) type Answer = Result<Parcel, String>;
/// The runtime is listed for as long as this lasts.
pub(crate) type Questions = mpsc::UnboundedReceiver<(Question, oneshot::Sender<Answer>)>;

/// From one copy to another.
#[derive(Serialize, Deserialize)]
enum Inquiry {
    /// Answered with JSON.
    List,
    Ask(String, Question),
    /// Answered with JSON.
    Rooms,
}

impl Runtimes {
    pub(crate) fn enter(&self, id: String, person: PersonId, location: Location, kind: RuntimeKind) -> Questions {
        let (questions, asked) = mpsc::unbounded_channel();
        self.0.lock().insert(id, Runtime { person, location, kind, questions });
        asked
    }

    pub(crate) fn note_move(&self, id: &str, location: Location) {
        self.0.lock().get_mut(id).into_iter().for_each(|runtime| runtime.location = location);
    }

    pub(crate) fn count_players(&self) -> usize {
        self.running().values().filter(|runtime| runtime.kind != RuntimeKind::Editor).count()
    }

    fn running(&self) -> BTreeMap<String, Runtime> {
        let mut runtimes = self.0.lock();
        runtimes.retain(|_, runtime| !runtime.questions.is_closed());
        runtimes.clone()
    }
}

impl Project {
    /// Those in the workspace and the scene that `target` names, if it names any. This copy's come first.
    pub(crate) fn list_runtimes(&self, target: &Target) -> Result<Vec<RuntimeEntry>> {
        let all = self.own_runtimes()?.into_iter().chain(self.peers_runtimes().into_iter().map(|(_, entry)| entry));
        Ok(all.filter(self.runtime_filter(target)?).collect())
    }

    pub(crate) fn list_rooms(&self) -> Vec<RoomEntry> {
        let remote = self.ask_peers(&Inquiry::Rooms).into_iter().map(|(_, entry)| RoomEntry { remote: true, ..entry });
        self.rooms.open().into_iter().chain(remote).collect()
    }

    /// With no id, it asks this copy's only runtime, or else the only one of its peers.
    pub(crate) fn ask_runtime(
        &self,
        target: &Target,
        id: Option<&str>,
        question: Question,
    ) -> Result<(RuntimeReport, Option<Capsule>)> {
        let is_placed = self.runtime_filter(target)?;
        let is_wanted = |entry: &RuntimeEntry| id.map_or_else(|| is_placed(entry), |id| entry.id == id);
        let mut known = Vec::from_iter(self.own_runtimes()?.into_iter().map(|entry| (None, entry)));
        if !known.iter().any(|(_, entry)| is_wanted(entry)) {
            known.extend(self.peers_runtimes().into_iter().map(|(device, entry)| (Some(device), entry)));
        }
        let parcel = match (&Vec::from_iter(known.iter().filter(|(_, entry)| is_wanted(entry)))[..], id) {
            ([(None, entry)], _) => self.ask_own(self.user.home.identity().id(), &entry.id, question),
            ([(Some(device), entry)], _) => self.inquire(*device, &Inquiry::Ask(entry.id.clone(), question)),
            ([], None) => Err(Error::not_found("no player is connected; start one with `weft play`")),
            ([], Some(id)) => {
                let hint = did_you_mean(id, known.iter().map(|(_, entry)| &entry.id));
                Err(Error::not_found(format!("there is no runtime {id:?}{hint}")))
            }
            (several, _) => {
                let ids = Vec::from_iter(several.iter().map(|(_, entry)| entry.id.as_str())).join(", ");
                Err(Error::refused(format!("several players are connected; choose with --runtime: {ids}")))
            }
        }?;
        let capsule = (!parcel.capsule.is_empty()).then(|| self.own_capsule(&parcel.capsule)).transpose()?;
        Ok((read_json(&parcel)?, capsule))
    }

    pub(super) fn answer_inquiry(&self, person: PersonId, question: &[u8]) -> Vec<u8> {
        let answer = match postcard::from_bytes(question) {
            _ if self.role_of(person) < Some(Role::Viewer) => Err(denied("seeing a game needs the viewer role")),
            Ok(Inquiry::List) => self.own_runtimes().and_then(|entries| write_json(&entries)),
            Ok(Inquiry::Rooms) => write_json(&self.rooms.open()),
            Ok(Inquiry::Ask(id, question)) => self.ask_own(person, &id, question),
            Err(_) => Err(Error::invalid("that copy's version of Weft does not know this question")),
        };
        postcard::to_stdvec(&answer.map_err(|Error { code, message }| (code, message))).unwrap_or_default()
    }

    pub(super) fn role_of(&self, person: PersonId) -> Option<Role> {
        self.replica.lock().roster().role(person)
    }

    /// The answer comes after every patch made before the question.
    fn ask_own(&self, asker: PersonId, id: &str, question: Question) -> Result<Parcel> {
        let unanswered = || Error::new(ErrorCode::Unreachable, "the player did not answer");
        let runtime = self.runtimes.running().remove(id).ok_or_else(unanswered)?;
        let only_reads =
            matches!(&question, Question::Probe(probe) if Probe::of_parcel(probe).is_ok_and(|it| it.only_reads()));
        if !only_reads && runtime.person != asker && self.role_of(asker) < Some(Role::Editor) {
            return Err(denied(
                "controlling someone else's game needs the editor role; a viewer can query and capture it",
            ));
        }
        let (answer, answered) = oneshot::channel();
        let _ = runtime.questions.send((question, answer));
        if runtime.kind == RuntimeKind::Editor {
            self.notify();
        }
        let answer = self.runtime.block_on(async { timeout(ANSWER_TIME, answered).await });
        let mut parcel = answer.ok().and_then(Result::ok).ok_or_else(unanswered)?.map_err(Error::refused)?;
        if !parcel.capsule.is_empty() {
            parcel.capsule = self.stamp(Capsule::decode(&parcel.capsule)?, runtime.location.workspace).encode().into();
        }
        Ok(parcel)
    }

    fn own_runtimes(&self) -> Result<Vec<RuntimeEntry>> {
        let mut editor = self.editor()?;
        let entry = |(id, Runtime { person, location, kind, .. })| {
            let scene = editor.catalog(location.workspace)?.file(location.scene.into());
            let (workspace, person) = (editor.workspace_name(location.workspace), editor.person(person));
            Ok(RuntimeEntry {
                id,
                person,
                workspace,
                scene,
                headless: kind == RuntimeKind::Headless,
                kind,
                remote: false,
            })
        };
        self.runtimes.running().into_iter().map(entry).collect()
    }

    fn peers_runtimes(&self) -> Vec<(DeviceId, RuntimeEntry)> {
        self.ask_peers(&Inquiry::List)
            .into_iter()
            .map(|(device, entry)| (device, RuntimeEntry { remote: true, ..entry }))
            .collect()
    }

    /// For a question that each answers with a list.
    fn ask_peers<T: DeserializeOwned>(&self, inquiry: &Inquiry) -> Vec<(DeviceId, T)> {
        let Some(node) = self.node() else { return Vec::new() };
        let question = postcard::to_stdvec(inquiry).unwrap_or_default();
        let list = async |device| {
            let answer = timeout(LISTING_TIME, node.inquire(device, &question)).await.ok()?.ok()?;
            let entries: Vec<T> = read_json(&read_answer(&answer).ok()?).ok()?;
            Some(entries.into_iter().map(move |entry| (device, entry)))
        };
        let linked = node.current_statuses().into_iter().filter(|(_, status)| status.connected);
        self.runtime
            .block_on(join_all(linked.map(|(device, _)| list(device))))
            .into_iter()
            .flatten()
            .flatten()
            .collect()
    }

    fn inquire(&self, device: DeviceId, inquiry: &Inquiry) -> Result<Parcel> {
        let unanswered = || Error::new(ErrorCode::Unreachable, "the copy that the player follows did not answer");
        let (node, question) =
            (self.node().ok_or_else(unanswered)?, postcard::to_stdvec(inquiry).map_err(Error::invalid)?);
        let answer = self.runtime.block_on(async { timeout(2 * ANSWER_TIME, node.inquire(device, &question)).await });
        read_answer(&answer.ok().and_then(Result::ok).ok_or_else(unanswered)?)
    }

    fn runtime_filter(&self, target: &Target) -> Result<impl Fn(&RuntimeEntry) -> bool + use<>> {
        let (workspace, scene) = self.at(target, |editor, at| {
            let scene = editor.catalog(at.workspace)?.file(at.scene.into());
            Ok((
                target.workspace.as_ref().map(|_| editor.workspace_name(at.workspace)),
                target.scene.as_ref().map(|_| scene),
            ))
        })?;
        Ok(move |entry: &RuntimeEntry| {
            workspace.as_ref().is_none_or(|it| *it == entry.workspace)
                && scene.as_ref().is_none_or(|it| *it == entry.scene)
        })
    }
}

fn read_answer(bytes: &[u8]) -> Result<Parcel> {
    let answer: Result<Parcel, (ErrorCode, String)> =
        postcard::from_bytes(bytes).map_err(|it| Error::invalid(it).at("the peer's answer"))?;
    answer.map_err(|(code, message)| Error::new(code, message))
}

fn write_json(value: &impl Serialize) -> Result<Parcel> {
    Ok(Parcel { json: serde_json::to_string(value).map_err(Error::invalid)?, ..Parcel::default() })
}

fn read_json<T: DeserializeOwned>(parcel: &Parcel) -> Result<T> {
    serde_json::from_str(&parcel.json).map_err(|error| Error::invalid(error).at("the player's answer"))
}

fn denied(why: &str) -> Error {
    Error::new(ErrorCode::Denied, why)
}

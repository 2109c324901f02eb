//! `weft_observe`.

use std::{
    collections::{HashMap, VecDeque},
    sync::Arc,
};

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Map, Value as Json, json};
use weft_core::{Error, Result, commands::agent::Sighting};
use weft_format::EntityId;
use weft_server::Observed;

use super::{
    PICTURE, Tool,
    play::{Scenario, outcome},
};
use crate::{
    bounds::{fitted, page},
    session::Session,
};

const KEPT: usize = 8;
const LARGEST_SIDE: u32 = 2048;
const LIST_ROOM: usize = 5500;
const NARROWING: &str = "narrow with path";

/// Plays the open scene with no window, and gives its authored entities, what the run did to them, and a rendered PNG of
/// its end, all of one revision. `ready` is false if any of that could not be had.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Observe {
    /// How many ticks to run with no input. It is 1 unless there is a scenario.
    ticks: Option<u64>,
    scenario: Option<Scenario>,
    /// Lists only this subtree.
    path: Option<String>,
    /// The id of an earlier observation of the same path. The lists then have only what has changed since.
    since: Option<String>,
    /// The entity to look through. Else the game's camera, or a view of everything.
    camera: Option<String>,
    /// An entity to fill the picture with.
    frame: Option<String>,
    /// Width and height in pixels, at most 2048. It is 640 by 360.
    size: Option<[u32; 2]>,
}

/// The last few, oldest first.
#[derive(Default)]
pub(crate) struct Observations(VecDeque<Observation>);

struct Observation {
    id: String,
    path: Option<String>,
    /// Authored and running. Each entity is JSON.
    lists: [Vec<(EntityId, Arc<str>)>; 2],
    state: Map<String, Json>,
    png: Json,
}

impl Tool for Observe {
    const NAME: &str = "weft_observe";

    fn doing(&self) -> String {
        "Looking at the game".to_owned()
    }

    fn run(self, session: &mut Session) -> Result<Json> {
        let Self { ticks, scenario, path, since, camera, frame, size } = self;
        let size = size.unwrap_or([640, 360]);
        if !size.iter().all(|side| (1..=LARGEST_SIDE).contains(side)) {
            return Err(Error::invalid(format!("each side is from 1 to {LARGEST_SIDE}")).at("size"));
        } else if ticks.is_some() && scenario.is_some() {
            return Err(Error::invalid("give ticks or a scenario, and not both").at("ticks"));
        }
        let since = since.map(|id| session.observations.position(&id, path.as_deref())).transpose()?;
        let Scenario(scenario) = scenario.unwrap_or(Scenario::idle(ticks.unwrap_or(1)));
        let Observed { sighting, png } =
            session.call(weft_server::Observe { scenario, path: path.clone(), size, camera, frame })?;
        let Sighting { tried, authored, running, lacks } = sighting;

        let kept = &mut session.observations;
        let lists = [kept.sharing(0, authored), kept.sharing(1, running)];
        let now = Observation {
            id: format!("{:08x}", fastrand::u32(..)),
            path,
            lists,
            state: tried.state.clone(),
            png: png.into(),
        };
        let mut answer = json!({ "id": now.id, "ready": lacks.is_empty(), "revision": tried.revision, "run": outcome(&tried, 3000) });
        if !lacks.is_empty() {
            answer["notReady"] = fitted(lacks.into(), 1000);
        }
        let earlier = since.map(|index| &kept.0[index]);
        for (index, name) in ["authored", "runtime"].into_iter().enumerate() {
            let list = &now.lists[index];
            answer[name] = match earlier {
                Some(earlier) => changes(&earlier.lists[index], list),
                None => page(list.iter().map(|(_, entity)| parsed(entity)), (0, list.len()), LIST_ROOM, NARROWING),
            };
        }
        if let Some(earlier) = earlier {
            let state = differences(&earlier.state.clone().into(), &now.state.clone().into());
            answer["since"] =
                json!({ "id": earlier.id, "state": fitted(state, 1000), "pictureChanged": earlier.png != now.png });
        }
        answer[PICTURE] = now.png.clone();
        kept.0.push_back(now);
        kept.0.drain(..kept.0.len().saturating_sub(KEPT));
        Ok(answer)
    }
}

impl Observations {
    fn position(&self, id: &str, path: Option<&str>) -> Result<usize> {
        let ids = || Vec::from_iter(self.0.iter().map(|it| it.id.as_str())).join(", ");
        let missing =
            || Error::not_found(format!("the last {KEPT} observations are kept, which are [{}]", ids())).at("since");
        let index = self.0.iter().position(|it| it.id == id).ok_or_else(missing)?;
        let is_alike = self.0[index].path.as_deref() == path;
        is_alike.then_some(index).ok_or_else(|| Error::invalid("that observation was of another path").at("since"))
    }

    /// Texts that the last observation has too are held once.
    fn sharing(&self, list: usize, entities: Vec<(EntityId, String)>) -> Vec<(EntityId, Arc<str>)> {
        let known =
            HashMap::<_, _>::from_iter(self.0.back().into_iter().flat_map(|last| last.lists[list].iter().cloned()));
        let shared = |(id, text): (EntityId, String)| {
            (id, known.get(&id).filter(|it| ***it == text).cloned().unwrap_or_else(|| text.into()))
        };
        entities.into_iter().map(shared).collect()
    }
}

fn changes(before: &[(EntityId, Arc<str>)], after: &[(EntityId, Arc<str>)]) -> Json {
    let [was, is] = [before, after].map(|list| HashMap::<_, _>::from_iter(list.iter().map(|(id, text)| (id, &**text))));
    let changed = after.iter().map(|(id, text)| (was.get(id).copied(), Some(&**text))).filter(|(was, is)| was != is);
    let removed = before.iter().filter(|(id, _)| !is.contains_key(id)).map(|(_, text)| (Some(&**text), None));
    let pairs = Vec::from_iter(changed.chain(removed));
    let describe = |&(was, is): &(Option<&str>, Option<&str>)| match (was.map(parsed), is.map(parsed)) {
        (Some(was), Some(is)) => json!({ "changed": is["path"], "fields": differences(&was, &is) }),
        (Some(was), None) => json!({ "removed": was["path"] }),
        (None, is) => json!({ "added": is }),
    };
    page(pairs.iter().map(describe), (0, pairs.len()), LIST_ROOM, NARROWING)
}

/// The fields of two objects that differ, down to `{from, to}`.
fn differences(before: &Json, after: &Json) -> Json {
    let (Json::Object(was), Json::Object(is)) = (before, after) else { return json!({ "from": before, "to": after }) };
    let differing = was.keys().chain(is.keys()).filter(|&name| before[name] != after[name]);
    differing.map(|name| (name.clone(), differences(&before[name], &after[name]))).collect()
}

fn parsed(entity: &str) -> Json {
    serde_json::from_str(entity).unwrap_or_default()
}

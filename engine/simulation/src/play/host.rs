//! What the game has asked of whoever runs it.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use weft_format::{AssetId, EntityId, Loaded, ScriptMessageKind};
use weft_script::Place;

use super::{Job, Play};
use crate::Request;

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Host {
    pub(crate) is_pointer_locked: bool,
    pub(crate) has_quit: bool,
    pub(crate) requests: Vec<Request>,
    pub(super) camera: Option<EntityId>,
    /// The scene that is on its way, and the line that asked for it.
    awaited: Option<(String, Option<Place>)>,
    /// The last refusal, which a script that asks on every tick is not told again.
    refusal: Option<String>,
    preloaded: BTreeSet<AssetId>,
    pub(crate) jobs: Vec<Job>,
}

impl Host {
    /// It takes the place of a request that nobody has taken yet.
    pub(super) fn ask_for_scene(&mut self, path: String, place: Option<Place>) {
        if self.awaited.as_ref().is_none_or(|(awaited, _)| *awaited != path) {
            self.requests.retain(|request| !matches!(request, Request::Scene(_)));
            self.requests.push(Request::Scene(path.clone()));
            self.awaited = Some((path, place));
        }
    }

    pub(super) fn preload(&mut self, asset: AssetId) {
        if self.preloaded.insert(asset) {
            self.requests.push(Request::Preload(asset));
        }
    }

    /// For an asset that something is about to show or play.
    pub(super) fn want(&mut self, asset: AssetId, loaded: &Loaded) {
        if loaded.get(asset).is_none() {
            self.preload(asset);
        }
    }

    pub(super) fn release(&mut self, asset: AssetId) {
        if self.preloaded.remove(&asset) {
            self.requests.push(Request::Release(asset));
        }
    }

    pub(super) fn leave_scene(&mut self) {
        (self.camera, self.awaited, self.refusal) = (None, None, None);
    }
}

impl Play {
    pub(crate) fn refuse_scene(&mut self, why: &str) {
        self.players.departures.clear();
        let (path, place) = self.host.awaited.take().unwrap_or_else(|| ("the scene".to_owned(), None));
        let message = format!("cannot load {path}: {why}");
        if self.host.refusal.replace(message.clone()).as_ref() != Some(&message) {
            self.report(ScriptMessageKind::Error, place, message);
        }
    }
}

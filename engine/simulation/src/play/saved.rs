//! What a player keeps from one run of a game to the next.

use std::{collections::BTreeMap, sync::Arc};

use mlua::Result;
use serde::{Deserialize, Serialize};
use serde_json::Value as Json;
use weft_format::input::find_control;

use super::{Fader, Play, Scalar, turn::Undo};
use crate::refuse;

const FORMAT: u64 = 1;
const MAX_BYTES: usize = 1 << 20;
/// About what an entry takes, apart from its key and text.
const ENTRY_BYTES: usize = 32;

pub(crate) type Controls = Vec<Arc<str>>;

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Saved {
    pub(crate) values: BTreeMap<Arc<str>, Scalar>,
    /// The actions that the player has bound anew.
    pub(crate) bindings: BTreeMap<Arc<str>, Controls>,
    bytes: usize,
    /// Whether either may have changed since it was last written.
    #[serde(skip)]
    pub(crate) is_touched: bool,
    /// The volumes and the mute as they were last written.
    #[serde(skip)]
    sound: Option<([f64; 5], bool)>,
}

#[derive(Serialize, Deserialize)]
struct File {
    format: u64,
    values: BTreeMap<Arc<str>, Json>,
    /// Master, effects, music, voice and UI.
    volumes: [f64; 5],
    muted: bool,
    bindings: BTreeMap<Arc<str>, Controls>,
}

impl Saved {
    pub(super) fn replace(&mut self, key: Arc<str>, value: Option<Scalar>) -> Option<Scalar> {
        self.bytes += size(&key, value.as_ref());
        let before = match value {
            Some(value) => self.values.insert(key.clone(), value),
            None => self.values.remove(&key),
        };
        self.bytes -= size(&key, before.as_ref());
        self.is_touched |= before.as_ref() != self.values.get(&key);
        before
    }
}

fn size(key: &str, value: Option<&Scalar>) -> usize {
    value.map_or(0, |value| ENTRY_BYTES + key.len() + value.text_bytes())
}

impl Play {
    pub(crate) fn save(&mut self, key: Arc<str>, value: Option<Scalar>) -> Result<()> {
        if matches!(&value, Some(Scalar::Text(text)) if str::from_utf8(text).is_err()) {
            refuse!("a saved text must be UTF-8");
        }
        let added = size(&key, value.as_ref());
        if self.saved.bytes + added > MAX_BYTES + size(&key, self.saved.values.get(&key)) {
            refuse!("the saved game is full at {} MiB; set the keys that are done with to nil", MAX_BYTES >> 20);
        }
        self.charge_bytes(added);
        let before = self.saved.replace(key.clone(), value);
        self.turn.note(Undo::Saved(key, before));
        Ok(())
    }

    pub(crate) fn take_saved(&mut self) -> Option<String> {
        let sound @ (volumes, muted) = (self.sounds.levels, self.sounds.is_muted);
        let is_retuned = self.saved.sound.replace(sound).unwrap_or(([1.0; 5], false)) != sound;
        if !(std::mem::take(&mut self.saved.is_touched) || is_retuned) {
            return None;
        }
        let values = self.saved.values.iter().map(|(key, value)| (key.clone(), value.to_json())).collect();
        serde_json::to_string_pretty(&File {
            format: FORMAT,
            values,
            volumes,
            muted,
            bindings: self.saved.bindings.clone(),
        })
        .ok()
    }

    pub(crate) fn restore_saved(&mut self, text: &str) -> std::result::Result<(), String> {
        let damaged = |error| format!("the saved game is damaged ({error})");
        let json: Json = serde_json::from_str(text.trim_start_matches('\u{feff}')).map_err(damaged)?;
        if json["format"].as_u64().is_some_and(|format| format > FORMAT) {
            return Err("the saved game is from a newer version of this game".to_owned());
        }
        let File { values, volumes, muted, mut bindings, .. } = File::deserialize(json).map_err(damaged)?;
        bindings.values_mut().for_each(|controls| controls.retain(|control| find_control(control).is_ok()));
        (self.sounds.levels, self.sounds.is_muted) = (volumes.map(|it| it.clamp(0.0, Fader::LOUDEST)), muted);
        self.saved = Saved { bindings, sound: Some((self.sounds.levels, muted)), ..Saved::default() };
        values.into_iter().for_each(|(key, value)| _ = self.saved.replace(key, Scalar::of_json(&value)));
        self.saved.is_touched = false;
        Ok(())
    }
}

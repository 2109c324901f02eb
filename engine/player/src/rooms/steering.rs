//! A guest that a program plays: a line of JSON in, and a line out.

use std::{collections::BTreeMap, io, sync::mpsc, thread};

use serde::Deserialize;
use serde_json::{Value as Json, json};
use weft_format::{input::find_control, schema::ComponentId};
use weft_room::Visitor;

use super::print;

pub(super) struct Steering(mpsc::Receiver<String>);

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Order {
    /// Keys and buttons, each from 0 to 1. Each stays so until it is named again.
    #[serde(default)]
    hold: BTreeMap<String, f64>,
    /// The paths whose positions to give.
    #[serde(default)]
    find: Vec<String>,
}

impl Steering {
    pub(super) fn start() -> Self {
        let (read, lines) = mpsc::sync_channel(64);
        thread::spawn(move || io::stdin().lines().map_while(Result::ok).try_for_each(|line| read.send(line)));
        Self(lines)
    }

    /// Answers the next line, if there is one. Returns false once the input has ended.
    pub(super) fn obey(&mut self, visitor: &mut Visitor) -> bool {
        let line = self.0.try_recv();
        line.iter().for_each(|line| print(&answer(line, visitor).unwrap_or_else(|why| json!({ "error": why }))));
        line != Err(mpsc::TryRecvError::Disconnected)
    }
}

fn answer(line: &str, visitor: &mut Visitor) -> Result<Json, String> {
    let Order { hold, find } =
        serde_json::from_str(line.trim_start_matches('\u{feff}')).map_err(|error| error.to_string())?;
    hold.keys().try_for_each(|control| find_control(control).map(drop))?;
    hold.iter().for_each(|(control, &amount)| visitor.game.devices().set(control, amount));
    let (simulation, world) = (visitor.game.simulation(), visitor.game.world());
    let position = |entity| world.matrix(Some(entity)).translation.to_array();
    let found = Json::from_iter(find.iter().map(|path| (path, json!(world.tree().find(path).ok().map(position)))));
    Ok(json!({
        "player": visitor.player(), "scene": visitor.scene(), "position": simulation.own_character().map(position), "found": found,
        "characters": Vec::from_iter(world.with_component(ComponentId::Character).map(position)),
        "state": simulation.whole_state(None), "ownState": simulation.own_state(), "unanswered": visitor.unanswered(),
    }))
}

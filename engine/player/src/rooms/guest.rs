//! Playing in a room.

use std::{
    env, fs, mem,
    path::Path,
    time::{Duration, Instant},
};

use anyhow::Result;
use weft_game::Game;
use weft_link::{RoomGuest, RoomTicket};
use weft_player::Visit;
use weft_room::Visitor;

use super::{RoomArguments, Setting, steering::Steering};
use crate::{
    narrator,
    show::{Show, Staging},
    window::{self, Event},
};

/// How often it looks while it is not in the room.
const IDLE: Duration = Duration::from_millis(50);

struct Guest {
    visit: Visit,
    advanced: Instant,
    /// As it was last told.
    is_in: bool,
}

/// `folder` is that of an export, whose assets need not be fetched. With no `staging` it opens no window.
pub(crate) fn join(
    ticket: &str,
    folder: Option<&Path>,
    arguments: &RoomArguments,
    staging: Option<Staging>,
) -> Result<()> {
    play(ticket.parse()?, folder, arguments, staging, &Setting::new()?)
}

pub(super) fn play(
    ticket: RoomTicket,
    folder: Option<&Path>,
    arguments: &RoomArguments,
    staging: Option<Staging>,
    setting: &Setting,
) -> Result<()> {
    let (Setting { home, network, runtime }, folder) = (setting, folder.map(Path::to_owned));
    let name = arguments
        .name
        .clone()
        .or_else(|| ["USER", "USERNAME"].into_iter().find_map(|it| env::var(it).ok()))
        .unwrap_or_default();
    let visitor = Visitor::new(name, move |blob| fs::read(folder.as_ref()?.join(blob.file())).ok());
    let visit = Visit::new(runtime.block_on(RoomGuest::bind(ticket, home.identity().clone(), *network))?, visitor);
    let mut guest = Guest { visit: visit.clone(), advanced: Instant::now(), is_in: false };
    let staying = async move {
        tokio::select! { error = visit.run() => Err(error.into()), () = weft_link::interrupted() => Ok(()) }
    };
    let outcome = match staging {
        Some(staging) => window::open(&mut guest, staging, |window| {
            runtime.spawn(async move { drop(window.send_event(Event::Ended(staying.await))) });
        }),
        None => {
            let (staying, mut steering) = (runtime.spawn(staying), arguments.steer.then(Steering::start));
            while !staying.is_finished()
                && !guest.is_over()
                && steering.as_mut().is_none_or(|it| it.obey(&mut guest.visit.visitor()))
            {
                std::thread::sleep(guest.advance()?.unwrap_or(IDLE));
                guest.with_game(Game::take_changed);
            }
            if staying.is_finished() { runtime.block_on(staying)? } else { Ok(()) }
        }
    };
    runtime.block_on(guest.visit.close());
    outcome
}

impl Show for Guest {
    fn with_game<T>(&mut self, action: impl FnOnce(&mut Game) -> T) -> T {
        action(&mut self.visit.visitor().game)
    }

    fn advance(&mut self) -> Result<Option<Duration>> {
        let (now, mut visitor) = (Instant::now(), self.visit.visitor());
        let wait = visitor.advance(now - mem::replace(&mut self.advanced, now));
        self.visit.flush();
        if mem::replace(&mut self.is_in, visitor.scene().is_some()) != self.is_in {
            narrator::say(if self.is_in {
                "You are in the room."
            } else {
                "The link to the room is lost. Trying again."
            });
        }
        visitor.take_refusals().iter().for_each(|why| narrator::say(&format!("warning: {why}")));
        narrator::relay(visitor.game.take_messages());
        Ok(Some(wait.map_or(IDLE, |wait| wait.saturating_sub(now.elapsed()))))
    }

    fn title(&self) -> String {
        let state = if self.is_in { "" } else { " (connecting)" };
        format!("{}{state}", self.visit.visitor().title().unwrap_or("Weft")).replace(char::is_control, " ")
    }
}

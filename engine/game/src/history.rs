//! A game's past, for going back to any tick of it.
//!
//! It is a row of chapters: each a saved simulation, and all that happened after. A chapter ends when its ticks have
//! taken several times as long as saving did, so recording costs a fixed share, and a seek a few savings' time.

use std::{collections::VecDeque, iter, mem, time::Duration};

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use web_time::Instant;
use weft_format::{LayerId, Loaded};
use weft_simulation::Simulation;

use crate::happening::{Happening, Run};

const TICKING_PER_SAVING: u32 = 20;
const FEWEST_TICKS: u64 = 60;
/// What each set of assets counts for. The assets themselves are shared with the game, and not counted.
const ASSET_ENTRY_BYTES: usize = 64;

/// The ticks that a recording can go back to.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, TS)]
#[ts(rename = "KeptTicks")]
pub struct Kept {
    #[ts(type = "number")]
    pub first: u64,
    #[ts(type = "number")]
    pub last: u64,
    pub bytes: usize,
    pub budget: usize,
}

pub(crate) struct History {
    pub(crate) budget: usize,
    /// Oldest first, and without the last.
    closed: VecDeque<Chapter>,
    closed_bytes: usize,
    open: Chapter,
    last_tick: u64,
    /// How much longer the open chapter's ticks are to take.
    credit: Duration,
    /// `None` while the game is at the end.
    visit: Option<Visit>,
}

struct Chapter {
    tick: u64,
    scene: LayerId,
    saved: Vec<u8>,
    /// Encoded happenings.
    log: Vec<u8>,
    /// The first is the saved simulation's, and each other is of one happening.
    assets: Vec<Loaded>,
    asset_bytes: usize,
}

/// Where in its past the game is.
#[derive(Clone, Copy)]
struct Visit {
    tick: u64,
    chapter: usize,
    /// How much of that chapter's log, and how many of its assets, have been replayed.
    logged: usize,
    assets: usize,
    /// Whether it has been edited there.
    is_touched: bool,
}

impl History {
    pub(crate) const DEFAULT_BUDGET: usize = 128 << 20;

    pub(crate) fn begin(run: &Run, budget: usize) -> Result<Self, String> {
        let (open, credit) = Chapter::open(run);
        let (closed, last_tick) = (VecDeque::new(), open.tick);
        let history = Self { budget, closed, closed_bytes: 0, open, last_tick, credit, visit: None };
        history.check_room().map(|()| history)
    }

    pub(crate) fn kept(&self) -> Kept {
        let first = self.closed.front().unwrap_or(&self.open).tick;
        Kept { first, last: self.last_tick, bytes: self.closed_bytes + self.open.bytes(), budget: self.budget }
    }

    /// One that comes while the game is in its past goes at the end, where the others' edits are.
    pub(crate) fn note(&mut self, happening: &Happening) {
        self.visit.iter_mut().for_each(|visit| visit.is_touched = true);
        self.last_tick += u64::from(matches!(happening, Happening::Tick(_)));
        self.open.note(happening);
        while self.visit.is_none()
            && self.kept().bytes > self.budget
            && let Some(oldest) = self.closed.pop_front()
        {
            self.closed_bytes -= oldest.bytes();
        }
    }

    pub(crate) fn note_ticking(&mut self, took: Duration) {
        self.credit = self.credit.saturating_sub(took);
    }

    /// Call it before each tick. After an error it cannot go on.
    pub(crate) fn turn_page(&mut self, run: &Run) -> Result<(), String> {
        let is_due = self.credit.is_zero() && self.last_tick >= self.open.tick + FEWEST_TICKS;
        if is_due || self.open.log.len() > self.budget / 16 {
            let (next, credit) = Chapter::open(run);
            let mut ended = mem::replace(&mut self.open, next);
            ended.log.shrink_to_fit();
            (self.credit, self.closed_bytes) = (credit, self.closed_bytes + ended.bytes());
            self.closed.push_back(ended);
        }
        self.check_room()
    }

    /// The game as it was after a tick.
    pub(crate) fn seek(&mut self, tick: u64) -> Result<Run, String> {
        let Kept { first, last, .. } = self.kept();
        let chapter =
            self.chapters().take_while(|chapter| chapter.tick <= tick).count().checked_sub(1).filter(|_| tick <= last);
        let chapter = chapter.ok_or_else(|| format!("tick {tick} is not kept; the recording has {first} to {last}"))?;
        let from = self.closed.get(chapter).unwrap_or(&self.open);
        let mut run = Run { simulation: Simulation::restore(&from.saved, from.assets[0].clone())?, scene: from.scene };
        let mut visit = Visit { tick, chapter, logged: 0, assets: 1, is_touched: false };
        for (happening, logged, assets) in from.happenings(0, 1) {
            if matches!(happening, Happening::Tick(_)) && run.simulation.ticks() == tick {
                break;
            }
            // It failed the first time too.
            let _ = run.undergo(happening);
            run.simulation.take_requests();
            (visit.logged, visit.assets) = (logged, assets);
        }
        run.simulation.take_messages();
        self.visit = (tick < last).then_some(visit);
        Ok(run)
    }

    /// The tick to seek again before [`Self::branch`], because the game has been edited there.
    pub(crate) fn touched_tick(&self) -> Option<u64> {
        self.visit.filter(|visit| visit.is_touched).map(|visit| visit.tick)
    }

    /// Forgets all after the tick that was sought. Returns the edits in that, which the project still has.
    pub(crate) fn branch(&mut self) -> Vec<Happening> {
        let Some(Visit { tick, chapter, logged, assets, .. }) = self.visit.take() else { return Vec::new() };
        let mut chapters = self.chapters().skip(chapter);
        let rest = chapters.next().into_iter().flat_map(|first| first.happenings(logged, assets));
        let future = rest.chain(chapters.flat_map(|later| later.happenings(0, 1))).map(|(happening, ..)| happening);
        let mut is_elsewhere = false;
        let edits = Vec::from_iter(future.filter(|happening| {
            is_elsewhere |= matches!(happening, Happening::Scene(Ok(_)));
            match happening {
                Happening::Edit(edit) => !is_elsewhere || edit.entity().is_none(),
                Happening::Template(..) | Happening::Revision(_) | Happening::Assets(_, false) => true,
                _ => false,
            }
        }));
        if let Some(reopened) = self.closed.drain(chapter..).next() {
            self.open = reopened;
        }
        self.open.log.truncate(logged);
        self.open.assets.truncate(assets);
        (self.last_tick, self.closed_bytes) = (tick, self.closed.iter().map(Chapter::bytes).sum());
        edits
    }

    fn chapters(&self) -> impl Iterator<Item = &Chapter> {
        self.closed.iter().chain([&self.open])
    }

    fn check_room(&self) -> Result<(), String> {
        let needed = 2 * self.open.saved.len();
        if needed > self.budget {
            return Err(format!("recording this game takes a budget of at least {} MiB", needed.div_ceil(1 << 20)));
        }
        Ok(())
    }
}

impl Chapter {
    /// With how long its ticks are to take.
    fn open(Run { simulation, scene }: &Run) -> (Self, Duration) {
        let began = Instant::now();
        let mut saved = simulation.save();
        saved.shrink_to_fit();
        let assets = vec![simulation.loaded().clone()];
        let chapter = Self { tick: simulation.ticks(), scene: *scene, saved, log: Vec::new(), assets, asset_bytes: 0 };
        (chapter, began.elapsed() * TICKING_PER_SAVING)
    }

    fn bytes(&self) -> usize {
        size_of::<Self>() + self.saved.capacity() + self.log.capacity() + self.asset_bytes
    }

    fn note(&mut self, happening: &Happening) {
        if let Happening::Assets(loaded, _) = happening {
            self.asset_bytes += ASSET_ENTRY_BYTES * (1 + loaded.ids().count());
            self.assets.push(loaded.clone());
        }
        postcard::to_io(happening, &mut self.log).expect("a happening is plain data");
    }

    /// From a place in its log and its assets on. Each comes with the places after it.
    fn happenings(&self, logged: usize, mut assets: usize) -> impl Iterator<Item = (Happening, usize, usize)> {
        let mut rest = &self.log[logged..];
        iter::from_fn(move || {
            let mut happening;
            (happening, rest) = postcard::take_from_bytes(rest).ok()?;
            if let Happening::Assets(loaded, _) = &mut happening {
                (*loaded, assets) = (self.assets[assets].clone(), assets + 1);
            }
            Some((happening, self.log.len() - rest.len(), assets))
        })
    }
}

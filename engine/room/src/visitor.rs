//! A guest's end of a room.

use std::{
    collections::{BTreeMap, VecDeque},
    mem,
    time::Duration,
};

use weft_format::{AssetId, input::Input};
use weft_game::Game;
use weft_pack::Blob;
use weft_simulation::{Deed, PlayerNumber};

use crate::wire::{MAIN_CHANNEL, ToGuest, ToHost, VERSION, encode};

/// As many as a relay takes without holding up the main channel.
const MOST_ASKED: usize = 7;
const MALFORMED: &str = "the host has sent something that this version of Weft cannot read";

/// Gives the bytes of a blob that is on this machine.
type Shelf = dyn Fn(&Blob) -> Option<Vec<u8>> + Send;

pub struct Visitor {
    /// Empty until the host has sent a scene. While the link is lost, it stands still.
    pub game: Game,
    name: String,
    title: Option<String>,
    player: Option<PlayerNumber>,
    link: Link,
    /// The hash of each asset that it has.
    held: BTreeMap<AssetId, String>,
    shelf: Box<Shelf>,
    last_deed: u64,
    /// They are sent again on the next link.
    unanswered: BTreeMap<u64, Deed>,
    refusals: Vec<String>,
}

/// What lasts only as long as one link does.
#[derive(Default)]
struct Link {
    outgoing: VecDeque<(u32, Vec<u8>)>,
    wanted: VecDeque<(AssetId, Blob)>,
    /// By channel.
    asked: BTreeMap<u32, (AssetId, Blob)>,
    last_channel: u32,
    is_ready: bool,
    scene: Option<String>,
    has_news: bool,
    last_input: Input,
}

impl Visitor {
    /// `shelf` spares it a download of each blob that it has.
    pub fn new(name: String, shelf: impl Fn(&Blob) -> Option<Vec<u8>> + Send + 'static) -> Self {
        let (game, title, player, link, held, last_deed, unanswered, refusals) = Default::default();
        Self { game, name, title, player, link, held, shelf: Box::new(shelf), last_deed, unanswered, refusals }
    }

    pub fn title(&self) -> Option<&str> {
        self.title.as_deref()
    }

    pub fn player(&self) -> Option<PlayerNumber> {
        self.player
    }

    /// The file of the one that it shows. `None` while it is not in the room.
    pub fn scene(&self) -> Option<&str> {
        self.link.scene.as_deref().filter(|_| self.link.has_news)
    }

    /// How many deeds the host has yet to acknowledge.
    pub fn unanswered(&self) -> usize {
        self.unanswered.len()
    }

    /// Why deeds have come to nothing, since the last call.
    pub fn take_refusals(&mut self) -> Vec<String> {
        mem::take(&mut self.refusals)
    }

    pub fn connect(&mut self) {
        self.disconnect();
        self.game.simulation_mut().visit();
        self.say(&ToHost::Hello { version: VERSION, name: self.name.clone() });
    }

    pub fn disconnect(&mut self) {
        self.link = Link::default();
    }

    /// Runs the ticks that are due, and says how long it is until the next. With `None`, none is due for now.
    pub fn advance(&mut self, elapsed: Duration) -> Option<Duration> {
        self.scene()?;
        self.game.advance(elapsed);
        self.game.take_requests();
        let (inputs, deeds) = self.game.simulation_mut().take_doings();
        for input in inputs {
            let is_new = mem::replace(&mut self.link.last_input, input) != self.link.last_input;
            self.say(&ToHost::Input(is_new.then(|| self.link.last_input.clone().into())));
        }
        deeds.into_iter().for_each(|deed| self.act(deed));
        self.game.until_next_tick()
    }

    /// It takes effect once, through any number of lost links.
    pub fn act(&mut self, deed: Deed) {
        self.last_deed = self.last_deed.saturating_add(1);
        self.unanswered.insert(self.last_deed, deed.clone());
        if self.scene().is_some() {
            self.say(&ToHost::Deed(self.last_deed, deed));
        }
    }

    /// A channel, and what to send on it. Any but the main one is a stream of its own, with one answer.
    pub fn take_outgoing(&mut self) -> Option<(u32, Vec<u8>)> {
        self.link.outgoing.pop_front()
    }

    /// An error says why the link must end, and not be tried again at once.
    pub fn hear(&mut self, channel: u32, message: &[u8]) -> Result<(), String> {
        if let Some((id, blob)) = self.link.asked.remove(&channel) {
            // An empty answer is for a revision that has been replaced, and another catalogue follows.
            (self.take_asset(id, &blob, message) || message.is_empty()).then_some(()).ok_or(MALFORMED)?;
            self.fetch();
            return Ok(());
        }
        match postcard::from_bytes(message).map_err(|_| MALFORMED)? {
            ToGuest::Refused(why) => return Err(why),
            ToGuest::Catalogue { title, assets } => {
                self.link.wanted =
                    assets.into_iter().filter(|(id, blob)| self.held.get(id) != Some(&blob.hash)).collect();
                self.title = Some(title);
                self.fetch();
            }
            ToGuest::Seated { player, last_deed } => {
                (self.player, self.last_deed) = (Some(player), self.last_deed.max(last_deed));
            }
            ToGuest::Scene(file) => self.link.scene = Some(file),
            ToGuest::News(news, aside) => {
                self.game
                    .simulation_mut()
                    .hear(news.open().ok_or(MALFORMED)?, *aside)
                    .then_some(())
                    .ok_or(MALFORMED)?;
                if !mem::replace(&mut self.link.has_news, true) {
                    self.unanswered
                        .clone()
                        .into_iter()
                        .for_each(|(serial, deed)| self.say(&ToHost::Deed(serial, deed)));
                }
            }
            ToGuest::Destination(name, scene) => self.game.simulation_mut().show_destination(name, scene, None),
            ToGuest::Done(serial, outcome) => self.refusals.extend(self.unanswered.remove(&serial).and(outcome.err())),
        }
        Ok(())
    }

    fn fetch(&mut self) {
        while let Some((id, blob)) = self.link.wanted.pop_front_if(|_| self.link.asked.len() < MOST_ASKED) {
            let is_named = blob.hash.bytes().all(|byte| byte.is_ascii_hexdigit());
            if is_named && !(self.shelf)(&blob).is_some_and(|bytes| self.take_asset(id, &blob, &bytes)) {
                self.link.last_channel += 1;
                self.link.outgoing.push_back((self.link.last_channel, blob.file().into_bytes()));
                self.link.asked.insert(self.link.last_channel, (id, blob));
            }
        }
        if self.link.asked.is_empty() && !mem::replace(&mut self.link.is_ready, true) {
            self.say(&ToHost::Ready);
        }
    }

    /// Returns whether the bytes are that blob.
    fn take_asset(&mut self, id: AssetId, blob: &Blob, bytes: &[u8]) -> bool {
        let Some(cooked) = (Blob::of(bytes).hash == blob.hash).then(|| weft_pack::unpack(bytes)).flatten() else {
            return false;
        };
        let mut loaded = self.game.simulation().loaded().clone();
        loaded.insert(id, cooked);
        self.game.set_loaded(loaded);
        self.held.insert(id, blob.hash.clone());
        true
    }

    fn say(&mut self, message: &ToHost) {
        self.link.outgoing.push_back((MAIN_CHANNEL, encode(message)));
    }
}

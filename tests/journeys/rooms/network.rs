//! A host and its guests in this process, a tick at a time, over links that are slow and lose packets.

use std::{collections::VecDeque, time::Duration};

use weft_format::EntityId;
use weft_room::{Content, Host, Jobs, Keeping, MAIN_CHANNEL, Simulation, Visitor};

pub(super) const MAIN: &str = "Scenes/Main.usda";
const TICK: Duration = Duration::from_nanos(1_000_000_000 / 60);

pub(super) struct Network {
    pub(super) host: Host,
    pub(super) guests: Vec<Guest>,
    /// In ticks, one way.
    pub(super) delay: u64,
    pub(super) loss: f64,
    pub(super) remarks: Vec<String>,
    now: u64,
    links: u64,
    random: fastrand::Rng,
}

pub(super) struct Guest {
    pub(super) visitor: Visitor,
    pub(super) link: u64,
    pub(super) refusal: Option<String>,
    pub(super) bytes: usize,
    /// To the host and from it, each with the tick at which it arrives.
    pub(super) ways: [VecDeque<(u64, Vec<u8>)>; 2],
}

impl Network {
    pub(super) fn new(content: Content) -> Self {
        Self::of(Host::open(content, Keeping::default(), Jobs::default(), |room| room).unwrap())
    }

    pub(super) fn of(host: Host) -> Self {
        Self {
            host,
            guests: Vec::new(),
            delay: 0,
            loss: 0.0,
            remarks: Vec::new(),
            now: 0,
            links: 0,
            random: fastrand::Rng::with_seed(13),
        }
    }

    pub(super) fn join(&mut self, name: &str) -> usize {
        let visitor = Visitor::new(name.to_owned(), |_| None);
        self.guests.push(Guest { visitor, link: 0, refusal: None, bytes: 0, ways: Default::default() });
        self.reconnect(self.guests.len() - 1);
        self.guests.len() - 1
    }

    /// All that was on its way is lost.
    pub(super) fn reconnect(&mut self, index: usize) {
        self.links += 1;
        let guest = &mut self.guests[index];
        self.host.part(std::mem::replace(&mut guest.link, self.links));
        guest.ways = Default::default();
        self.host.greet(guest.link, [7; 32]);
        guest.visitor.connect();
        self.until(|network| {
            network.guests[index].visitor.scene().is_some() && network.shown(index).own_character().is_some()
        });
    }

    #[track_caller]
    pub(super) fn until(&mut self, holds: impl Fn(&Self) -> bool) {
        assert!((0..100_000).any(|_| holds(self.run(1))), "it never came about: {:?}", self.remarks);
    }

    pub(super) fn run(&mut self, ticks: u64) -> &mut Self {
        for _ in 0..ticks {
            self.now += 1;
            for index in 0..self.guests.len() {
                self.guests[index].visitor.advance(TICK);
                while let Some((channel, message)) = self.guests[index].visitor.take_outgoing() {
                    if channel == MAIN_CHANNEL {
                        self.send(index, 0, message);
                    } else {
                        let asset = self.host.room().content().asset(str::from_utf8(&message).unwrap());
                        self.guests[index].visitor.hear(channel, asset.unwrap()).unwrap();
                    }
                }
                while let Some((_, message)) = self.guests[index].ways[0].pop_front_if(|(due, _)| *due <= self.now) {
                    self.host.hear(self.guests[index].link, &message);
                }
            }
            self.host.advance(TICK).unwrap();
            for parcel in self.host.take_outgoing() {
                self.guests
                    .iter()
                    .position(|guest| guest.link == parcel.guest)
                    .into_iter()
                    .for_each(|index| self.send(index, 1, parcel.bytes.clone()));
            }
            for guest in &mut self.guests {
                while let Some((_, message)) = guest.ways[1].pop_front_if(|(due, _)| *due <= self.now) {
                    guest.bytes += message.len();
                    guest.refusal = guest.visitor.hear(MAIN_CHANNEL, &message).err().or(guest.refusal.take());
                }
            }
            let (messages, remarks) = self.host.take_messages();
            self.remarks.extend(messages.iter().map(ToString::to_string).chain(remarks));
        }
        self
    }

    pub(super) fn hold(&mut self, index: usize, key: &str, is_down: bool) -> &mut Self {
        self.guests[index].visitor.game.devices().set_down(key, is_down);
        self
    }

    pub(super) fn shown(&self, index: usize) -> &Simulation {
        self.guests[index].visitor.game.simulation()
    }

    pub(super) fn hosted(&self) -> &Simulation {
        self.host.room().scene(MAIN).unwrap()
    }

    pub(super) fn find(&self, path: &str) -> EntityId {
        self.hosted().world().tree().find(path).unwrap()
    }

    /// Every guest has the host's entities, each within two millimetres.
    #[track_caller]
    pub(super) fn assert_settled(&self) {
        let hosted = self.hosted().world();
        assert!(!self.remarks.iter().any(|remark| remark.contains(".lua:")), "{:?}", self.remarks);
        for (index, guest) in self.guests.iter().enumerate() {
            let shown = self.shown(index).world();
            assert_eq!(guest.refusal, None);
            assert!(shown.tree().walk(None).eq(hosted.tree().walk(None)), "guest {index} has another tree");
            for (entity, _) in hosted.tree().walk(None) {
                let [there, here] = [hosted, shown].map(|world| world.matrix(Some(entity)));
                assert!(
                    here.abs_diff_eq(there, 0.002),
                    "guest {index} has {} at {here}, and not {there}",
                    hosted.tree().path(entity)
                );
                assert_eq!(shown.is_enabled(entity), hosted.is_enabled(entity));
            }
        }
    }

    /// As on a QUIC stream, a lost packet is sent again after more than a round trip, and holds up all that is behind it.
    fn send(&mut self, index: usize, way: usize, message: Vec<u8>) {
        let losses = std::iter::repeat_with(|| self.random.f64()).take_while(|&draw| draw < self.loss).count() as u64;
        self.guests[index].ways[way].push_back((self.now + self.delay + losses * 3 * self.delay, message));
    }
}

pub(super) fn position(simulation: &Simulation, path: &str) -> [f64; 3] {
    simulation.world().matrix(Some(simulation.world().tree().find(path).unwrap())).translation.into()
}

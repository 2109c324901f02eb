//! A room with its guests.

use std::{
    collections::{BTreeMap, BTreeSet},
    mem,
    sync::Arc,
    time::Duration,
};

use weft_format::{ScriptMessage, Snapshot, schema::ComponentId};
use weft_game::Clock;
use weft_simulation::{Aside, Herald, PlayerNumber, TICKS_PER_NEWS};

use crate::{
    Content, Jobs, Keeping, Result, Room, RoomError,
    chronicle::{Chronicle, Record, replay},
    room::{Entry, Key},
    seat::Seat,
    wire::{Squeezer, ToGuest, ToHost, VERSION, encode},
};

const MOST_GUESTS: usize = 64;
const MAX_NAME_CHARACTERS: usize = 40;
/// A minute.
const TICKS_PER_CHECKPOINT: u64 = 3600;

/// Names one link. The host's user chooses it.
pub type GuestId = u64;

pub struct Parcel {
    pub guest: GuestId,
    pub bytes: Vec<u8>,
    /// Whether to close the link after it.
    pub is_last: bool,
}

pub struct Host {
    room: Room,
    guests: BTreeMap<GuestId, Guest>,
    /// By the index of each scene that a guest is in.
    heralds: BTreeMap<u16, Herald>,
    squeezer: Squeezer,
    jobs: Jobs,
    clock: Clock,
    store: Option<Chronicle>,
    recording: Option<Chronicle>,
    /// What has been applied since the last tick.
    unwritten: Vec<Entry>,
    outgoing: Vec<Parcel>,
    remarks: Vec<String>,
}

struct Guest {
    person: Key,
    /// `None` before their hello.
    name: Option<Arc<str>>,
    player: Option<PlayerNumber>,
    /// The index of the scene that they have.
    shown: Option<u16>,
    /// Those of portals that they have been sent, as this revision has them.
    destinations: BTreeSet<Arc<str>>,
    seat: Seat,
}

impl Host {
    /// `prepare` can add systems. A store that holds a room goes on with it, and then takes `content` as a revision.
    pub fn open(
        content: Content,
        Keeping { store, recording }: Keeping,
        jobs: Jobs,
        prepare: impl FnOnce(Room) -> Room,
    ) -> Result<Self> {
        if let Some(taken) = recording.as_deref().filter(|folder| Chronicle::exists(folder)) {
            return Err(RoomError::Refused(format!(
                "{} holds a room already; record to a new folder",
                taken.display()
            )));
        }
        let [store, recording] =
            [store, recording].map(|folder| folder.map(|it| Chronicle::lock(&it).map(|lock| (it, lock))).transpose());
        let (store, recording, mut remarks) = (store?, recording?, Vec::new());
        let mut room = match &store {
            Some((folder, _)) if Chronicle::exists(folder) => replay(folder, prepare)?.room,
            _ => prepare(Room::new(content.clone())?),
        };
        if content.pack()?.manifest.id != room.pack.manifest.id {
            return Err(RoomError::Refused(format!(
                "that folder holds a room of another game, {}",
                room.pack.manifest.title
            )));
        }
        let gone = room.players().map(|(player, ..)| Entry::Leave(player));
        let cut =
            room.kept.jobs.keys().map(|&job| Entry::JobEnded(job, Err("the host stopped while it ran".to_owned())));
        Vec::from_iter(gone.chain(cut)).into_iter().for_each(|entry| _ = room.apply(entry));
        if content.manifest() != room.content.manifest() {
            remarks.extend(room.revise(content).err().map(|why| refusal_of_revision(&why)));
        }
        let [store, recording] =
            [store, recording].map(|it| it.map(|(folder, lock)| Chronicle::begin(&folder, lock, &room)).transpose());
        let (guests, heralds, squeezer, clock, unwritten, outgoing) = Default::default();
        Ok(Self {
            room,
            guests,
            heralds,
            squeezer,
            jobs,
            clock,
            store: store?,
            recording: recording?,
            unwritten,
            outgoing,
            remarks,
        })
    }

    pub fn room(&self) -> &Room {
        &self.room
    }

    /// `person` is a key that the link has proved to be theirs. With their name it says which player they are.
    pub fn greet(&mut self, guest: GuestId, person: [u8; 32]) {
        let (name, player, shown, destinations, seat) = Default::default();
        self.guests.insert(guest, Guest { person, name, player, shown, destinations, seat });
    }

    /// A guest who breaks a rule is told so, and let go.
    pub fn hear(&mut self, guest: GuestId, message: &[u8]) {
        if self.guests.contains_key(&guest)
            && let Err(why) = self.obey(guest, message)
        {
            self.dismiss(guest, why);
        }
    }

    /// The link has ended.
    pub fn part(&mut self, guest: GuestId) {
        if let Some(Guest { player: Some(player), name: Some(name), .. }) = self.guests.remove(&guest) {
            let _ = self.enter(Entry::Leave(player));
            self.remarks.push(format!("{name} has left."));
        }
    }

    /// Runs the ticks that are due, and says how long it is until the next. After an error the room could not be
    /// stored, and must not go on.
    pub fn advance(&mut self, elapsed: Duration) -> Result<Duration> {
        self.guests.values_mut().for_each(|guest| guest.seat.wait(elapsed));
        self.clock.add(elapsed);
        while self.clock.take_tick() {
            self.tick()?;
        }
        Ok(self.clock.until_next_tick())
    }

    /// A revision that does not fit is refused with a remark, and the old one runs on. An error is as for [`Self::advance`].
    pub fn revise(&mut self, content: Content) -> Result<bool> {
        self.write(false)?;
        if let Err(why) = self.room.revise(content) {
            self.remarks.push(refusal_of_revision(&why));
            return Ok(false);
        }
        self.store.iter_mut().chain(&mut self.recording).try_for_each(|it| it.append_revision(&self.room.content))?;
        self.remarks.push(format!("The room runs revision {:.12}.", self.room.pack.manifest.revision.to_string()));
        self.guests.values_mut().for_each(|guest| guest.destinations.clear());
        let greeted = Vec::from_iter(self.guests.iter().filter(|(_, guest)| guest.name.is_some()).map(|(&id, _)| id));
        greeted.into_iter().for_each(|guest| self.send(guest, &self.catalogue()));
        Ok(true)
    }

    pub fn take_outgoing(&mut self) -> Vec<Parcel> {
        mem::take(&mut self.outgoing)
    }

    /// What scripts have said, and what the host has to tell its operator.
    pub fn take_messages(&mut self) -> (Vec<ScriptMessage>, Vec<String>) {
        (self.room.take_messages(), mem::take(&mut self.remarks))
    }

    /// Gives the state hash that a replay must come to.
    pub fn close(mut self) -> Result<String> {
        self.write(true)?;
        let hash = self.room.state_hash().to_string();
        self.recording.iter_mut().try_for_each(|recording| recording.append(&Record::Hash(hash.clone()), true))?;
        self.store.iter_mut().try_for_each(|store| store.compact(&self.room)).map(|()| hash)
    }

    fn obey(&mut self, id: GuestId, message: &[u8]) -> Result<(), String> {
        let (count, Some(guest)) = (self.guests.len(), self.guests.get_mut(&id)) else { return Ok(()) };
        let message = postcard::take_from_bytes(message).ok().filter(|(_, rest)| rest.is_empty());
        match (message.map(|(message, _)| message), guest.name.clone(), guest.player) {
            (Some(ToHost::Hello { version, .. }), None, _) if version != VERSION => {
                return Err(format!(
                    "this room speaks version {VERSION} and your game version {version}; update the older one"
                ));
            }
            (Some(ToHost::Hello { .. }), None, _) if count > MOST_GUESTS => {
                return Err(format!("the room is full at {MOST_GUESTS}"));
            }
            (Some(ToHost::Hello { name, .. }), None, _) => {
                let name = String::from_iter(
                    name.trim().chars().filter(|letter| !letter.is_control()).take(MAX_NAME_CHARACTERS),
                );
                guest.name = Some(if name.is_empty() { "Player".into() } else { name.into() });
                self.send(id, &self.catalogue());
            }
            (Some(ToHost::Ready), Some(name), None) => {
                let key = *blake3::keyed_hash(&guest.person, name.as_bytes()).as_bytes();
                self.seat(id, key, name)?;
            }
            (Some(ToHost::Input(input)), _, Some(_)) => guest.seat.hear_input(input)?,
            (Some(ToHost::Deed(serial, deed)), _, Some(_)) => guest.seat.hear_deed(serial, deed)?,
            _ => return Err("you sent something that is no input and no action".to_owned()),
        }
        Ok(())
    }

    fn seat(&mut self, id: GuestId, key: Key, name: Arc<str>) -> Result<(), String> {
        let known = self.room.number_of(&key);
        if let Some((&earlier, _)) = self.guests.iter().find(|(_, guest)| known.is_some() && guest.player == known) {
            self.dismiss(
                earlier,
                format!("{name} has joined again from elsewhere; use another name for a second player"),
            );
        }
        self.enter(Entry::Join(key, name.clone()))?;
        let player = self.room.number_of(&key).ok_or("you could not be seated")?;
        self.guests.entry(id).and_modify(|guest| guest.player = Some(player));
        self.send(id, &ToGuest::Seated { player, last_deed: self.room.kept.members[&player].last_deed });
        self.remarks.push(format!("{name} has joined."));
        Ok(())
    }

    fn dismiss(&mut self, guest: GuestId, why: String) {
        self.remarks.push(format!("A guest was told: {why}."));
        self.outgoing.push(Parcel { guest, bytes: encode(&ToGuest::Refused(why)), is_last: true });
        self.part(guest);
    }

    fn tick(&mut self) -> Result<()> {
        let (mut entries, mut answers) = (Vec::new(), Vec::new());
        for (&id, guest) in &mut self.guests {
            let Some((player, member)) = guest.player.map(|player| (player, &self.room.kept.members[&player])) else {
                continue;
            };
            let (deeds, input) = guest.seat.take(&member.input);
            entries.extend((input != member.input).then(|| (id, Entry::Input(player, input.into()))));
            entries.extend(deeds.into_iter().map(|(serial, deed)| (id, Entry::Deed(player, serial, deed))));
        }
        for (guest, entry) in entries {
            match entry {
                Entry::Deed(player, serial, _) if serial <= self.room.kept.members[&player].last_deed => {
                    answers.push((guest, serial, Ok(())));
                }
                Entry::Deed(_, serial, _) => answers.push((guest, serial, self.enter(entry))),
                _ => _ = self.enter(entry),
            }
        }
        let mut must_last = !answers.is_empty();
        while let Some((job, result)) = self.jobs.take_ended() {
            must_last |= self.enter(Entry::JobEnded(job, result)).is_ok();
        }
        if self.unwritten.is_empty() && answers.is_empty() && self.room.players().next().is_none() {
            return Ok(());
        }
        self.unwritten.push(Entry::Tick);
        self.write(must_last)?;
        let _ = self.room.apply(Entry::Tick);

        answers.into_iter().for_each(|(guest, serial, outcome)| self.send(guest, &ToGuest::Done(serial, outcome)));
        if !self.room.new_jobs.is_empty() {
            self.write(true)?;
            self.room.new_jobs.drain(..).for_each(|job| self.jobs.start(job));
        }
        if self.room.ticks().is_multiple_of(TICKS_PER_NEWS) {
            self.publish();
        }
        let is_due = self.room.ticks().is_multiple_of(TICKS_PER_CHECKPOINT);
        self.store.iter_mut().filter(|_| is_due).try_for_each(|store| store.compact(&self.room))
    }

    fn publish(&mut self) {
        let (kept, mut heralds) = (&mut self.room.kept, mem::take(&mut self.heralds));
        for (file, stage) in &mut self.room.stages {
            let is_here = |player: &PlayerNumber| kept.members[player].scene == *file;
            let here = Vec::from_iter(
                self.guests.iter_mut().filter_map(|(&id, guest)| Some((id, guest.player.filter(is_here)?, guest))),
            );
            let (index, earlier) = (stage.index, heralds.remove(&stage.index));
            if here.is_empty() {
                continue;
            }
            stage.with(&mut kept.commons, |simulation| {
                let is_new = earlier.is_none();
                let herald = self.heralds.entry(index).or_insert(earlier.unwrap_or_else(|| Herald::new(simulation)));
                let news = self.squeezer.squeeze(&herald.news(simulation));
                for (id, player, guest) in here {
                    let mut send =
                        |message| self.outgoing.push(Parcel { guest: id, bytes: encode(&message), is_last: false });
                    let (news, mut aside): (_, Aside) = if guest.shown.replace(index) == Some(index) && !is_new {
                        (news.clone(), herald.aside(simulation, player))
                    } else {
                        send(ToGuest::Scene(file.clone()));
                        let (opening, aside) = herald.opening(simulation, player);
                        (self.squeezer.squeeze(&opening), aside)
                    };
                    aside.inputs_taken = guest.seat.inputs_taken;
                    send(ToGuest::News(news, aside.into()));
                    for name in simulation.destinations().filter(|name| guest.destinations.insert(name.clone())) {
                        if let Ok(scene) = self.room.pack.scene(name.trim()) {
                            send(ToGuest::Destination(name, without_logic(scene)));
                        }
                    }
                }
            });
        }
    }

    fn enter(&mut self, entry: Entry) -> Result<(), String> {
        self.unwritten.push(entry.clone());
        self.room.apply(entry)
    }

    fn write(&mut self, syncs: bool) -> Result<()> {
        let record = Record::Entries(mem::take(&mut self.unwritten));
        self.recording.iter_mut().try_for_each(|recording| recording.append(&record, false))?;
        self.store.iter_mut().try_for_each(|store| store.append(&record, syncs))
    }

    fn catalogue(&self) -> ToGuest {
        let manifest = &self.room.pack.manifest;
        ToGuest::Catalogue {
            title: manifest.title.clone(),
            assets: manifest.assets.iter().map(|(&id, it)| (id, it.blob.clone())).collect(),
        }
    }

    fn send(&mut self, guest: GuestId, message: &ToGuest) {
        self.outgoing.push(Parcel { guest, bytes: encode(message), is_last: false });
    }
}

/// Guests are sent no scripts.
fn without_logic(mut scene: Snapshot) -> Snapshot {
    scene.gameplay.scripts.clear();
    for entity in &mut scene.entities {
        [ComponentId::Script, ComponentId::Step].into_iter().for_each(|it| entity.components.set_present(it, false));
        entity.components = entity.components.in_effect();
    }
    scene
}

fn refusal_of_revision(why: &RoomError) -> String {
    format!("The new revision is refused, and the old one runs on: {why}.")
}

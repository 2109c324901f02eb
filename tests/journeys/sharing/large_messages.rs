//! Messages at and past their limits, to processes whose memory and processor time are capped.

use tokio::runtime::Runtime;
use weft_format::live::{Following, ToEditor};
use weft_link::{FrameWriter, Identity, Lobby, Network, Profile, RoomGuest, Roster, Ticket};
use weft_net::Message;

use super::rogue::Rogue;
use crate::harness::{ops::add, *};

const MIB: usize = 1 << 20;

/// How a message of this many bytes starts.
fn claim(bytes: usize) -> [u8; 4] {
    u32::try_from(bytes).unwrap().to_le_bytes()
}

/// A batch with as many empty changes as fit.
fn hollow_batch(bytes: usize) -> Vec<u8> {
    let start = (postcard::to_stdvec(&Message::Changes(Vec::new())).unwrap()[0], bytes - 8);
    let mut frame = postcard::to_extend(&start, claim(bytes).to_vec()).unwrap();
    frame.resize(4 + bytes, 0);
    frame
}

#[test]
fn an_editor_refuses_a_copy_or_a_player_that_sends_too_much_and_works_on() {
    let Some(project) = Project::capped() else { return };
    let (serving, rogue) = (project.serve(), Rogue::new());
    let ticket: Ticket = project.invite("editor").parse().unwrap();
    let cases = [(claim(130 * MIB + 1).to_vec(), "at most 130 MiB"), (hollow_batch(130 * MIB), "cannot be read")];
    for (bytes, reason) in cases {
        let mut line = rogue.call(&ticket, true).unwrap();
        line.write(&bytes);
        assert!(line.closed().contains(reason), "{}", line.closed());
    }

    let mut line = rogue.call_as_player(&ticket);
    line.write(&FrameWriter::encode(&ToEditor::Follow(Following::default())).unwrap());
    line.write(&claim(260 * MIB + 1));
    serving.process.wait_for_log("at most 260 MiB");
    project.apply(&[add("/World/After")]);
    serving.stop();
}

#[test]
fn an_editor_gets_through_a_roster_full_of_strangers_and_forgeries() {
    let Some(project) = Project::capped() else { return };
    let (serving, rogue) = (project.serve(), Rogue::new());
    let mut line = rogue.call(&project.invite("viewer").parse().unwrap(), true).unwrap();
    // These are signed for another project, and so are false in this one.
    let profile_of = |person: &Identity| {
        let mut roster = Roster::found(person, [0; 16]);
        roster.set_profile(person, Profile { name: "Junk".into(), color: [0; 3] }, 1);
        roster.statements().last().unwrap().clone()
    };
    let junk = [profile_of(&rogue.identity), profile_of(&Identity::generate())];
    line.say(&Message::Roster(junk.into_iter().cycle().take(1_200_000).collect()));
    line.say(&Message::Stored(Default::default()));
    line.say(&Message::Ping(7));
    while !matches!(postcard::from_bytes(&line.frame()), Ok(Message::Pong(7))) {}
    assert!(!project.json(&["members"]).to_string().contains("Junk"));
    serving.stop();
}

#[test]
fn a_player_refuses_a_scene_that_is_too_large_and_says_so() {
    let Some(person) = Person::capped() else { return };
    let rogue = Rogue::new();
    let (mut player, mut line) = rogue.receive_player(|ticket| {
        Process::start(person.command(executable("weft-player")).args([&ticket.to_string(), "--headless"]))
    });
    line.write(&claim(1024 * MIB + 1));
    assert_eq!(player.wait().code(), Some(1));
    player.wait_for_log("at most 1 GiB");
}

#[test]
fn a_host_cuts_off_a_guest_that_sends_too_much_and_a_guest_leaves_such_a_host() {
    let Some(project) = Project::capped() else { return };
    let (game, runtime) = (project.export("out"), Runtime::new().unwrap());
    let start = |arguments: &[&str]| Process::start(project.person.command(&game).arg("--headless").args(arguments));
    let mut host = start(&["--host"]);
    let ticket = host.first_line();
    let rogue = runtime.block_on(RoomGuest::bind(ticket.parse().unwrap(), Identity::generate(), Network::Loopback));
    let mut streams = runtime.block_on(rogue.as_ref().unwrap().dial()).unwrap();
    let _ = runtime.block_on(streams.writer.forward(&vec![0; (80 << 10) + 1]));
    host.wait_for_log("at most 80 KiB");
    let _honest = start(&["--join", &ticket]);
    host.wait_for_log("has joined");

    let lobby = runtime.block_on(Lobby::open(&Identity::generate(), b"", Network::Loopback, 0)).unwrap();
    let mut guest = start(&["--join", &lobby.ticket().to_string()]);
    let (_, mut streams) = runtime.block_on(async { lobby.next().await.unwrap().await }).unwrap();
    runtime.spawn(async move { streams.writer.forward(&vec![0; 512 * MIB + 1]).await });
    assert_eq!(guest.wait().code(), Some(1));
    guest.wait_for_log("at most 512 MiB");
}

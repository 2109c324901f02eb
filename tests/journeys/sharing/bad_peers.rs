//! Peers that break the rules. Each is refused and logged, nothing of theirs is kept, and other links carry on.

use std::fs;

use weft_doc::Value;
use weft_link::{Denial, FrameWriter, Identity, Role, Ticket};
use weft_net::Message;
use weft_store::{Blobs, Outline};

use super::rogue::{Line, Rogue};
use crate::harness::{ops::add, *};

struct Team {
    owner: Project,
    serving: Server,
    honest: Project,
    _serving_honest: Server,
}

impl Team {
    fn new() -> Self {
        let owner = Project::empty();
        let (serving, honest) = (owner.serve(), owner.teammate());
        Self { _serving_honest: honest.serve(), owner, serving, honest }
    }

    fn ticket(&self, role: &str) -> Ticket {
        self.owner.invite(role).parse().unwrap()
    }

    /// Makes an edit, and checks that once it has reached the teammate it is all that either has gained.
    #[track_caller]
    fn carries_on(&self, name: &str, misdeed: impl FnOnce()) {
        let changes = |project: &Project| project.status()["changes"].as_u64().unwrap();
        let before = changes(&self.owner);
        misdeed();
        self.owner.apply(&[add(&format!("/World/{name}"))]);
        self.honest.wait_for_entity(&format!("/World/{name}"));
        assert_eq!([&self.owner, &self.honest].map(changes), [before + 1; 2]);
    }

    #[track_caller]
    fn refuses(&self, line: &Line, reason: &str) {
        let said = line.closed();
        assert!(said.contains(reason), "{said}");
        self.serving.process.wait_for_log(reason);
    }
}

#[test]
fn a_stranger_a_viewer_and_a_removed_member_get_no_change_in() {
    let (team, stranger, viewer, removed) = (Team::new(), Rogue::new(), Rogue::new(), Rogue::new());
    let (for_viewer, for_editor) = (team.ticket("viewer"), team.ticket("editor"));
    let edit = |rogue: &Rogue| {
        rogue.record(for_editor.project(), &rogue.identity, Rogue::draft(&rogue.identity, "a/0/x", Value::Null))
    };
    team.carries_on("Stranger", || {
        assert_eq!(stranger.call(&for_editor, false).err(), Some(Denial::NotInvited));
        team.serving.process.wait_for_log("turned a caller away");
    });
    for (name, record, reason) in
        [("Own", edit(&viewer), "a viewer cannot"), ("Others", edit(&stranger), "only members")]
    {
        team.carries_on(name, || {
            let mut line = viewer.call(&for_viewer, true).unwrap();
            line.deliver(record);
            team.refuses(&line, reason);
        });
    }
    team.carries_on("Removed", || {
        let mut line = removed.call(&for_editor, true).unwrap();
        team.owner.json(&["members", "remove", &removed.identity.id().to_string()]);
        line.deliver(edit(&removed));
        team.refuses(&line, "no longer a member");
        assert_eq!(removed.call(&for_editor, true).err(), Some(Denial::Removed));
    });
}

#[test]
fn a_forged_altered_malformed_or_oversized_change_is_refused() {
    let (team, rogue, victim) = (Team::new(), Rogue::new(), Rogue::new());
    let ticket = team.ticket("editor");
    victim.call(&ticket, true).unwrap();
    let draft = |author: &Identity| Rogue::draft(author, "a/0/x", "true".into());
    let frame = |record: Vec<u8>| FrameWriter::encode(&Message::Changes(vec![record.into()])).unwrap();

    let forged = rogue.record(ticket.project(), &victim.identity, draft(&victim.identity));
    let mut altered = rogue.record(ticket.project(), &rogue.identity, draft(&rogue.identity));
    *altered.last_mut().unwrap() ^= 1;
    let stolen = rogue.record(ticket.project(), &rogue.identity, draft(&victim.identity));
    let cases = [
        ("Forged", frame(forged), "its author's signature"),
        ("Altered", frame(altered), "the change"),
        ("Malformed", frame(stolen), "other than its signer"),
        ("Noise", vec![2, 0, 0, 0, 255, 255], "cannot be read"),
        ("Oversized", u32::MAX.to_le_bytes().to_vec(), "too large"),
    ];
    for (name, bytes, reason) in cases {
        team.carries_on(name, || {
            let mut line = rogue.call(&ticket, true).unwrap();
            line.write(&bytes);
            team.refuses(&line, reason);
        });
    }
}

#[test]
fn a_peer_that_floods_or_stalls_is_cut_off() {
    let (team, flooder, staller) = (Team::new(), Rogue::new(), Rogue::new());
    let ticket = team.ticket("viewer");
    let mut stalled = staller.call(&ticket, true).unwrap();
    team.carries_on("Stall", || assert!(stalled.write(&[100, 0, 0, 0, 1])));
    team.carries_on("Flood", || {
        let (mut line, pings) =
            (flooder.call(&ticket, true).unwrap(), FrameWriter::encode(&Message::Ping(1)).unwrap().repeat(1000));
        while line.write(&pings) {}
        team.refuses(&line, "faster than");
    });
    team.refuses(&stalled, "stopped in the middle");
}

#[test]
fn a_large_file_keeps_its_true_pieces_through_wrong_bytes_and_a_kill_and_ends_from_another_peer() {
    const PIECE: usize = Outline::PIECE_BYTES;
    let (mut team, first, second) = (Team::new(), Rogue::new(), Rogue::new());
    let (ticket, contents) = (team.ticket("editor"), Vec::from_iter((0..8 * PIECE).map(|index| (index % 251) as u8)));
    let source = Blobs::new(team.owner.person.path("source"));
    let hash = source.insert(&contents).unwrap();
    let outline = source.outline(&hash).unwrap();
    let received = |project: &Project| project.status()["transfers"][0]["received"].as_u64().unwrap_or(0) as usize;

    let mut line = first.call(&ticket, true).unwrap();
    line.deliver(first.record_naming(ticket.project(), &contents));
    let (mut file, offset) = line.offer(outline.clone());
    assert_eq!(offset, 0);
    file.write(&contents[..3 * PIECE]);
    team.carries_on("Meanwhile", || eventually("progress shows", || same(received(&team.owner) > 0, true)));
    file.write(&vec![0; PIECE]);
    team.serving.process.wait_for_log("do not match its hash");
    eventually("three pieces are here", || same(received(&team.owner), 3 * PIECE));
    assert_eq!(team.honest.status()["missingFiles"], 1);

    team.serving.process.kill();
    let _serving = team.owner.serve();
    let line = second.call(&ticket, true).unwrap();
    let (mut file, offset) = line.offer(outline);
    assert_eq!(offset, 3 * PIECE);
    file.write(&contents[offset..]);
    wait_until_level(&team.owner, &team.honest);
    assert!(fs::read(team.honest.root.join(format!(".weft/originals/{hash}"))).unwrap() == contents);
}

#[test]
fn a_peer_of_a_later_version_is_named_as_such() {
    let (rogue, person) = (Rogue::new(), Person::new());
    let ticket = rogue.invite_from_the_future(Role::Editor).to_string();
    assert_error(&person.run(&["join", &ticket, "game"]), "version_too_old", &["version too old", "update"]);
    let played = person.command(executable("weft-player")).args([&ticket, "--headless"]).output().unwrap();
    assert!(
        !played.status.success() && String::from_utf8_lossy(&played.stderr).contains("version too old"),
        "{played:?}"
    );
}

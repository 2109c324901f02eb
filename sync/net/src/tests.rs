use std::{sync::Arc, time::Duration};

use parking_lot::Mutex;
use serde_bytes::ByteBuf;
use weft_doc::{ActorId, Attachment, Author, Branch, Change, Key, Origin, Value, WorkspaceId, Write};
use weft_link::{Denial, Identity, Link, LinkError, Network, Protocol, Role, Roster, Socket, Ticket};
use weft_store::{Blobs, Store};

use crate::{record::Record, *};

const MAIN: Branch = Branch::content(WorkspaceId::MAIN);
const PATIENCE: Duration = Duration::from_secs(60);

struct Copy {
    identity: Identity,
    replica: SharedReplica,
    node: Node,
    _folder: tempfile::TempDir,
}

impl Copy {
    async fn found() -> Self {
        let identity = Identity::generate();
        let roster = Roster::found(&identity, [0; 16]);
        Self::start(identity, roster, None).await
    }

    async fn join(ticket: Ticket) -> Self {
        Self::start(Identity::generate(), Roster::new(ticket.project()), Some(ticket)).await
    }

    async fn start(identity: Identity, roster: Roster, ticket: Option<Ticket>) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let mut replica =
            Replica::open(roster.project(), Store::in_memory(), Blobs::new(folder.path().into())).unwrap();
        replica.update_roster(|held| *held = roster).unwrap();
        let replica = Arc::new(Mutex::new(replica));
        let options = NodeOptions { ticket, ..NodeOptions::new(identity.clone(), vec![], Network::Loopback) };
        let node = Node::start(replica.clone(), options, ()).await.unwrap();
        Self { identity, replica, node, _folder: folder }
    }

    fn invite(&self, role: Role) -> Ticket {
        let invite = |roster: &mut Roster| roster.invite(&self.identity, self.node.address(), role.into(), 0);
        self.replica.lock().update_roster(invite).unwrap().unwrap()
    }

    fn draft(&self, author: &Identity, key: &str, value: Value) -> (Origin, Change) {
        let origin = Origin { author: Author(author.id().0), branch: MAIN };
        let replica = self.replica.lock();
        let actor = ActorId::new(&origin, 1, replica.history().entries().len() as u64);
        let mut draft = replica.history().draft(actor, &replica.history().heads(MAIN));
        draft.writes.push(Write { key: Key::from(key), value, replaces: Default::default() });
        (origin, draft.seal().unwrap())
    }

    fn write(&self, key: &str, value: Value) -> Result<(), ReplicaError> {
        let (_, change) = self.draft(&self.identity, key, value);
        self.replica.lock().commit(&self.identity, vec![(MAIN, change)])
    }

    fn changes(&self) -> usize {
        self.replica.lock().history().entries().len()
    }

    /// Dials as a peer that does not keep to the protocol.
    async fn call(&self, caller: &Identity, ticket: Option<&Ticket>) -> Result<(Link, weft_link::Endpoint), LinkError> {
        let socket = Socket::bind(Network::Loopback, Identity::generate().device_key(b""), 0, &[]).await?;
        let mut roster = Roster::new(self.replica.lock().roster().project());
        let greeting = roster.greeting(caller, socket.endpoint().id(), ticket);
        let admit = |greeting, device| roster.admit(caller, greeting, device, 0);
        let link = Link::dial(&socket, self.node.address(), Protocol::Sync, &greeting, admit).await?;
        Ok((link, socket.endpoint().clone()))
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_joiner_gets_history_and_files_and_its_own_edits_come_back() {
    let ada = Copy::found().await;
    let bytes = vec![7; 3 << 20];
    let hash = ada.replica.lock().blobs().insert(&bytes).unwrap();
    let files = Attachment::encode(&[Attachment { path: "a.glb".into(), hash, size: bytes.len() as u64 }]);
    ada.write("asset//files", files).unwrap();

    let bo = Copy::join(ada.invite(Role::Editor)).await;
    assert_eq!(bo.node.sync(PATIENCE).await.len(), 1);
    assert_eq!(bo.replica.lock().blobs().read(&hash).unwrap(), bytes);

    bo.write("a/0/x", "from Bo".into()).unwrap();
    bo.node.sync(PATIENCE).await;
    assert_eq!(ada.changes(), 2);
}

#[tokio::test(flavor = "multi_thread")]
async fn strangers_and_players_get_no_history() {
    let ada = Copy::found().await;
    let stranger = ada.call(&Identity::generate(), None).await;
    assert!(matches!(stranger, Err(LinkError::Denied(Denial::NotInvited))));
    let player = ada.call(&Identity::generate(), Some(&ada.invite(Role::Player))).await;
    assert!(matches!(player, Err(LinkError::Denied(Denial::PlayersOnlyPlay))));
}

#[tokio::test(flavor = "multi_thread")]
async fn a_viewer_cannot_edit() {
    let ada = Copy::found().await;
    let viewer = Copy::join(ada.invite(Role::Viewer)).await;
    viewer.node.sync(PATIENCE).await;
    assert!(matches!(viewer.write("a/0/x", Value::Null), Err(ReplicaError::NotAllowed(Some(Role::Viewer)))));
}

#[tokio::test(flavor = "multi_thread")]
async fn a_remark_is_heard_only_if_it_is_short_and_its_speakers_role_allows_it() {
    let (ada, person) = (Copy::found().await, Identity::generate());
    let (draft, presence) = (Remark::Draft(vec![1].into()), Remark::Presence(vec![2].into()));
    let too_long = Remark::Presence(vec![0; Remark::MAX_BYTES + 1].into());
    let mut chatter = ada.replica.lock().listen();
    let (mut link, endpoint) = ada.call(&person, Some(&ada.invite(Role::Viewer))).await.unwrap();
    assert_eq!(chatter.recv().await.unwrap(), Heard::Arrived);

    for remark in [draft.clone(), too_long, presence.clone()] {
        link.writer.send(&Message::Remark(remark)).await.unwrap();
    }
    let viewer = Speaker { person: person.id(), device: Some(endpoint.id()) };
    assert_eq!(chatter.recv().await.unwrap(), Heard::Remark(viewer, presence.into()));

    // The first remark to come back is Ada's, so the viewer's own was not passed on.
    assert!(ada.replica.lock().say(Speaker { person: ada.identity.id(), device: None }, draft.clone()));
    let answer = loop {
        if let Message::Remark(remark) = link.reader.receive(Message::MAX_BYTES).await.unwrap() {
            break remark;
        }
    };
    assert_eq!(answer, draft);
    link.connection.close(0_u32.into(), b"");
    while chatter.recv().await.unwrap() != Heard::Left(endpoint.id()) {}
    assert_eq!(ada.changes(), 0);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_bad_change_closes_its_link_with_the_reason_and_leaves_nothing() {
    let ada = Copy::found().await;
    let honest = Copy::join(ada.invite(Role::Editor)).await;
    honest.node.sync(PATIENCE).await;
    let project = ada.replica.lock().roster().project();
    let (editor, stranger) = (Identity::generate(), Identity::generate());
    let ticket = ada.invite(Role::Editor);

    let record = |author: &Identity, signer: &Identity| {
        let (origin, change) = ada.draft(author, "a/0/x", "bad".into());
        Record::sign(project, signer, origin, change).encode()
    };
    let mut altered = record(&editor, &editor);
    *altered.last_mut().unwrap() ^= 1;
    let (origin, change) = ada.draft(&editor, "a/0/x", Value::Null);
    let mut draft = ada.replica.lock().history().draft(ActorId::new(&origin, 2, 2), &[change.hash()]);
    draft.writes = change.writes.clone();
    let dangling = Record::sign(project, &editor, origin, draft.seal().unwrap()).encode();

    let cases = [
        (record(&stranger, &stranger), "only members"),
        (record(&ada.identity, &editor), "signature"),
        (altered, "the change"),
        (dangling, "has not arrived"),
        (b"noise".repeat(40), "damaged"),
        (b"short".to_vec(), "cannot be read"),
    ];
    for (bad, reason) in cases {
        let (mut link, _endpoint) = ada.call(&editor, Some(&ticket)).await.unwrap();
        let (origin, change) = ada.draft(&editor, "b/0/x", "good".into());
        let good = Record::sign(project, &editor, origin, change).encode();
        link.writer.send(&Message::Changes(vec![ByteBuf::from(good), ByteBuf::from(bad)])).await.unwrap();
        let closed = link.connection.closed().await.to_string();
        assert!(closed.contains(reason), "{closed}");
        assert_eq!(ada.changes(), 0);
    }

    ada.write("a/0/x", "fine".into()).unwrap();
    honest.node.sync(PATIENCE).await;
    assert_eq!(honest.changes(), 1);
}

/// An owner and two editors, each with a replica that is on no network.
fn team() -> [(Identity, Replica); 3] {
    let people = [(); 3].map(|()| Identity::generate());
    let (mut roster, device) = (Roster::found(&people[0], [0; 16]), people[0].device_key(b"").public());
    let ticket = roster.invite(&people[0], device.into(), Role::Editor.into(), 0).unwrap();
    for person in &people {
        roster.admit(&people[0], roster.greeting(person, device, Some(&ticket)), device, 0).unwrap();
    }
    people.map(|person| {
        let mut replica = Replica::open(roster.project(), Store::in_memory(), Blobs::new("unused".into())).unwrap();
        replica.update_roster(|held| *held = roster.clone()).unwrap();
        (person, replica)
    })
}

fn edit((author, replica): &mut (Identity, Replica)) {
    let (origin, count) = (Origin { author: Author(author.id().0), branch: MAIN }, replica.history().entries().len());
    let mut draft = replica.history().draft(ActorId::new(&origin, 1, count as u64), &replica.history().heads(MAIN));
    draft.writes.push(Write {
        key: format!("a/0/x{count}").as_str().into(),
        value: Value::Null,
        replaces: Default::default(),
    });
    replica.commit(author, vec![(MAIN, draft.seal().unwrap())]).unwrap();
}

fn assign((owner, replica): &mut (Identity, Replica), person: &Identity, role: Option<Role>) {
    replica.update_roster(|roster| roster.assign(owner, person.id(), role, 0)).unwrap().unwrap();
}

/// Returns how many changes each holds afterwards.
fn converse(
    (me, left): &mut (Identity, Replica),
    (peer, right): &mut (Identity, Replica),
) -> Result<[usize; 2], ReplicaError> {
    let (mut ours, mut theirs) =
        (Session::new(left, [me.id(), peer.id()], 0), Session::new(right, [peer.id(), me.id()], 0));
    while ours.level(left).is_none() || theirs.level(right).is_none() {
        let (sent, answer) = (ours.next(left)?, theirs.next(right)?);
        assert!(sent.is_some() || answer.is_some(), "both ends fell silent before they were level");
        sent.into_iter().try_for_each(|message| theirs.receive(right, message))?;
        answer.into_iter().try_for_each(|message| ours.receive(left, message))?;
    }
    Ok([left, right].map(|replica| replica.history().entries().len()))
}

#[test]
fn a_removed_editors_changes_pass_only_through_a_peer_that_took_them_in_time() {
    let [mut owner, mut unaware, mut removed] = team();
    assign(&mut owner, &removed.0, None);
    edit(&mut removed);
    assert!(matches!(converse(&mut owner, &mut removed), Err(ReplicaError::Expelled)));
    assert_eq!(converse(&mut removed, &mut unaware).unwrap(), [1, 1]);
    assert_eq!(converse(&mut unaware, &mut owner).unwrap(), [1, 1]);
    assert!(matches!(converse(&mut removed, &mut unaware), Err(ReplicaError::Expelled)));
}

#[test]
fn a_demoted_editor_keeps_unsent_edits_back_and_still_gets_the_others() {
    let [mut owner, mut demoted, _] = team();
    assign(&mut owner, &demoted.0, Some(Role::Viewer));
    edit(&mut owner);
    edit(&mut demoted);
    edit(&mut demoted);
    assert_eq!(converse(&mut owner, &mut demoted).unwrap(), [1, 3]);
    assign(&mut owner, &demoted.0, Some(Role::Editor));
    assert_eq!(converse(&mut owner, &mut demoted).unwrap(), [3, 3]);
}

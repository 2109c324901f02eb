//! Rooms that outlive their hosts, recordings, and jobs.

use std::{
    fs,
    path::Path,
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering},
        mpsc,
    },
};

use serde_json::{Value, json};
use weft_room::{Content, Host, Jobs, Keeping, replay};

use super::{
    Bot, arena, content, lever,
    network::{Network, position},
};
use crate::harness::{Process, eventually, executable, is_there, same, text};

const JOBS: &str = "for use in world:events('interact') do
      world:state_add('pulls')
      world:start_job('shout', 'hello ' .. world:state_get('pulls'))
    end
    for job in world:events('job.done') do world:state_set('heard', job.value) end
    for job in world:events('job.failed') do world:state_set('failed', job.value) end";

fn kept(content: &Content, folder: &Path, jobs: Jobs) -> Result<Host, String> {
    Host::open(content.clone(), Keeping { store: Some(folder.to_owned()), recording: None }, jobs, |room| room)
        .map_err(|error| error.to_string())
}

fn pull(network: &mut Network) {
    network.hold(0, "e", true).run(2).hold(0, "e", false).run(6);
}

#[test]
fn a_killed_host_goes_on_from_its_folder_and_runs_no_job_twice() {
    let project = arena(JOBS, &[lever([3.0, 1.0, -2.0])]);
    let (content, folder, runs) = (content(&project), project.person.path("room"), Arc::new(AtomicUsize::new(0)));
    let (_never, stuck) = mpsc::channel::<()>();
    let stuck = Arc::new(std::sync::Mutex::new(stuck));
    let jobs = || {
        let (runs, stuck) = (runs.clone(), stuck.clone());
        Jobs::default().allow("shout", move |text| {
            let _ = (runs.fetch_add(1, Ordering::SeqCst) > 0).then(|| stuck.lock().unwrap().recv());
            Ok(text.to_uppercase())
        })
    };
    let mut network = Network::of(kept(&content, &folder, jobs()).unwrap());
    assert!(kept(&content, &folder, jobs()).err().unwrap().contains("another host"));
    network.join("Ada");
    network.hold(0, "w", true).run(12).hold(0, "w", false).run(30);
    pull(&mut network);
    network.until(|network| network.shown(0).state("heard") == "HELLO 1");
    pull(&mut network);
    network.until(|_| runs.load(Ordering::SeqCst) == 2);
    let stood = position(network.hosted(), "/World/Ada");
    drop(network);

    // As a power cut may leave it.
    let (file, whole) = (folder.join("chronicle"), fs::read(folder.join("chronicle")).unwrap());
    let altered = |at: usize| [&whole[..at], &[!whole[at]], &whole[at + 1..]].concat();
    for (bytes, cause) in [(altered(40), "damaged"), (altered(9), "newer version"), (altered(0), "not a room")] {
        fs::write(&file, bytes).unwrap();
        assert!(kept(&content, &folder, jobs()).err().unwrap().contains(cause), "{cause}");
    }
    fs::write(&file, [&whole[..], &[200, 0, 0, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9]].concat()).unwrap();

    let mut network = Network::of(kept(&content, &folder, jobs()).unwrap());
    network.join("Ada");
    let state = json!(network.run(9).shown(0).whole_state(None));
    assert_eq!(state, json!({ "failed": "the host stopped while it ran", "heard": "HELLO 1", "pulls": 2 }));
    assert!((position(network.hosted(), "/World/Ada")[2] - stood[2]).abs() < 0.01 && stood[2] < -0.5);
    assert_eq!(runs.load(Ordering::SeqCst), 2);
}

#[test]
fn a_recording_replays_to_the_same_hash_through_joins_jobs_and_a_revision() {
    let project = arena(JOBS, &[lever([3.0, 1.0, -1.0])]);
    let keeping = Keeping { store: None, recording: Some(project.person.path("tape")) };
    let mut network = Network::of(Host::open(content(&project), keeping, Jobs::default(), |room| room).unwrap());
    (network.delay, network.loss) = (3, 0.05);
    let [_, ben] = ["Ada", "Ben"].map(|name| network.join(name));
    pull(network.hold(ben, "d", true).run(20));
    network.until(|network| network.shown(ben).state("failed") == "the host has not allowed the job shout");
    project.apply(&[super::rules("world:state_add('revised')")]);
    assert!(network.host.revise(content(&project)).unwrap());
    network.reconnect(ben);
    network.run(50);

    let hash = network.host.close().unwrap();
    assert_eq!(replay(&project.person.path("tape"), |room| room).unwrap().room.state_hash().to_string(), hash);
    assert_eq!(project.json(&["room", "replay", project.person.path("tape").to_str().unwrap()])["stateHash"], hash);
}

#[test]
fn weft_room_host_follows_the_project_runs_allowed_programs_and_is_listed_for_a_teammate() {
    let project = arena(JOBS, &[lever([3.0, 1.0, -1.0])]);
    project.import_poster();
    let mut host =
        Process::start_group(&mut project.command(&["room", "host", "--headless", "--allow-job", "shout=tr a-z A-Z"]));
    let ticket = text(&host.first_line().parse::<Value>().unwrap()["ticket"]);
    let mate = project.teammate();
    let _server = mate.serve();
    eventually("the room is listed", || same(&mate.json(&["room", "list"])["rooms"][0]["ticket"], &json!(ticket)));

    let mut ada = Bot::join(mate.command(&["room", "join", &ticket]), "Ada");
    ada.interact();
    ada.wait_for("the job has run", |view| view["state"]["heard"] == "HELLO 1");
    mate.apply(&[json!({ "op": "script", "module": "Rules", "contents": "return (" })]);
    host.wait_for_log("runs on at its last revision");
    mate.apply(&[super::rules("world:state_set('revised', true)")]);
    ada.wait_for("the edit has come", |view| view["state"]["revised"] == true && view["state"]["pulls"] == 1);
    host.stop();
    assert!(host.stderr().contains("The room has closed"));
}

#[test]
fn a_rust_program_hosts_a_room_with_a_system_and_a_job() {
    let example = executable("weft").with_file_name("examples/embed");
    if !is_there("the embed example, which `cargo test --workspace` builds", example.exists()) {
        return;
    }
    let project = arena(JOBS, &[lever([3.0, 1.0, -1.0])]);
    let mut host = Process::start(project.person.command(example).arg(project.export("out").parent().unwrap()));
    let mut ada = Bot::join(project.command(&["room", "join", &host.first_line()]), "Ada");
    ada.interact();
    ada.wait_for("both have run", |view| {
        view["state"]["heard"] == "HELLO 1" && view["state"]["hour"].as_u64() >= Some(6)
    });
}

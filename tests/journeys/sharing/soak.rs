//! Four editors, a relay and a player, killed at random while all four edit.
//!
//! The sleeps here choose when to edit and to kill.

use std::{
    collections::BTreeSet,
    env, fs,
    sync::atomic::{AtomicBool, Ordering},
    thread,
    time::{Duration, Instant},
};

use serde_json::json;

use super::relays::Relay;
use crate::harness::{ops::*, *};

/// Each edit moves one of these, and one in ten adds another entity.
const PAWNS: usize = 50;
/// How much higher the median of the last quarter may be than that of the second.
const LEVEL: f64 = 1.25;
/// And by this much more, since the project grows: each change stays in the history, and some add to the scene.
const MEGABYTES_PER_CHANGE: f64 = 0.0004;

/// Returns the paths whose adding was acknowledged, and how many edits were.
fn keep_editing(api: &Api, name: usize, is_over: &AtomicBool) -> (Vec<String>, usize) {
    let (mut random, mut added, mut count) = (fastrand::Rng::with_seed(name as u64), Vec::new(), 0);
    for serial in (0..).take_while(|_| !is_over.load(Ordering::Relaxed)) {
        let path = (serial % 10 == 0).then(|| format!("/World/Made{name}_{serial}"));
        let mut ops = vec![move_to(&format!("/World/Pawn{}", random.usize(..PAWNS)), [random.f64(), 0.0, 0.0])];
        ops.extend(path.iter().flat_map(|path| [add(path), add(&format!("{path}/Child"))]));
        let sent = api.post("commands/apply", &[("Authorization", &api.authorization())], &json!({ "ops": ops }));
        if let Ok((status, answer)) = sent {
            assert_eq!(status, 200, "{answer}");
            added.extend(path);
            count += 1;
        }
        thread::sleep(Duration::from_millis(random.u64(..1000)));
    }
    (added, count)
}

/// Without its code, of which the system keeps as much in memory as it likes.
fn megabytes(process: &Process) -> f64 {
    let status = fs::read_to_string(format!("/proc/{}/status", process.id())).unwrap();
    let line = status.lines().find_map(|line| line.strip_prefix("RssAnon:")).expect("the process has ended by itself");
    line.trim_end_matches("kB").trim().parse::<f64>().unwrap() / 1000.0
}

fn median(samples: &[f64]) -> f64 {
    let mut sorted = samples.to_vec();
    sorted.sort_by(f64::total_cmp);
    sorted[sorted.len() / 2]
}

#[test]
#[ignore = "it takes 20 minutes; run ./dev soak"]
fn nothing_acknowledged_is_lost_and_memory_levels_off() {
    let minutes: u64 = env::var("WEFT_SOAK_MINUTES").map_or(20, |it| it.parse().unwrap());
    let (owner, operator, mut random) = (Project::empty(), Person::new(), seeded_random());
    owner.apply(&Vec::from_iter((0..PAWNS).map(|pawn| add(&format!("/World/Pawn{pawn}")))));
    let mut servers = vec![owner.serve()];
    let mut relay = Relay::start(&operator, &[&owner.invite("relay")]);
    let mut projects = vec![owner.teammate(), owner.teammate(), owner.teammate()];
    servers.extend(projects.iter().map(Project::serve));
    projects.insert(0, owner);
    let (watcher, ticket) = (Person::new(), projects[0].invite("player"));
    let play = || Process::start(watcher.command(executable("weft-player")).args([&ticket, "--headless"]));
    let mut player = play();

    // A process that is started again says little of a leak. So the last editor is never killed, and the relay and
    // the player only in the first quarter.
    let (is_over, mut memory, mut kills) = (AtomicBool::new(false), [const { Vec::new() }; 3], 0);
    let (added, edits): (Vec<_>, Vec<_>) = thread::scope(|scope| {
        let (apis, is_over) = (Vec::from_iter(servers.iter().map(|server| server.api.clone())), &is_over);
        let start = |(name, api)| scope.spawn(move || keep_editing(&api, name, is_over));
        let editing = Vec::from_iter(apis.into_iter().enumerate().map(start));
        let (started, span) = (Instant::now(), Duration::from_secs(60 * minutes));
        let _over = Raise(is_over);
        while started.elapsed() < span {
            thread::sleep(Duration::from_millis(random.u64(..10_000)));
            for (samples, process) in memory.iter_mut().zip([&servers[3].process, &relay.process, &player]) {
                samples.push(megabytes(process));
            }
            let victim = random.usize(..if started.elapsed() < span / 4 { 5 } else { 3 });
            let process = match victim {
                3 => &mut relay.process,
                4 => &mut player,
                editor => &mut servers[editor].process,
            };
            assert!(process.is_running() && !process.stderr().contains("panicked"), "{}", process.stderr());
            process.kill();
            kills += 1;
            match victim {
                3 => relay = Relay::start(&operator, &[]),
                4 => player = play(),
                editor => servers[editor] = projects[editor].serve(),
            }
        }
        is_over.store(true, Ordering::Relaxed);
        editing.into_iter().map(|thread| thread.join().unwrap()).unzip()
    });

    projects[1..].iter().for_each(|other| wait_until_level(&projects[0], other));
    eventually("the player has every edit", || {
        same(json_of(&projects[0].run(&["runtime", "query"]))?["revision"].as_str(), Some(&*projects[0].revision()))
    });
    let invite = projects[0].invite("editor");
    projects[0].json(&["sync"]);
    drop(servers);
    projects.push(Project::join(Person::new(), &invite));
    for project in &projects {
        let paths = BTreeSet::from_iter(project.paths());
        assert!(added.iter().flatten().all(|path| paths.contains(&format!("{path}/Child"))), "an edit was lost");
    }
    let edits: usize = edits.iter().sum();
    println!("{edits} edits were acknowledged, through {kills} kills");
    let growth = MEGABYTES_PER_CHANGE * edits as f64 / 2.0;
    for (name, samples) in ["an editor", "the relay", "the player"].into_iter().zip(memory) {
        let quarters = Vec::from_iter(samples.chunks(samples.len().div_ceil(4)).map(median));
        println!("{name}: {quarters:.1?} MB, by quarter");
        assert!(quarters[3] <= LEVEL * quarters[1] + growth, "the memory of {name} keeps growing");
    }
}

/// Ends the editing even if the journey fails.
struct Raise<'a>(&'a AtomicBool);

impl Drop for Raise<'_> {
    fn drop(&mut self) {
        self.0.store(true, Ordering::Relaxed);
    }
}

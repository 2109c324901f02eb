//! Running a room, from the content in an export's folder.

use std::{
    fs, mem,
    path::{Path, PathBuf},
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
        mpsc,
    },
    thread,
    time::{Duration, Instant},
};

use anyhow::{Result, anyhow};
use weft_link::{Identity, Lobby, RoomTicket};
use weft_pack::MANIFEST;
use weft_player::Doors;
use weft_room::{Content, Host, Jobs, Keeping};

use super::{RoomArguments, Setting, guest, print};
use crate::{narrator, show::Staging};

/// How often the folder is looked at for a new revision.
const WATCH: Duration = Duration::from_millis(500);
/// In a kept room's folder: its port, and what makes its key.
const ADDRESS_FILE: &str = "address";

/// With no `staging` it is a dedicated host. Else its person plays too, and the room closes with their window.
pub(crate) fn host(folder: &Path, arguments: &RoomArguments, staging: Option<Staging>) -> Result<()> {
    let (setting, is_over, (opened, ticket)) = (Setting::new()?, Arc::new(AtomicBool::new(false)), mpsc::channel());
    let interrupted = is_over.clone();
    setting.runtime.spawn(async move {
        weft_link::interrupted().await;
        interrupted.store(true, Ordering::Relaxed);
    });
    thread::scope(|scope| {
        let running = scope.spawn(|| run(folder, arguments, &setting, opened, &is_over));
        let played = staging.zip(ticket.recv().ok()).map(|(staging, ticket)| {
            let played = guest::play(ticket, Some(folder), arguments, Some(staging), &setting);
            is_over.store(true, Ordering::Relaxed);
            played
        });
        running.join().map_err(|_| anyhow!("the room has crashed"))?.and(played.unwrap_or(Ok(())))
    })
}

fn run(
    folder: &Path,
    arguments: &RoomArguments,
    setting: &Setting,
    opened: mpsc::Sender<RoomTicket>,
    is_over: &AtomicBool,
) -> Result<()> {
    let (content, keeping) =
        (Content::read(folder)?, Keeping { store: arguments.keep.clone(), recording: arguments.record.clone() });
    let jobs = arguments
        .allow_job
        .iter()
        .cloned()
        .fold(Jobs::default(), |jobs, it| jobs.allow(&it.name.clone(), move |text| it.run(text)));
    let revisions = watch(folder.to_owned(), content.manifest().to_vec());
    let mut host = Host::open(content, keeping, jobs, |room| room)?;
    let mut doors = Doors::open(open_lobby(arguments, setting)?, &host, setting.runtime.handle());
    narrator::say("The room is open. Its ticket is:");
    print(doors.lobby().ticket());
    let _ = opened.send(doors.lobby().ticket().clone());

    let mut advanced = Instant::now();
    while !is_over.load(Ordering::Relaxed) {
        revisions.try_iter().try_for_each(|content| host.revise(content).map(drop))?;
        doors.exchange(&mut host);
        let now = Instant::now();
        let wait = host.advance(now - mem::replace(&mut advanced, now))?;
        doors.exchange(&mut host);
        let (messages, remarks) = host.take_messages();
        narrator::relay(messages);
        remarks.iter().for_each(|remark| narrator::say(remark));
        thread::sleep(wait.saturating_sub(now.elapsed()));
    }
    setting.runtime.block_on(doors.lobby().close());
    narrator::say(&format!("The room has closed, with the state hash {}.", host.close()?));
    Ok(())
}

fn open_lobby(RoomArguments { keep, port, .. }: &RoomArguments, setting: &Setting) -> Result<Lobby> {
    let file = keep.as_ref().map(|folder| folder.join(ADDRESS_FILE));
    let kept = file.as_ref().and_then(|file| fs::read_to_string(file).ok()).unwrap_or_default();
    let (last_port, seed) =
        kept.trim().split_once(' ').map_or((0, Identity::generate().id().to_string()), |(port, seed)| {
            (port.parse().unwrap_or(0), seed.to_owned())
        });
    let wanted = port.unwrap_or(last_port);
    let lobby =
        setting.runtime.block_on(Lobby::open(setting.home.identity(), seed.as_bytes(), setting.network, wanted))?;
    if ![0, lobby.port()].contains(&wanted) {
        narrator::say(&format!(
            "warning: port {wanted} is taken, so the room is on {}, and earlier tickets may not reach it",
            lobby.port()
        ));
    }
    let address = format!("{} {seed}\n", lobby.port());
    file.filter(|_| address != kept).map(|file| fs::write(file, address)).transpose()?;
    Ok(lobby)
}

/// Gives each new revision that is put in the folder, once it is all there.
fn watch(folder: PathBuf, mut known: Vec<u8>) -> mpsc::Receiver<Content> {
    let (found, revisions) = mpsc::channel();
    thread::spawn(move || {
        let mut failures = 0;
        loop {
            thread::sleep(WATCH);
            match fs::read(folder.join(MANIFEST))
                .is_ok_and(|manifest| manifest != known)
                .then(|| Content::read(&folder))
            {
                Some(Ok(content)) => {
                    (known, failures) = (content.manifest().to_vec(), 0);
                    let Ok(()) = found.send(content) else { return };
                }
                Some(Err(why))
                    if {
                        failures += 1;
                        failures == 4
                    } =>
                {
                    narrator::say(&format!("The new revision is refused, and the old one runs on: {why}."));
                }
                _ => {}
            }
        }
    });
    revisions
}

//! `weft-relay`: a member of each project that it is invited to, which stays online and writes nothing.

mod arguments;
mod bucket;
mod forwarding;
mod hosted;
mod mirror;
mod monitoring;
mod web;

use std::{
    collections::BTreeMap,
    fs::{self, File},
    io::{self, Write},
    path::Path,
    process::ExitCode,
    sync::Arc,
};

use anyhow::{Context, Result, bail, ensure};
use clap::Parser;
use futures_util::future::join_all;
use serde_json::json;
use weft_link::{Home, Network, ProjectId, Role, Ticket};

use crate::{
    arguments::Arguments,
    bucket::Bucket,
    hosted::{Hosted, Hosting},
};

/// glibc's own keeps freed memory in an arena for each thread, which adds up as peers come and go.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    let arguments = Arguments::parse();
    weft_link::log_to_stderr();
    let json = arguments.json;
    let outcome = tokio::runtime::Runtime::new().map_err(Into::into).and_then(|runtime| {
        let outcome = runtime.block_on(run(arguments));
        runtime.shutdown_background();
        outcome
    });
    let Err(error) = outcome else { return ExitCode::SUCCESS };
    eprintln!("error: {error:#}");
    if json {
        let code = if error.is::<weft_link::BadTicket>() { "bad_ticket" } else { "refused" };
        say(&json!({ "error": { "code": code, "message": format!("{error:#}") } }).to_string());
    }
    ExitCode::FAILURE
}

async fn run(arguments: Arguments) -> Result<()> {
    let mut interrupt = tokio::spawn(weft_link::interrupted());
    let (data, network) = (&arguments.data, Network::from_environment()?);
    let tickets = arguments.tickets.iter().map(|text| ticket(text)).collect::<Result<Vec<_>>>()?;
    let bucket = arguments.s3.as_deref().map(|url| Bucket::open(url, network)).transpose()?;
    let home = Home::open(data)?;
    let _lock = lock(data)?;

    let hosting = Hosting { arguments: &arguments, identity: home.identity(), network, bucket };
    let mut wanted: BTreeMap<ProjectId, Option<Ticket>> = hosting.kept()?.into_iter().map(|id| (id, None)).collect();
    let known = wanted.len();
    wanted.extend(tickets.into_iter().map(|ticket| (ticket.project(), Some(ticket))));
    for id in &arguments.forget {
        ensure!(wanted.remove(id).is_some(), "--forget: this relay does not keep project {id}");
        hosting.forget(*id)?;
    }

    let forwarder = forwarding::start(&arguments, network, wanted.keys()).await?;
    let (mut projects, mut place) = (Vec::new(), known);
    for (id, ticket) in wanted {
        let is_new = !hosting.folder(id).exists();
        // One damaged project is no reason to fail the other teams.
        match hosting.start(id, ticket, place).await {
            Ok(project) => projects.push(project),
            Err(error) => {
                tracing::error!("project {id} is not served: {error:#}; --forget it and invite the relay again");
            }
        }
        place += usize::from(is_new);
    }
    let projects: Arc<[Hosted]> = projects.into();
    let metrics = monitoring::start(&arguments, network, projects.clone()).await?;
    let web = web::start(&arguments, network, projects.clone()).await?;

    tokio::select! {
        _ = join_all(projects.iter().map(Hosted::catch_up)) => {
            let states: Vec<_> = projects.iter().map(|it| json!({ "id": it.id.to_string(), "state": it.node.state() })).collect();
            let url = forwarder.as_ref().and(arguments.url.as_ref());
            say(&match arguments.json {
                true => json!({ "id": home.identity().id().to_string(), "projects": states, "metrics": metrics, "url": url, "web": web }).to_string(),
                false => format!("Ready, with {} of its projects open. Health and metrics are at {metrics}", projects.len()),
            });
            let _ = interrupt.await;
        }
        _ = &mut interrupt => {}
    }
    join_all(projects.iter().map(Hosted::stop)).await;
    if let Some(forwarder) = forwarder {
        forwarder.shutdown().await?;
    }
    Ok(())
}

fn ticket(text: &str) -> Result<Ticket> {
    let ticket: Ticket = text.parse()?;
    let role = ticket.terms().role;
    ensure!(role == Role::Relay, "that invite has the role {role}; make one with `weft invite --role relay`");
    Ok(ticket)
}

fn lock(data: &Path) -> Result<File> {
    let path = data.join("lock");
    let file = File::options().create(true).append(true).open(&path).with_context(|| path.display().to_string())?;
    match file.try_lock() {
        Err(fs::TryLockError::WouldBlock) => bail!("another weft-relay is using {}", data.display()),
        outcome => Ok(outcome.map(|()| file)?),
    }
}

/// A reader that has gone is no error.
fn say(line: &str) {
    let _ = writeln!(io::stdout(), "{line}");
}

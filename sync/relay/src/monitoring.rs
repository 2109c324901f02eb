//! `/health`, and `/metrics` in Prometheus's text format.

use std::{
    fs,
    net::{Ipv4Addr, SocketAddr},
    sync::Arc,
};

use anyhow::{Context, Result, ensure};
use axum::{
    Json, Router,
    http::{StatusCode, header::CONTENT_TYPE},
    routing::get,
};
use serde_json::{Value, json};
use tokio::{net::TcpListener, task::block_in_place};
use weft_link::Network;

use crate::{arguments::Arguments, hosted::Hosted};

type Gauge = (&'static str, &'static str, fn(&Hosted) -> u64);

const GAUGES: [Gauge; 6] = [
    ("peers", "Copies that are connected.", |it| {
        it.node.current_statuses().values().filter(|it| it.connected).count() as u64
    }),
    ("members", "People and relays with a role.", |it| it.replica.lock().roster().members().count() as u64),
    ("changes", "Changes that are stored.", |it| it.replica.lock().history().entries().len() as u64),
    ("bytes", "What counts against the quota.", |it| it.replica.lock().size()),
    ("missing_files", "Files that have not arrived.", |it| it.replica.lock().missing_files() as u64),
    ("bucket_failing", "1 while the bucket cannot be read or written.", |it| failure(it).is_some().into()),
];

/// Returns its address.
pub(crate) async fn start(arguments: &Arguments, network: Network, projects: Arc<[Hosted]>) -> Result<String> {
    let listener = match arguments.metrics {
        Some(address) => {
            ensure!(
                network != Network::Loopback || address.ip().is_loopback(),
                "WEFT_NETWORK is loopback, and {address} is not"
            );
            TcpListener::bind(address).await.with_context(|| format!("cannot listen at {address}"))?
        }
        None => {
            let memory = arguments.data.join("metrics-port");
            let last = fs::read_to_string(&memory).ok().and_then(|text| text.trim().parse().ok()).unwrap_or(0);
            let ports = [last, 0].map(|port| SocketAddr::from((Ipv4Addr::LOCALHOST, port)));
            let listener = TcpListener::bind(ports.as_slice()).await?;
            weft_store::write_atomically(&memory, listener.local_addr()?.port().to_string().as_bytes())?;
            listener
        }
    };
    let (url, quota, watched) = (format!("http://{}", listener.local_addr()?), arguments.quota, projects.clone());
    let text = [(CONTENT_TYPE, "text/plain; version=0.0.4")];
    let router = Router::new()
        .route("/health", get(async move || health(&watched)))
        .route("/metrics", get(async move || (text, block_in_place(|| metrics(&projects, quota)))));
    tokio::spawn(async move { axum::serve(listener, router).await });
    Ok(url)
}

fn failure(project: &Hosted) -> Option<String> {
    project.mirror.as_ref()?.failure()
}

fn health(projects: &[Hosted]) -> (StatusCode, Json<Value>) {
    let problems: Vec<String> = projects.iter().filter_map(failure).collect();
    let status = if problems.is_empty() { StatusCode::OK } else { StatusCode::SERVICE_UNAVAILABLE };
    (status, Json(json!({ "ok": problems.is_empty(), "projects": projects.len(), "problems": problems })))
}

fn metrics(projects: &[Hosted], quota: u64) -> String {
    let heading = |name, help| format!("# HELP weft_relay_{name} {help}\n# TYPE weft_relay_{name} gauge\n");
    let mut text =
        heading("projects", "Projects that are served.") + &format!("weft_relay_projects {}\n", projects.len());
    text += &(heading("quota_bytes", "What each project may take.") + &format!("weft_relay_quota_bytes {quota}\n"));
    for (name, help, read) in GAUGES {
        text += &heading(name, help);
        text.extend(projects.iter().map(|it| format!("weft_relay_{name}{{project=\"{}\"}} {}\n", it.id, read(it))));
    }
    text
}

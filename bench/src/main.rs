//! Weft's speed, as ratios to baselines that are timed in the same run.
//!
//! Give the names of the benchmarks to run, or none for all. The exit status is 1 if a target is missed.

mod crowd;
mod entities;
mod floor;
mod large_asset;
mod live_edit;
mod memory;
mod panels;
mod parts;
mod past;
mod physics;
mod prefabs;
mod recording;
mod rendering;
mod report;
mod room;
mod scale;
mod scene;
mod served;
mod stock;
mod ticking;
mod tiles;
mod window;
mod workspaces;

use std::process::ExitCode;

use anyhow::{Result, bail};

use crate::report::Report;

type Benchmark = fn(&mut Report) -> Result<()>;

const BENCHMARKS: [(&str, Benchmark); 16] = [
    ("edit", live_edit::run),
    ("scale", scale::run),
    ("past", live_edit::run_with_past),
    ("cells", scale::run_cells),
    ("workspaces", workspaces::run),
    ("prefabs", prefabs::run),
    ("physics", physics::run),
    ("tick", ticking::run),
    ("record", recording::run),
    ("room", room::run),
    ("render", rendering::run),
    ("parts", parts::run),
    ("panels", panels::run),
    ("tiles", tiles::run),
    ("asset", large_asset::run),
    ("crowd", crowd::run),
];

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> Result<ExitCode> {
    let wanted: Vec<String> = std::env::args().skip(1).collect();
    let names = BENCHMARKS.map(|(name, _)| name);
    if let Some(unknown) = wanted.iter().find(|name| !names.contains(&name.as_str())) {
        bail!("there is no benchmark {unknown:?}; the choices are {}", names.join(", "));
    }
    let mut report = Report::default();
    for (name, run) in
        BENCHMARKS.into_iter().filter(|(name, _)| wanted.is_empty() || wanted.iter().any(|it| it == name))
    {
        println!("\n== {name}");
        run(&mut report)?;
    }
    Ok(if report.missed_any() { ExitCode::FAILURE } else { ExitCode::SUCCESS })
}

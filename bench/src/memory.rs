//! A process's resident memory, where Linux reports it.

use std::fs;

use anyhow::{Context, Result};

/// Returns the megabytes that are resident now, and starts the peak anew.
pub(crate) fn settle() -> Result<f64> {
    fs::write("/proc/self/clear_refs", "5").context("memory is measured on Linux only")?;
    read("self", "VmRSS:")
}

/// In megabytes, since [`settle`].
pub(crate) fn peak() -> Result<f64> {
    read("self", "VmHWM:")
}

/// In megabytes: now, and at its peak.
pub(crate) fn of(process: u32) -> Result<[f64; 2]> {
    Ok([read(&process.to_string(), "VmRSS:")?, read(&process.to_string(), "VmHWM:")?])
}

fn read(process: &str, field: &str) -> Result<f64> {
    let status = fs::read_to_string(format!("/proc/{process}/status"))?;
    let line = status.lines().find_map(|line| line.strip_prefix(field)).context("the system reports no memory")?;
    Ok(line.trim_end_matches("kB").trim().parse::<f64>()? * 1024.0 / 1e6)
}

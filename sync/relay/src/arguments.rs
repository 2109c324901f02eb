//! The command line. Outside programs rely on it: add to it freely, and take nothing away.

use std::{net::SocketAddr, path::PathBuf};

use clap::Parser;
use weft_link::{ProjectId, RelayUrl};

/// Keeps Weft projects, so that teammates need not be online together
#[derive(Parser)]
#[command(name = "weft-relay", version)]
pub(crate) struct Arguments {
    /// The folder for the relay's key and projects
    #[arg(long, value_name = "DIR")]
    pub(crate) data: PathBuf,
    /// Invites from `weft invite --role relay`. Each is needed once
    #[arg(value_name = "TICKET")]
    pub(crate) tickets: Vec<String>,
    /// Prints JSON instead of text
    #[arg(long)]
    pub(crate) json: bool,
    /// What members see it as
    #[arg(long, default_value = "Relay", value_parser = name)]
    pub(crate) name: String,
    /// The most that one project's history and assets may take, such as 500M or 20G
    #[arg(long, value_name = "SIZE", default_value = "20G", value_parser = size)]
    pub(crate) quota: u64,
    /// Deletes this project from the folder
    #[arg(long, value_name = "PROJECT", value_parser = project)]
    pub(crate) forget: Vec<ProjectId>,
    /// Also stores everything in this S3 bucket, which other relays may share. AWS_* variables say where and as whom
    #[arg(long, value_name = "s3://BUCKET/PREFIX")]
    pub(crate) s3: Option<String>,
    /// Carries traffic for peers that cannot connect directly, who reach it at this address
    #[arg(long, value_parser = url)]
    pub(crate) url: Option<RelayUrl>,
    /// Where to listen for that traffic, in plain HTTP [default: every interface, at the port of --url]
    #[arg(long, value_name = "IP:PORT", requires = "url")]
    pub(crate) listen: Option<SocketAddr>,
    /// The first project's UDP port; each later one takes the next [default: any, and the same from then on]
    #[arg(long)]
    pub(crate) port: Option<u16>,
    /// Where /health and /metrics answer [default: 127.0.0.1, at the port it had last]
    #[arg(long, value_name = "IP:PORT")]
    pub(crate) metrics: Option<SocketAddr>,
    /// Serves the live web player here, in plain HTTP, and carries its link to the editor
    #[arg(long, value_name = "IP:PORT")]
    pub(crate) web: Option<SocketAddr>,
}

fn name(text: &str) -> Result<String, &'static str> {
    let text = text.trim();
    let is_fit = (1..=weft_link::Profile::MAX_NAME_BYTES).contains(&text.len()) && !text.contains(char::is_control);
    is_fit.then(|| text.to_owned()).ok_or("expected one line of text, at most 128 bytes long")
}

/// In powers of 1024.
fn size(text: &str) -> Result<u64, &'static str> {
    let text = text.trim().to_ascii_uppercase();
    let (number, unit) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
    let power = ["", "K", "M", "G", "T"].iter().position(|&it| it == unit.trim_end_matches('B').trim_end_matches('I'));
    let number = number.trim().parse().ok().filter(|number: &f64| number.is_finite() && *number > 0.0);
    let bytes = number.zip(power).map(|(number, power)| (number * 1024_f64.powi(power as i32)) as u64);
    bytes.ok_or("expected a size such as 500M or 20G")
}

fn project(text: &str) -> Result<ProjectId, &'static str> {
    text.trim().parse().map_err(|()| "expected a project's id, which is 32 hexadecimal digits")
}

fn url(text: &str) -> Result<RelayUrl, &'static str> {
    weft_link::parse_relay(text.trim()).ok_or("expected an address such as https://relay.example.com")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sizes_read_as_people_write_them() {
        assert_eq!(["2048", "2k", "2 KiB", "0.5GB"].map(size), [Ok(2048), Ok(2048), Ok(2048), Ok(1 << 29)]);
        assert!(["", "0", "-1G", "inf", "5X", "G", "5 é"].map(size).iter().all(Result::is_err));
    }
}

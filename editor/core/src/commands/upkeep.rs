//! Backing a project up, and checking its store.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{Checkup, Error, command};

#[derive(Serialize, Deserialize, TS)]
pub struct BackUp {
    pub output: PathBuf,
}

#[derive(Debug, Serialize, Deserialize, TS)]
pub struct BackedUp {
    pub file: PathBuf,
    #[ts(type = "number")]
    pub bytes: u64,
    pub changes: usize,
    pub files: usize,
    pub warnings: Vec<String>,
}

command!("backUp": BackUp => BackedUp, |BackUp { output }, project, _| {
    if output.is_dir() || !output.is_absolute() {
        return Err(Error::invalid("give the full path of a file to write, such as MyGame.weftbackup").at(output.display()));
    }
    project.store_manuscripts()?;
    project.back_up(&output)
});

#[derive(Serialize, Deserialize, TS)]
pub struct Doctor {
    pub mend: bool,
}

command!("doctor": Doctor => Checkup, |Doctor { mend }, project, _| project.check_up(mend));

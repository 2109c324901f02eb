//! A package's archive, and its manifest inside a sound one.

#![no_main]
#![expect(clippy::unwrap_used)]

use std::{
    fs::{self, File},
    io::Write,
    sync::{Arc, LazyLock},
};

use tempfile::TempDir;
use tokio::runtime::Runtime;
use weft_core::{
    Project, Target, Template, User,
    commands::{Command, ReviewPackage},
};
use weft_link::{Home, Network};
use zip::{ZipWriter, write::SimpleFileOptions};

static HOST: LazyLock<(Arc<Project>, TempDir, Runtime)> = LazyLock::new(|| {
    let (folder, runtime) = (TempDir::new().unwrap(), Runtime::new().unwrap());
    let user = User { home: Home::open(&folder.path().join("home")).unwrap(), network: Network::Loopback };
    let project = Project::create(&folder.path().join("game"), Template::Empty, user, runtime.handle().clone());
    (project.unwrap(), folder, runtime)
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let (project, folder, _) = &*HOST;
    let path = folder.path().join("package.zip");
    if bytes.starts_with(b"PK") {
        fs::write(&path, bytes).unwrap();
    } else {
        let mut archive = ZipWriter::new(File::create(&path).unwrap());
        archive.start_file("weft-package.json", SimpleFileOptions::default()).unwrap();
        archive.write_all(bytes).unwrap();
        archive.finish().unwrap();
    }
    drop(ReviewPackage { source: path.display().to_string() }.run(project, &Target::default()));
});

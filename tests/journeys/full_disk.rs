//! A full disk refuses an edit, loses nothing, and is forgotten once there is room.

use std::{
    fs::{self, File},
    io::{self, ErrorKind},
    path::{Path, PathBuf},
    process::Command,
};

use tempfile::TempDir;

use crate::harness::{
    Person, Process, Project, assert_error, eventually, has_tools,
    ops::{add, crates},
    same, succeeds,
};

const MOUNT: &str = r#"mount -t tmpfs -o size=16m tmpfs "$0" && echo mounted && exec cat"#;
/// With SIGXFSZ ignored, a write past the limit fails instead of ending the process.
const LIMIT: &str = r#"trap '' XFSZ; exec prlimit --fsize="$(cat "$0"):" "$@""#;

/// A small tmpfs in a private mount namespace. Where that is not allowed, a limit on the size of files stands in.
struct Disk {
    /// Keeps the namespace alive.
    holder: Option<Process>,
    folder: TempDir,
}

impl Disk {
    fn new() -> Option<Self> {
        let folder = TempDir::new().unwrap();
        let mount = || {
            let mut command = Command::new("unshare");
            command.args(["--map-root-user", "--mount", "sh", "-c", MOUNT]).arg(folder.path());
            command
        };
        // With nothing to read, the trial ends at once.
        let holder = succeeds(&mut mount()).then(|| {
            let mut holder = Process::start(&mut mount());
            holder.first_line();
            holder
        });
        let disk = Self { holder, folder };
        if disk.holder.is_none() {
            disk.limit_files("unlimited", None);
        }
        has_tools(&[if disk.holder.is_some() { "nsenter" } else { "prlimit" }]).then_some(disk)
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    /// Where the journey itself finds a path on this disk.
    fn outside(&self, path: &Path) -> PathBuf {
        match &self.holder {
            Some(holder) => format!("/proc/{}/root{}", holder.id(), path.display()).into(),
            None => path.to_owned(),
        }
    }

    fn person(&self) -> Person {
        let (words, last) = match &self.holder {
            Some(holder) => {
                (vec!["nsenter", "--user", "--mount", "--preserve-credentials", "--target"], holder.id().to_string())
            }
            None => (vec!["sh", "-c", LIMIT], self.path("limit").display().to_string()),
        };
        Person::with_launcher(words.into_iter().map(str::to_owned).chain([last]).collect())
    }

    fn fill(&self, server: Option<&Process>) {
        if self.holder.is_some() {
            let mut ballast = File::create(self.outside(&self.path("ballast"))).unwrap();
            // Twice the disk's size, so that a mistake cannot fill a real one.
            let mut bytes = io::Read::take(io::repeat(1), 32 << 20);
            assert_eq!(io::copy(&mut bytes, &mut ballast).unwrap_err().kind(), ErrorKind::StorageFull);
        } else {
            self.limit_files("4096", server);
        }
    }

    fn make_room(&self, server: Option<&Process>) {
        if self.holder.is_some() {
            fs::remove_file(self.outside(&self.path("ballast"))).unwrap();
        } else {
            self.limit_files("unlimited", server);
        }
    }

    fn limit_files(&self, bytes: &str, server: Option<&Process>) {
        fs::write(self.path("limit"), bytes).unwrap();
        if let Some(server) = server {
            let arguments = [format!("--pid={}", server.id()), format!("--fsize={bytes}:")];
            assert!(succeeds(Command::new("prlimit").args(arguments)));
        }
    }
}

#[test]
fn a_command_on_a_full_disk_fails_and_changes_nothing() {
    let Some(disk) = Disk::new() else { return };
    let project = Project::create(disk.person(), disk.path("game"));
    project.apply(&[add("/World/Kept")]);
    let scene = project.json(&["inspect"]);

    disk.fill(None);
    assert_error(&project.try_apply(&crates(2000)), "disk_full", &["disk is full", "nothing was saved"]);
    disk.make_room(None);
    assert_eq!(project.json(&["inspect"]), scene);
    project.apply(&crates(2000));
    assert_eq!(project.entities().len(), 2002);
}

#[test]
fn a_server_on_a_full_disk_recovers_once_there_is_room() {
    let Some(disk) = Disk::new() else { return };
    let project = Project::create(disk.person(), disk.path("game"));
    project.apply(&[add("/World/Kept")]);
    let (scene, mut serving) = (project.json(&["inspect"]), project.serve());

    disk.fill(Some(&serving.process));
    assert_error(&project.try_apply(&crates(2000)), "disk_full", &["disk is full", "nothing was saved"]);
    assert_eq!(project.json(&["inspect"]), scene);

    disk.make_room(Some(&serving.process));
    let applied = project.apply(&crates(2000));
    let layer = disk.outside(&project.layer());
    eventually("the layer is written", || same(fs::read_to_string(&layer).unwrap().contains("Crate1999"), true));
    assert!(serving.process.is_running());
    serving.process.kill();
    assert_eq!(applied["revision"], project.revision());
    assert_eq!(project.entities().len(), 2002);
}

#[test]
fn making_a_project_on_a_full_disk_says_so_and_leaves_no_folder() {
    let Some(disk) = Disk::new() else { return };
    let root = disk.path("game");
    disk.fill(None);
    assert_error(&disk.person().run(&["new", root.to_str().unwrap()]), "disk_full", &["disk is full"]);
    assert!(!disk.outside(&root).exists());
}

//! Weft as a package gives it.

use std::{fs, path::Path, process::Command};

use serde_json::Value;

use crate::harness::{Person, Process, executable, has_tools, is_there, json_of, succeeds, text};

#[test]
fn the_deb_does_the_main_loop_outside_the_checkout_and_says_so_when_it_lacks_the_web_player() {
    let built = executable("weft").with_file_name("");
    if !(has_tools(&["dpkg-deb"]) && is_there("the web player, from ./dev web", built.join("players/web").is_dir())) {
        return;
    }
    let (person, assemble) = (Person::new(), Path::new(env!("CARGO_MANIFEST_DIR")).join("../packaging/assemble"));
    assert!(succeeds(Command::new(assemble).arg(built).arg(person.path("dist")).env("WEFT_COMPRESSION", "1")));
    let mut made = Vec::from_iter(fs::read_dir(person.path("dist")).unwrap().map(|entry| entry.unwrap().path()));
    made.sort();
    let [_, _, archive, deb] = &made[..] else { panic!("{made:?}") };
    assert!(archive.to_str().unwrap().ends_with(".tar.gz"));
    assert!(succeeds(Command::new("dpkg-deb").arg("--extract").arg(deb).arg(person.path("root"))));
    let usr = person.path("root/usr");
    let read = |file: &str| fs::read_to_string(usr.join(file)).unwrap();
    assert!(read("share/applications/weft.desktop").contains("x-scheme-handler/weft"));
    assert!(read("share/bash-completion/completions/weft").contains("--platform"));

    let command = |line: &str| {
        let mut command = person.command(usr.join("bin/weft"));
        command.env("PATH", "").arg("--json").args(line.split(' '));
        command
    };
    let weft = |line: &str| -> Result<Value, String> { json_of(&command(line).output().unwrap()) };
    weft("new game").unwrap();
    let page = Process::start(&mut command("-C game serve")).first_line();
    assert!(page.contains("http://127.0.0.1"), "{page}");
    let game = text(&weft("-C game export --target native -o native").unwrap()["entry"]);
    fs::write(person.path("play.json"), r#"{"actions": [{"action": "tick", "count": 60}]}"#).unwrap();
    assert!(succeeds(person.command(game).args(["--scenario", "play.json"])));
    weft("-C game export --target web -o web.zip").unwrap();
    let site = Path::new(&text(&weft("-C game export --target web -o site").unwrap()["entry"])).with_file_name("");
    let mut archive = zip::ZipArchive::new(fs::File::open(person.path("web.zip")).unwrap()).unwrap();
    archive.extract(person.path("unzipped")).unwrap();
    assert!(archive.index_for_name("index.html").is_some(), "itch.io looks for it at the top");
    assert!(succeeds(person.command("diff").arg("-r").arg(person.path("").join(site)).arg("unzipped")));

    fs::remove_dir_all(usr.join("lib/weft")).unwrap();
    assert!(weft("-C game export --target web -o web").unwrap_err().contains("get player-web.tar.gz"));
}

//! One person's copy of a project.

use std::{
    collections::BTreeMap,
    fs,
    path::PathBuf,
    process::{Command, Output},
};

use serde_json::{Value, json};

use super::{
    Check, Person, Process, eventually, executable, feed, json_of, ops::add_with, picture::Picture, same, same_lists,
    server::Server, textured_model,
};

pub(crate) const MAIN: &str = "Scenes/Main.usda";

pub(crate) struct Project {
    pub(crate) person: Person,
    pub(crate) root: PathBuf,
}

/// A headless `weft-player`, run by someone who has only a player's invite.
pub(crate) struct Player {
    pub(crate) process: Process,
    pub(crate) id: String,
    _person: Person,
}

impl Project {
    #[track_caller]
    pub(crate) fn create(person: Person, root: PathBuf) -> Self {
        json_of(&person.run(&["new", root.to_str().unwrap(), "--template", "empty"])).unwrap();
        Self { person, root }
    }

    /// An empty one of a [`Person::capped`].
    pub(crate) fn capped() -> Option<Self> {
        Person::capped().map(|person| Self::create(person.clone(), person.path("game")))
    }

    pub(crate) fn empty() -> Self {
        let person = Person::new();
        let root = person.path("game");
        Self::create(person, root)
    }

    /// Has a camera and a sun that both face the origin from +Z.
    pub(crate) fn lit() -> Self {
        let project = Self::empty();
        project.apply(&[
            add_with("/World/Camera", json!({ "Camera": {}, "Transform": { "translation": [0, 0, 5] } })),
            add_with("/World/Sun", json!({ "Light": { "kind": "directional" } })),
        ]);
        project
    }

    /// `weft --json` on this project.
    pub(crate) fn command(&self, arguments: &[&str]) -> Command {
        let mut command = self.person.weft();
        command.arg("--json").arg("-C").arg(&self.root).args(arguments);
        command
    }

    pub(crate) fn run(&self, arguments: &[&str]) -> Output {
        self.command(arguments).output().unwrap()
    }

    /// Runs a command that must succeed.
    #[track_caller]
    pub(crate) fn json(&self, arguments: &[&str]) -> Value {
        json_of(&self.run(arguments)).unwrap()
    }

    pub(crate) fn try_apply(&self, ops: &[Value]) -> Output {
        feed(&mut self.command(&["apply", "-"]), json!({ "ops": ops }).to_string().as_bytes())
    }

    #[track_caller]
    pub(crate) fn apply(&self, ops: &[Value]) -> Value {
        json_of(&self.try_apply(ops)).unwrap()
    }

    /// Applies ops to another scene than the main one, or to a prefab.
    #[track_caller]
    pub(crate) fn apply_to(&self, file: &str, ops: &[Value]) -> Value {
        let transaction = json!({ "ops": ops }).to_string();
        json_of(&feed(&mut self.command(&["--scene", file, "apply", "-"]), transaction.as_bytes())).unwrap()
    }

    /// Writes a file outside the project, and returns its path.
    pub(crate) fn file_beside(&self, name: &str, contents: &[u8]) -> String {
        let path = self.person.path(name);
        fs::write(&path, contents).unwrap();
        path.to_str().unwrap().to_owned()
    }

    /// Imports the textured model as `Assets/Poster.glb`, and places it at `/World/Poster`.
    #[track_caller]
    pub(crate) fn import_poster(&self) -> Value {
        self.json(&["import", &self.file_beside("Poster.glb", &textured_model()), "--at", "/World/Poster"])
    }

    pub(crate) fn status(&self) -> Value {
        self.json(&["status"])
    }

    pub(crate) fn revision(&self) -> String {
        text(&self.status()["revision"])
    }

    pub(crate) fn entities(&self) -> Vec<Value> {
        list(&self.json(&["inspect"])["entities"])
    }

    #[track_caller]
    pub(crate) fn entity(&self, path: &str) -> Value {
        self.json(&["inspect", path])["entities"][0].clone()
    }

    /// In world space.
    #[track_caller]
    pub(crate) fn position(&self, path: &str) -> Vec<f64> {
        numbers(&self.entity(path)["world"]["translation"])
    }

    pub(crate) fn paths(&self) -> Vec<String> {
        self.entities().iter().map(|entity| text(&entity["path"])).collect()
    }

    pub(crate) fn has(&self, path: &str) -> bool {
        self.paths().iter().any(|other| other == path)
    }

    #[track_caller]
    pub(crate) fn wait_for_entity(&self, path: &str) -> Value {
        eventually(&format!("{path} is there"), || Ok(json_of(&self.run(&["inspect", path]))?["entities"][0].clone()))
    }

    /// Such as `field("/World/Sun", "Light", "color")`.
    #[track_caller]
    pub(crate) fn field(&self, path: &str, component: &str, name: &str) -> Vec<f64> {
        numbers(&self.entity(path)["components"][component][name])
    }

    pub(crate) fn render(&self) -> Picture {
        self.render_with(&[])
    }

    /// At 160 by 120 pixels.
    #[track_caller]
    pub(crate) fn render_with(&self, options: &[&str]) -> Picture {
        let file = self.person.path("render.png");
        self.json(&[&["render", "-o", file.to_str().unwrap(), "--size", "160x120"], options].concat());
        Picture::decode(&fs::read(file).unwrap())
    }

    pub(crate) fn serve(&self) -> Server {
        Server::start(self)
    }

    pub(crate) fn invite(&self, role: &str) -> String {
        text(&self.json(&["invite", "--role", role])["ticket"])
    }

    /// A new person joins as an editor. This copy must be served.
    #[track_caller]
    pub(crate) fn teammate(&self) -> Self {
        Self::join(Person::new(), &self.invite("editor"))
    }

    #[track_caller]
    pub(crate) fn join(person: Person, ticket: &str) -> Self {
        let root = person.path("game");
        json_of(&person.run(&["join", ticket, root.to_str().unwrap()])).unwrap();
        Self { person, root }
    }

    /// The id of the person whose copy this is.
    pub(crate) fn me(&self) -> String {
        text(&self.status()["me"]["id"])
    }

    #[track_caller]
    pub(crate) fn wait_for_state(&self, state: &str) {
        eventually(&format!("the state is {state}"), || same(self.status()["state"].as_str(), Some(state)));
    }

    pub(crate) fn player_ids(&self) -> Vec<String> {
        list(&self.json(&["runtime", "list"])["runtimes"]).iter().map(|runtime| text(&runtime["id"])).collect()
    }

    /// Returns once the player is listed. This copy must be served.
    #[track_caller]
    pub(crate) fn start_player(&self) -> Player {
        self.start_player_with(&[])
    }

    /// Its game runs only as far as it is stepped.
    #[track_caller]
    pub(crate) fn start_paused_player(&self) -> Player {
        self.start_player_with(&["--paused"])
    }

    #[track_caller]
    fn start_player_with(&self, options: &[&str]) -> Player {
        let (person, others) = (Person::new(), self.player_ids());
        let mut command = person.command(executable("weft-player"));
        let process = Process::start(command.arg(self.invite("player")).arg("--headless").args(options));
        let id = eventually("the player is listed", || {
            self.player_ids().into_iter().find(|id| !others.contains(id)).ok_or_else(|| "it is not".to_owned())
        });
        Player { process, id, _person: person }
    }

    pub(crate) fn query(&self, player: &Player) -> Check<Value> {
        json_of(&self.run(&["runtime", "query", "--runtime", &player.id]))
    }

    /// Waits until the player has every model, and the revision and entities that `weft inspect` gives.
    #[track_caller]
    pub(crate) fn wait_for_player(&self, player: &Player) {
        eventually("the player has the editor's scene", || {
            let (running, edited) = (self.query(player)?, self.json(&["inspect"]));
            same(&running["revision"], &edited["revision"])?;
            same(running["loading"].as_u64(), Some(0))?;
            same_lists(&without_measures(&running["entities"]), &without_measures(&edited["entities"]))
        });
    }

    pub(crate) fn layer(&self) -> PathBuf {
        self.root.join(MAIN)
    }

    #[track_caller]
    pub(crate) fn read(&self, file: &str) -> String {
        fs::read_to_string(self.root.join(file)).unwrap()
    }

    /// Saves a file as most text editors do: under another name, and then by renaming it.
    #[track_caller]
    pub(crate) fn save(&self, file: &str, contents: &str) {
        let draft = self.root.join(format!("{file}.tmp"));
        fs::create_dir_all(draft.parent().unwrap()).unwrap();
        fs::write(&draft, contents).unwrap();
        fs::rename(draft, self.root.join(file)).unwrap();
    }

    #[track_caller]
    pub(crate) fn edit(&self, file: &str, change: impl FnOnce(&str) -> String) {
        self.save(file, &change(&self.read(file)));
    }

    /// Runs no command, so whatever changes the file is the running editor's own doing.
    #[track_caller]
    pub(crate) fn wait_for_text(&self, file: &str, wanted: &str) {
        eventually(&format!("{file} has {wanted:?}"), || {
            let contents = fs::read_to_string(self.root.join(file)).map_err(|error| error.to_string())?;
            if contents.contains(wanted) { Ok(()) } else { Err(contents) }
        });
    }

    /// Whether the layer on disk has each entity's path and translation. The file is read first, because
    /// inspecting may bring it up to date.
    pub(crate) fn check_layer(&self) -> Check {
        let written = placements_in(&fs::read_to_string(self.layer()).unwrap());
        let placement =
            |entity: &Value| (text(&entity["path"]), numbers(&entity["components"]["Transform"]["translation"]));
        same_lists(&written, &self.entities().iter().map(placement).collect::<Vec<_>>())
    }

    /// A running editor writes the layer a moment after an edit.
    #[track_caller]
    pub(crate) fn wait_for_layer(&self) {
        eventually("the layer on disk shows the scene", || self.check_layer());
    }

    /// The contents of everything outside `.weft/`, by relative path.
    pub(crate) fn visible_files(&self) -> BTreeMap<PathBuf, Vec<u8>> {
        let (mut files, mut pending) = (BTreeMap::new(), vec![self.root.clone()]);
        while let Some(path) = pending.pop() {
            if path.is_file() {
                files.insert(path.strip_prefix(&self.root).unwrap().to_owned(), fs::read(&path).unwrap());
            } else if !path.ends_with(".weft") {
                pending.extend(fs::read_dir(&path).unwrap().map(|entry| entry.unwrap().path()));
            }
        }
        files
    }
}

/// Waits until two served copies hold the same history and every file, and checks that they show the same scene.
#[track_caller]
pub(crate) fn wait_until_level(one: &Project, other: &Project) {
    eventually("both copies hold the same revision and every file", || {
        let statuses = [one.status(), other.status()];
        same(&statuses[0]["revision"], &statuses[1]["revision"])?;
        statuses.iter().try_for_each(|status| same(status["missingFiles"].as_u64(), Some(0)))
    });
    same_lists(&one.entities(), &other.entities()).unwrap();
}

#[track_caller]
pub(crate) fn text(value: &Value) -> String {
    assert!(value.is_string(), "expected a string, found {value}");
    value.as_str().unwrap().to_owned()
}

/// Flattens a vector or a matrix. As JSON values, 1 and 1.0 would differ.
pub(crate) fn numbers(value: &Value) -> Vec<f64> {
    match value.as_f64() {
        Some(number) => vec![number],
        None => list(value).iter().flat_map(numbers).collect(),
    }
}

/// For two numbers, vectors or matrices, one of which has been through single precision.
#[track_caller]
pub(crate) fn assert_close(found: &Value, expected: &Value, what: &str) {
    let (ours, theirs) = (numbers(found), numbers(expected));
    let agree = ours.iter().zip(&theirs).all(|(one, other)| (one - other).abs() <= 1e-5 * other.abs().max(1.0));
    assert!(agree && ours.len() == theirs.len(), "{what}: found {found}, expected {expected}");
}

pub(crate) fn list(value: &Value) -> Vec<Value> {
    value.as_array().unwrap_or_else(|| panic!("expected a list, found {value}")).clone()
}

/// A player may leave these out.
fn without_measures(entities: &Value) -> Vec<Value> {
    let mut entities = list(entities);
    for entity in &mut entities {
        entity.as_object_mut().unwrap().retain(|key, _| key != "triangles" && key != "bounds");
    }
    entities
}

/// The path and translation of each prim that stands for an entity. It relies on how Weft lays a layer out.
fn placements_in(layer: &str) -> Vec<(String, Vec<f64>)> {
    let (mut placements, mut names, mut is_entity) = (Vec::new(), Vec::<&str>::new(), false);
    for line in layer.lines() {
        let statement = line.trim_start();
        if statement.starts_with("def ") {
            names.truncate((line.len() - statement.len()) / 4);
            names.extend(statement.split('"').nth(1));
            is_entity = false;
        } else if statement.contains(" weft:id = ") {
            is_entity = true;
        } else if is_entity && let Some(vector) = statement.strip_prefix("double3 xformOp:translate = (") {
            let translation = vector.trim_end_matches(')').split(", ").map(|number| number.parse::<f64>().unwrap());
            placements.push((format!("/{}", names.join("/")), translation.collect::<Vec<_>>()));
        }
    }
    placements
}

//! A view with a page's side of it: inputs as JSON, the events that came back, and what a renderer was told.

use std::{collections::BTreeMap, path::Path, sync::Arc, time::Duration};

use glam::{DVec2, DVec3, Vec2};
use serde_json::{Value as Json, json};
use tempfile::TempDir;
use tokio::runtime::{Handle, Runtime};
use weft_core::{
    Folder, Project, Result, Role, Target, Template, User,
    commands::*,
    transaction::Transaction,
    view::{Setting, View},
};
use weft_format::{Drawable, EntityId, Viewpoint};
use weft_link::{Home, Network};

use crate::team::add;

pub(crate) const SIZE: DVec2 = DVec2::new(800.0, 600.0);
const PATIENCE: Duration = Duration::from_secs(60);

pub(crate) struct Window {
    pub(crate) view: View,
    /// The latest event of each type.
    pub(crate) state: serde_json::Map<String, Json>,
    /// Every event so far.
    pub(crate) log: Vec<Json>,
    /// Of every picture so far.
    pub(crate) settings: Vec<Setting>,
    /// What a renderer has after those pictures.
    pub(crate) drawn: BTreeMap<EntityId, Drawable>,
    copy: Arc<Copy>,
}

/// One person's copy of the project.
struct Copy {
    project: Arc<Project>,
    runtime: Runtime,
    folder: Arc<TempDir>,
}

impl Copy {
    fn new(make: impl FnOnce(&Path, User, Handle) -> Result<Arc<Project>>) -> Arc<Self> {
        Self::at(tempfile::tempdir().unwrap().into(), make)
    }

    fn at(folder: Arc<TempDir>, make: impl FnOnce(&Path, User, Handle) -> Result<Arc<Project>>) -> Arc<Self> {
        let runtime = Runtime::new().unwrap();
        let user = User { home: Home::open(&folder.path().join("home")).unwrap(), network: Network::Loopback };
        let project = make(&folder.path().join("game"), user, runtime.handle().clone()).unwrap();
        Arc::new(Self { project, runtime, folder })
    }
}

impl Drop for Copy {
    fn drop(&mut self) {
        self.project.go_offline();
    }
}

impl Window {
    /// Shows one box, at the origin.
    pub(crate) fn open() -> Self {
        let mut window =
            Self::on(Copy::new(|root, user, runtime| Project::create(root, Template::Empty, user, runtime)));
        window.apply(None, add("/World/Box"));
        window.send(json!({ "type": "resize", "width": SIZE.x, "height": SIZE.y, "scale": 1 }));
        window.send(json!({ "type": "wheel", "delta": 1000 }));
        window
    }

    /// The same person's, on the same copy.
    pub(crate) fn another(&self) -> Self {
        Self::on(self.copy.clone())
    }

    /// The same person's, on a new and empty project.
    pub(crate) fn elsewhere(&self) -> Self {
        let user = User { home: Home::open(&self.folder().join("home")).unwrap(), network: Network::Loopback };
        Self::on(Copy::new(|root, _, runtime| Project::create(root, Template::Empty, user, runtime)))
    }

    /// Another person's, with a link to this copy.
    pub(crate) fn teammate(&mut self, role: Role) -> Self {
        let ticket = self.run(None, Invite::from(role)).ticket;
        let mut window = Self::on(Copy::new(|root, user, runtime| Project::join(root, &ticket, user, runtime)));
        window.sync();
        window
    }

    /// Lets go of the project as a crash would, does something to its folder, and opens it as the editor does.
    pub(crate) fn reopen(self, meanwhile: impl FnOnce(&Path)) -> Self {
        let folder = self.copy.folder.clone();
        drop(self);
        let mut window = Self::on(Copy::at(folder, |root, user, runtime| {
            meanwhile(root);
            Project::open_early(Folder::find(root)?.try_lock()?.unwrap(), user, runtime)
        }));
        window.send(json!({ "type": "resize", "width": SIZE.x, "height": SIZE.y, "scale": 1 }));
        window
    }

    fn on(copy: Arc<Copy>) -> Self {
        let view = View::open(copy.project.clone()).unwrap();
        let (state, log, settings, drawn) = Default::default();
        let mut window = Self { view, state, log, settings, drawn, copy };
        window.refresh();
        window
    }

    pub(crate) fn project(&self) -> &Arc<Project> {
        &self.copy.project
    }

    /// The project is `game` in it.
    pub(crate) fn folder(&self) -> &Path {
        self.copy.folder.path()
    }

    pub(crate) fn sync(&mut self) {
        self.run(None, SyncNow { timeout: PATIENCE.as_secs_f64() });
    }

    #[track_caller]
    pub(crate) fn run<C: Command>(&mut self, workspace: Option<&str>, command: C) -> C::Output {
        let target = Target { workspace: workspace.map(String::from), scene: None };
        let output = command.run(self.project(), &target).unwrap();
        self.refresh();
        output
    }

    /// As a command, which the view only hears of.
    #[track_caller]
    pub(crate) fn apply(&mut self, workspace: Option<&str>, op: Json) {
        self.run(workspace, Transaction::from_json(json!({ "ops": [op] })).unwrap());
    }

    /// Through the view, as a panel does.
    pub(crate) fn edit(&mut self, op: Json) {
        self.send(json!({ "type": "apply", "transaction": { "ops": [op] } }));
    }

    pub(crate) fn send(&mut self, input: Json) {
        self.view.input(serde_json::from_value(input).unwrap());
        self.refresh();
    }

    /// An input that has nothing but its type.
    pub(crate) fn press(&mut self, input: &str) {
        self.send(json!({ "type": input }));
    }

    pub(crate) fn pass(&mut self, time: Duration) {
        self.view.advance(time);
        self.refresh();
    }

    pub(crate) fn refresh(&mut self) {
        for event in self.view.events().unwrap().iter().map(|event| json!(event)) {
            self.state.insert(event["type"].as_str().unwrap().to_owned(), event.clone());
            self.log.push(event);
        }
        let Some(picture) = self.view.picture() else { return };
        self.settings.push(picture.setting);
        for (entity, drawable) in picture.changes {
            self.drawn.remove(&entity);
            self.drawn.extend(drawable.map(|drawable| (entity, drawable)));
        }
    }

    /// Waits for what peers send. No time passes for the view.
    #[track_caller]
    pub(crate) fn until(&mut self, mut is_done: impl FnMut(&mut Self) -> bool) {
        let (mut changed, mut chatter) = (self.project().subscribe(), self.project().listen());
        self.refresh();
        while !is_done(self) {
            let has_news = self.copy.runtime.block_on(async {
                tokio::select! {
                    _ = changed.changed() => true,
                    _ = chatter.recv() => true,
                    () = tokio::time::sleep(PATIENCE) => false,
                }
            });
            assert!(has_news, "nothing more arrives");
            self.refresh();
        }
    }

    pub(crate) fn events(&self, kind: &str) -> Vec<&Json> {
        self.log.iter().filter(|event| event["type"] == kind).collect()
    }

    /// The last one's message.
    pub(crate) fn notice(&self) -> &str {
        self.state.get("notice").and_then(|notice| notice["message"].as_str()).unwrap_or_default()
    }

    pub(crate) fn status(&self, field: &str) -> Json {
        self.state["status"]["status"][field].clone()
    }

    pub(crate) fn setting(&self) -> &Setting {
        self.settings.last().unwrap()
    }

    pub(crate) fn viewpoint(&self) -> Viewpoint {
        self.setting().viewpoint
    }

    /// The size in pixels of all that is drawn over the scene.
    pub(crate) fn overlay_extent(&self) -> DVec2 {
        let corners = || self.setting().overlay.triangles.iter().map(|it| Vec2::from(it.position).as_dvec2() * SIZE);
        corners().reduce(DVec2::max).unwrap_or_default() - corners().reduce(DVec2::min).unwrap_or_default()
    }

    /// Of a stored entity.
    pub(crate) fn id(&mut self, path: &str) -> EntityId {
        self.run(None, Inspect { path: Some(path.into()) }).entities[0].id
    }

    pub(crate) fn rows(&self) -> &[Json] {
        self.state["outline"]["outline"]["rows"].as_array().unwrap()
    }

    #[track_caller]
    pub(crate) fn row(&self, name: &str) -> &Json {
        self.rows().iter().find(|row| row["name"] == name).unwrap()
    }

    /// By its name in the outliner.
    #[track_caller]
    pub(crate) fn select(&mut self, name: &str) {
        self.send(json!({ "type": "select", "entity": self.row(name)["id"], "mode": "replace" }));
    }

    pub(crate) fn inspected(&self) -> &Json {
        &self.state["inspected"]["inspected"]
    }

    pub(crate) fn selected(&self) -> &Json {
        &self.inspected()["active"]["path"]
    }

    /// The translation that the inspector shows.
    pub(crate) fn shown(&self) -> &Json {
        &self.inspected()["active"]["components"]["Transform"]["translation"]
    }

    pub(crate) fn display(&mut self, mut display: Json) {
        display["type"] = json!("display");
        let usual = self.state["display"]["display"].as_object().unwrap().clone();
        self.send(usual.into_iter().chain(display.as_object().unwrap().clone()).collect());
    }

    pub(crate) fn pixel(&self, point: DVec3) -> DVec2 {
        self.viewpoint().project(point, SIZE).unwrap().0
    }

    pub(crate) fn pointer(&mut self, phase: &str, at: DVec2) {
        self.pointer_with("", phase, at);
    }

    /// `held` has any of the words shift, ctrl, alt, middle and right.
    pub(crate) fn pointer_with(&mut self, held: &str, phase: &str, at: DVec2) {
        let [shift, ctrl, alt, middle, right] = ["shift", "ctrl", "alt", "middle", "right"].map(|it| held.contains(it));
        let button = u8::from(middle) + 2 * u8::from(right);
        self.send(json!({ "type": "pointer", "phase": phase, "x": at.x, "y": at.y, "button": button, "shift": shift, "ctrl": ctrl, "alt": alt }));
    }

    pub(crate) fn click(&mut self, at: DVec2) {
        self.pointer("down", at);
        self.pointer("up", at);
    }
}

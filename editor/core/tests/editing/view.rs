//! A view, driven by scripted input with no window.

use std::sync::Arc;

use glam::{DVec2, DVec3};
use serde_json::{Value as Json, json};
use weft_core::{
    Project, Target, Template, User,
    commands::*,
    transaction::Transaction,
    view::{View, ViewEvent},
};
use weft_format::Viewpoint;
use weft_link::{Home, Network};

use crate::team::{add, shift};

const SIZE: DVec2 = DVec2::new(800.0, 600.0);

struct Window {
    view: View,
    project: Arc<Project>,
    /// The latest event of each type.
    state: serde_json::Map<String, Json>,
    viewpoint: Viewpoint,
    _keep: (tokio::runtime::Runtime, tempfile::TempDir),
}

impl Window {
    /// Shows one box, at the origin.
    fn open() -> Self {
        let (runtime, folder) = (tokio::runtime::Runtime::new().unwrap(), tempfile::tempdir().unwrap());
        let user = User { home: Home::open(&folder.path().join("home")).unwrap(), network: Network::Loopback };
        let project =
            Project::create(&folder.path().join("game"), Template::Empty, user, runtime.handle().clone()).unwrap();
        let view = View::open(project.clone()).unwrap();
        let viewpoint = Viewpoint::framing(None, 1.0);
        let mut window = Self { view, project, state: Default::default(), viewpoint, _keep: (runtime, folder) };
        window.apply(None, add("/World/Box"));
        window.send(json!({ "type": "resize", "width": SIZE.x, "height": SIZE.y, "scale": 1 }));
        window.send(json!({ "type": "wheel", "delta": 1000 }));
        window
    }

    fn run<C: Command>(&mut self, workspace: Option<&str>, command: C) -> C::Output {
        let output =
            command.run(&self.project, &Target { workspace: workspace.map(String::from), scene: None }).unwrap();
        self.refresh();
        output
    }

    fn apply(&mut self, workspace: Option<&str>, op: Json) {
        self.run(workspace, Transaction::from_json(json!({ "ops": [op] })).unwrap());
    }

    fn send(&mut self, input: Json) {
        self.view.input(serde_json::from_value(input).unwrap());
        self.refresh();
    }

    fn refresh(&mut self) {
        let named = |event: ViewEvent| (json!(event)["type"].as_str().unwrap().to_owned(), json!(event));
        self.state.extend(self.view.events().unwrap().into_iter().map(named));
        self.viewpoint = self.view.picture().map_or(self.viewpoint, |picture| picture.setting.viewpoint);
    }

    fn pixel(&self, point: DVec3) -> DVec2 {
        self.viewpoint.project(point, SIZE).unwrap().0
    }

    fn pointer(&mut self, phase: &str, at: DVec2) {
        self.send(json!({ "type": "pointer", "phase": phase, "x": at.x, "y": at.y, "button": 0, "shift": false, "ctrl": false, "alt": false }));
    }

    fn click(&mut self, at: DVec2) {
        self.pointer("down", at);
        self.pointer("up", at);
    }

    /// Selects the box, and drags its X arrow by a metre without letting go. Returns where the pointer is.
    fn start_drag(&mut self) -> DVec2 {
        self.click(self.pixel(DVec3::ZERO));
        let grip = DVec3::X * 70.0 * self.viewpoint.pixel_size(self.viewpoint.position().length(), SIZE);
        self.pointer("down", self.pixel(grip));
        for step in 1..=4 {
            self.pointer("move", self.pixel(grip + DVec3::X * f64::from(step) / 4.0));
        }
        self.pixel(grip + DVec3::X)
    }

    fn shown(&self) -> &Json {
        &self.state["inspected"]["inspected"]["active"]["components"]["Transform"]["translation"]
    }

    fn stored(&mut self, workspace: &str) -> [f64; 3] {
        self.run(Some(workspace), Inspect { path: Some("/World/Box".into()) }).entities[0].world.translation
    }

    fn status(&self, field: &str) -> Json {
        self.state["status"]["status"][field].clone()
    }
}

#[test]
fn a_drag_is_previewed_and_then_becomes_one_labelled_step() {
    let mut window = Window::open();
    let changes = window.status("changes").as_u64().unwrap();
    let end = window.start_drag();
    assert_eq!((window.shown().clone(), window.stored("main")), (json!([1, 0, 0]), [0.0; 3]));
    window.pointer("up", end);
    assert_eq!(window.stored("main"), [1.0, 0.0, 0.0]);
    assert_eq!((window.status("changes"), window.status("undo")), (json!(changes + 1), json!("Move Box")));
    window.send(json!({ "type": "undo" }));
    assert_eq!(window.shown(), &json!([0, 0, 0]));
}

#[test]
fn escape_cancels_a_drag_and_a_click_on_nothing_selects_nothing() {
    let mut window = Window::open();
    let revision = window.status("revision");
    let end = window.start_drag();
    window.send(json!({ "type": "cancel" }));
    window.pointer("up", end);
    assert_eq!((window.shown().clone(), window.status("revision")), (json!([0, 0, 0]), revision));
    window.click(DVec2::splat(5.0));
    assert!(window.shown().is_null());
}

#[test]
fn an_idle_view_draws_nothing() {
    let mut window = Window::open();
    assert!(window.view.events().unwrap().is_empty() && window.view.picture().is_none());
}

#[test]
fn a_switch_from_elsewhere_waits_for_a_drag_and_then_redraws_only_what_differs() {
    let mut window = Window::open();
    window.apply(None, json!({ "op": "add", "path": "/World/Other" }));
    window.run(None, NewWorkspace { name: "idea".into(), at: None });
    let end = window.start_drag();
    window.run(Some("idea"), SwitchWorkspace {});
    assert_eq!(window.status("workspace"), "main");
    window.pointer("up", end);
    assert_eq!((window.status("workspace"), window.shown().clone()), (json!("idea"), json!([0, 0, 0])));
    assert_eq!((window.stored("main"), window.stored("idea")), ([1.0, 0.0, 0.0], [0.0; 3]));

    window.view.input(serde_json::from_value(json!({ "type": "switchWorkspace", "name": "main" })).unwrap());
    assert_eq!(window.view.picture().unwrap().changes.len(), 1);
}

#[test]
fn case_8_previewing_a_merge_and_the_past_changes_nothing() {
    let mut window = Window::open();
    window.run(None, NameVersion { name: "start".into(), at: None });
    window.run(None, NewWorkspace { name: "idea".into(), at: None });
    window.click(window.pixel(DVec3::ZERO));
    window.apply(Some("idea"), shift("/World/Box", 2));
    window.apply(None, shift("/World/Box", 1));
    let changes = window.status("changes");

    let merged =
        |take: &str| json!({ "kind": "merged", "workspace": "idea", "way": "merge", "settlement": { "take": take } });
    let lenses = [
        (json!({ "kind": "history", "at": "start" }), 0),
        (json!({ "kind": "workspace", "workspace": "idea" }), 2),
        (merged("ours"), 1),
        (merged("theirs"), 2),
    ];
    for (lens, x) in lenses {
        window.send(json!({ "type": "look", "lens": lens }));
        assert_eq!(window.shown(), &json!([x, 0, 0]));
    }
    window.send(json!({ "type": "delete" }));
    assert_eq!(window.state["notice"]["level"], "error");
    window.send(json!({ "type": "cancel" }));
    assert_eq!((window.shown().clone(), window.status("changes")), (json!([1, 0, 0]), changes));
}

#[test]
fn a_comments_badge_follows_its_entity_until_it_is_resolved() {
    let mut window = Window::open();
    let at = window.pixel(DVec3::new(0.0, 0.0, 0.5));
    window.send(json!({ "type": "comment", "text": "Here", "at": [at.x, at.y] }));
    window.apply(None, shift("/World/Box", 1));
    let badge = window.state["badges"]["badges"][0].clone();
    let expected = window.pixel(DVec3::new(1.0, 0.0, 0.5));
    assert!(expected.distance(DVec2::new(badge["x"].as_f64().unwrap(), badge["y"].as_f64().unwrap())) < 1.5);
    window.run(None, ResolveComment { thread: badge["thread"].as_str().unwrap().into(), resolved: true });
    assert_eq!(window.state["badges"]["badges"], json!([]));
}

//! Building a level in a view, by scripted pointer input.

mod arranging;
mod brush;
mod clipboard;
mod faces;
mod gizmos;
mod inspector;
mod navigation;
mod outliner;
mod placing;
mod presence;
mod selecting;
mod snapping;

use std::time::Duration;

use glam::{DVec2, DVec3};
use serde_json::{Value as Json, json};
use weft_core::commands::Inspect;
use weft_format::EntityReport;

use crate::window::{SIZE, Window};

const BOX: &str = "/World/Box";
/// Longer than any glide.
const A_WHILE: Duration = Duration::from_secs(1);

impl Window {
    /// With the box selected, and a tool in hand.
    fn using(tool: &str) -> Self {
        let mut window = Self::open();
        window.select("Box");
        window.tools(json!({ "tool": tool }));
        window
    }

    /// Changes only the settings that are given.
    fn tools(&mut self, change: Json) {
        let mut toolbox = self.state["tools"]["toolbox"].clone();
        for (name, value) in change.as_object().unwrap() {
            match value.as_object() {
                Some(inner) => toolbox[name].as_object_mut().unwrap().extend(inner.clone()),
                None => toolbox[name] = value.clone(),
            }
        }
        self.send(json!({ "type": "tools", "toolbox": toolbox }));
    }

    fn add_box(&mut self, name: &str, at: [f64; 3], size: [f64; 3]) {
        let components = json!({ "Transform": { "translation": at }, "RenderShape": { "size": size } });
        self.apply(None, json!({ "op": "add", "path": format!("/World/{name}"), "components": components }));
    }

    fn select_all(&mut self, names: &[&str]) {
        self.select(names[0]);
        for name in &names[1..] {
            self.send(json!({ "type": "select", "entity": self.row(name)["id"], "mode": "toggle" }));
        }
    }

    fn listed(&self, is_wanted: impl Fn(&Json) -> bool) -> Vec<&str> {
        self.rows().iter().skip(1).filter(|row| is_wanted(row)).map(|row| row["name"].as_str().unwrap()).collect()
    }

    fn selection(&self) -> Vec<&str> {
        self.listed(|row| row["selected"] == true)
    }

    #[track_caller]
    fn entity(&mut self, path: &str) -> EntityReport {
        self.run(None, Inspect { path: Some(path.into()) }).entities.swap_remove(0)
    }

    /// As it is stored, in the world.
    #[track_caller]
    fn at(&mut self, path: &str) -> DVec3 {
        self.entity(path).world.translation.into()
    }

    #[track_caller]
    fn vector(&mut self, path: &str, field: &str) -> DVec3 {
        let (component, field) = field.split_once('.').unwrap();
        serde_json::from_value::<[f64; 3]>(self.entity(path).components[component][field].clone()).unwrap().into()
    }

    /// The point of a gizmo at `origin` that is so many pixels along each axis.
    fn handle(&self, origin: DVec3, pixels: DVec3) -> DVec3 {
        let (_, depth) = self.viewpoint().project(origin, SIZE).unwrap();
        origin + pixels * self.viewpoint().pixel_size(depth, SIZE)
    }

    /// Presses at the first pixel and goes through the others, without letting go.
    fn hold(&mut self, held: &str, pixels: &[DVec2]) {
        self.pointer_with(held, "down", pixels[0]);
        pixels[1..].iter().for_each(|&pixel| self.pointer_with(held, "move", pixel));
    }

    fn sweep(&mut self, held: &str, pixels: &[DVec2]) {
        self.hold(held, pixels);
        self.pointer_with(held, "up", *pixels.last().unwrap());
    }

    /// From where one point is seen, through the others.
    fn drag(&mut self, held: &str, points: &[DVec3]) {
        self.sweep(held, &Vec::from_iter(points.iter().map(|&point| self.pixel(point))));
    }

    fn navigate(&mut self, to: Json) {
        self.send(json!({ "type": "navigate", "to": to }));
        self.pass(A_WHILE);
    }

    fn changes(&self) -> u64 {
        self.status("changes").as_u64().unwrap()
    }
}

#[track_caller]
fn close(found: DVec3, expected: [f64; 3]) {
    assert!(found.abs_diff_eq(expected.into(), 0.002), "found {found}, expected {expected:?}");
}

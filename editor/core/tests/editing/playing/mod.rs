//! Playing in the editor.

mod editing;
mod panels;
mod teammates;
mod transport;

use std::time::Duration;

use serde_json::{Value as Json, json};

use crate::window::Window;

/// Rounded up, so that each one is a tick.
const TICK: Duration = Duration::from_nanos(16_666_667);

impl Window {
    /// The box is a selected crate, 100 metres up with nothing below it.
    pub(crate) fn with_crate() -> Self {
        let mut window = Self::open();
        window.apply(None, set("Transform", json!({ "translation": [0, 100, 0] })));
        window.apply(None, set("RigidBody", json!({ "kind": "dynamic" })));
        window.select("Box");
        window
    }

    /// Lets time pass, a tick at a time.
    pub(crate) fn ticks(&mut self, count: usize) {
        (0..count).for_each(|_| self.pass(TICK));
    }

    pub(crate) fn game(&self) -> &Json {
        &self.state["play"]["game"]
    }

    /// Every line that the console has been sent.
    pub(crate) fn console(&self) -> Vec<&Json> {
        self.events("console").into_iter().flat_map(|event| event["lines"].as_array().unwrap()).collect()
    }

    /// Of the selection.
    pub(crate) fn position(&self) -> [f64; 3] {
        serde_json::from_value(self.shown().clone()).unwrap()
    }

    fn color(&self) -> &Json {
        &self.inspected()["active"]["components"]["RenderShape"]["color"]
    }

    fn names(&self) -> Vec<&str> {
        self.rows().iter().skip(1).map(|row| row["name"].as_str().unwrap()).collect()
    }
}

/// On the box.
fn set(component: &str, data: Json) -> Json {
    json!({ "op": "set", "entity": "/World/Box", "component": component, "data": data })
}

fn paint(color: [u8; 3]) -> Json {
    set("RenderShape", json!({ "color": color }))
}

/// Gives the box `scripts.Act`, whose update is `body`, on line 2.
pub(crate) fn behavior(body: &str) -> Json {
    let contents = format!("return weft.behavior('scripts.Act', {{}}, function(world, entity, dt)\n{body}\nend)\n");
    json!({ "op": "script", "module": "scripts.Act", "contents": contents, "attach": ["/World/Box"] })
}

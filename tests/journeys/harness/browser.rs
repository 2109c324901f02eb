//! The real editor window, driven through WebKitWebDriver.

use std::{
    fs::DirBuilder,
    net::{Ipv4Addr, TcpListener, TcpStream},
    os::unix::fs::DirBuilderExt,
};

use serde_json::{Value, json};

use super::{Process, Project, Screen, eventually, executable, server::post, text};

pub(crate) struct Window {
    _driver: Process,
    /// The address of the WebDriver session.
    url: String,
}

impl Window {
    pub(crate) fn open(project: &Project, screen: &Screen, variables: &[(&str, &str)]) -> Self {
        Self::open_at(project, project.root.to_str().unwrap(), screen, variables)
    }

    /// `place` is a folder or a link.
    pub(crate) fn open_at(project: &Project, place: &str, screen: &Screen, variables: &[(&str, &str)]) -> Self {
        let address = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).unwrap().local_addr().unwrap();
        let private = project.person.path("desktop");
        DirBuilder::new().mode(0o700).create(&private).unwrap();

        let mut command = project.person.command("WebKitWebDriver");
        command.arg(format!("--port={}", address.port())).env("DISPLAY", &screen.display).env("GDK_BACKEND", "x11");
        command.env("TAURI_WEBVIEW_AUTOMATION", "true").env("TAURI_AUTOMATION", "true").env("NO_AT_BRIDGE", "1");
        for name in ["XDG_RUNTIME_DIR", "XDG_CACHE_HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME"] {
            command.env(name, &private);
        }
        for name in ["WEFT_VIEWPORT", "WEBKIT_DISABLE_DMABUF_RENDERER", "WEBKIT_DISABLE_COMPOSITING_MODE"] {
            command.env_remove(name);
        }
        command.envs(variables.iter().copied());
        let mut driver = Process::start_group(&mut command);
        eventually("WebKitWebDriver listens", || {
            assert!(driver.is_running(), "WebKitWebDriver has ended");
            TcpStream::connect(address).map(drop).map_err(|error| error.to_string())
        });

        let options = json!({ "binary": executable("weft-desktop"), "args": [place] });
        let capabilities = json!({ "capabilities": { "alwaysMatch": { "webkitgtk:browserOptions": options } } });
        let opened = call(&format!("http://{address}/session"), &capabilities);
        Self { _driver: driver, url: format!("http://{address}/session/{}", text(&opened["sessionId"])) }
    }

    /// Runs the body of a JavaScript function in the page.
    pub(crate) fn evaluate(&self, script: &str, arguments: &[Value]) -> Value {
        call(&format!("{}/execute/sync", self.url), &json!({ "script": script, "args": arguments }))
    }

    /// Null if nothing matches.
    pub(crate) fn text_of(&self, selector: &str) -> Value {
        self.evaluate("return document.querySelector(arguments[0])?.textContent ?? null;", &[json!(selector)])
    }

    pub(crate) fn click(&self, point: [i64; 2]) {
        self.drag(&[point]);
    }

    /// Presses the main button at the first point, and lets go at the last.
    pub(crate) fn drag(&self, points: &[[i64; 2]]) {
        let go_to = |point: &[i64; 2]| json!({ "type": "pointerMove", "x": point[0], "y": point[1], "duration": 0 });
        let mut steps: Vec<Value> = points.iter().map(go_to).collect();
        steps.insert(1, json!({ "type": "pointerDown", "button": 0 }));
        steps.push(json!({ "type": "pointerUp", "button": 0 }));
        let mouse =
            json!({ "type": "pointer", "id": "mouse", "parameters": { "pointerType": "mouse" }, "actions": steps });
        call(&format!("{}/actions", self.url), &json!({ "actions": [mouse] }));
    }
}

fn call(url: &str, body: &Value) -> Value {
    let (status, answer) = post(url, &[], body).unwrap();
    assert_eq!(status, 200, "{url}: {answer}");
    answer["value"].clone()
}

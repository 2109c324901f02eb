//! A running `weft serve`, and its loopback API.

use serde_json::Value;
use ureq::http::Response;

use super::{Check, Process, Project, text, waiting::PATIENCE};

pub(crate) struct Server {
    pub(crate) process: Process,
    pub(crate) api: Api,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Api {
    /// Such as `http://127.0.0.1:4000`.
    pub(crate) origin: String,
    pub(crate) token: String,
}

impl Server {
    pub(super) fn start(project: &Project) -> Self {
        let mut process = Process::start(&mut project.command(&["serve"]));
        Self { api: Api::of(&mut process), process }
    }

    #[track_caller]
    pub(crate) fn stop(mut self) {
        self.process.stop();
    }
}

impl Api {
    /// Waits until a `weft serve` is ready.
    pub(crate) fn of(process: &mut Process) -> Self {
        let ready: Value = serde_json::from_str(&process.first_line()).unwrap();
        let url = text(&ready["url"]);
        let (origin, token) = url.split_once("/#token=").unwrap();
        assert!(origin.starts_with("http://127.0.0.1:"), "{url} is not on loopback");
        Self { origin: origin.to_owned(), token: token.to_owned() }
    }

    pub(crate) fn authorization(&self) -> String {
        format!("Bearer {}", self.token)
    }

    /// Sends only the headers given, so not the token unless it is among them.
    pub(crate) fn post(&self, path: &str, headers: &[(&str, &str)], body: &Value) -> Check<(u16, Value)> {
        post(&format!("{}/api/{path}", self.origin), headers, body)
    }

    /// As a page asks for an image: with the token in the address.
    pub(crate) fn get(&self, path: &str, query: &[(&str, &str)]) -> Response<Vec<u8>> {
        let request = agent().get(format!("{}/api/{path}", self.origin)).query("token", &self.token);
        request.query_pairs(query.iter().copied()).call().unwrap().map(|mut body| body.read_to_vec().unwrap())
    }
}

pub(crate) fn agent() -> ureq::Agent {
    let config = ureq::Agent::config_builder().proxy(None).max_redirects(0).http_status_as_error(false);
    config.timeout_global(Some(PATIENCE)).build().new_agent()
}

/// Returns the status and the JSON of any answer. The error is for no answer.
pub(super) fn post(url: &str, headers: &[(&str, &str)], body: &Value) -> Check<(u16, Value)> {
    let request = headers.iter().fold(agent().post(url), |request, &(name, value)| request.header(name, value));
    let sent = request.content_type("application/json").send(body.to_string());
    let mut response = sent.map_err(|error| error.to_string())?;
    let answer: Value = response.body_mut().read_json().map_err(|error| error.to_string())?;
    Ok((response.status().as_u16(), answer))
}

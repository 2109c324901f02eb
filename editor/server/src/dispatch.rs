//! Finds a command by its name, and runs it on JSON.

use serde::{Serialize, de::DeserializeOwned};
use serde_json::Value as Json;
use ts_rs::TS;
use weft_core::{
    Error, Result, Target,
    commands::{Command, Registry},
    from_json,
};

use crate::{Observe, Render, ServeWebPlayer, app::App, preview::PreviewExport, start};

/// A command that needs no open project.
pub(crate) trait AppCommand: DeserializeOwned + TS + 'static {
    const NAME: &str;
    type Output: Serialize + TS + 'static;

    fn run(self, app: &App) -> Result<Self::Output>;
}

pub(crate) trait AppRegistry: Registry {
    fn add_app<C: AppCommand>(&mut self);
}

pub(crate) fn register_all(registry: &mut impl AppRegistry) {
    weft_core::commands::register_all(registry);
    registry.add::<Render>();
    registry.add::<Observe>();
    registry.add::<ServeWebPlayer>();
    registry.add::<PreviewExport>();
    start::register_all(registry);
}

pub(crate) fn run(app: &App, name: &str, input: Json, target: &Target) -> Result<Vec<u8>> {
    let mut call = Call { app, name, target, input: Some(input), output: None };
    register_all(&mut call);
    call.output.unwrap_or_else(|| Err(Error::not_found(format!("there is no command {name:?}"))))
}

struct Call<'a> {
    app: &'a App,
    name: &'a str,
    target: &'a Target,
    input: Option<Json>,
    output: Option<Result<Vec<u8>>>,
}

impl Call<'_> {
    fn answer<T: Serialize>(&mut self, name: &str, run: impl FnOnce(Json) -> Result<T>) {
        if let Some(input) = self.input.take_if(|_| self.name == name) {
            self.output = Some(run(input).and_then(|output| serde_json::to_vec(&output).map_err(Error::invalid)));
        }
    }
}

impl Registry for Call<'_> {
    fn add<C: Command>(&mut self) {
        self.answer(C::NAME, |input| {
            let (command, project) = (C::from_json(input)?, self.app.project()?);
            // A script may edit a file and run a command at once.
            project.look_at_files();
            command.run(&project, self.target)
        });
    }
}

impl AppRegistry for Call<'_> {
    fn add_app<C: AppCommand>(&mut self) {
        self.answer(C::NAME, |input| from_json::<C>(input, "")?.run(self.app));
    }
}

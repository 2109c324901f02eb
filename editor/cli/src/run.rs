//! What each subcommand asks for, and how its answer reads.

use std::{
    fs::File,
    io::{self, Read},
    path::Path,
    process::ExitCode,
};

use serde_json::json;
use weft_core::{
    Error, Project, Result, Target, User,
    commands::*,
    parse_json,
    transaction::{Op, Transaction},
};
use weft_format::schema::{ComponentId, json_schema};
use weft_server::Render;

use crate::{
    arguments::{Action, Arguments},
    context::{Context, absolute},
    copies::share,
    output::{Output, entities, table},
};

const MAX_TRANSACTION_BYTES: usize = 256 << 20;

pub(crate) fn run(Arguments { project, workspace, scene, action, .. }: Arguments, output: Output) -> Result<ExitCode> {
    let (user, runtime) = (User::from_environment()?, tokio::runtime::Runtime::new()?);
    let mut context =
        Context { project, target: Target { workspace, scene }, output, user, runtime, check_failed: false.into() };
    let outcome = context.run(action);
    context.runtime.shutdown_background();
    outcome.map(|()| if context.check_failed.get() { ExitCode::FAILURE } else { ExitCode::SUCCESS })
}

impl Context {
    fn run(&mut self, action: Action) -> Result<()> {
        let output = self.output;
        // An editor's window is always in its copy's current workspace.
        if matches!(action, Action::Edit { .. } | Action::Serve)
            && (self.target.workspace.is_some() || self.target.scene.is_some())
        {
            self.call(SwitchWorkspace {})?;
        }
        match action {
            Action::New { dir, template } => {
                self.made(&Project::create(&dir, template.into(), self.user.clone(), self.handle())?, "Made")
            }
            Action::Join { ticket, dir } => self.join(&ticket, &dir),
            Action::Restore { file, dir } => {
                self.made(&Project::restore(&file, &dir, self.user.clone(), self.handle())?, "Restored")
            }
            Action::Backup { file, output } => self.back_up(&file.or(output).unwrap_or_default()),
            Action::Doctor { check } => self.doctor(!check),
            Action::Link(arguments) => self.link(arguments),
            Action::Open(arguments) => self.open_link(arguments),
            Action::Edit { browser: false } => self.open_window(None),
            Action::Edit { browser: true } => self.serve(true, None),
            Action::Serve => self.serve(false, None),
            Action::Play(arguments) => self.play(arguments),
            Action::Room(action) => self.room(action),
            Action::Package(action) => self.package(action),
            Action::Status => output.print(&self.call(Status {})?, status),
            Action::Apply { file } => self.apply(None, read_transaction(&file)?),
            Action::Validate => self.validate(),
            Action::Export(arguments) => self.export(arguments),
            Action::Completions { shell } => {
                let mut script = Vec::new();
                clap_complete::generate(
                    shell,
                    &mut <Arguments as clap::CommandFactory>::command(),
                    "weft",
                    &mut script,
                );
                output.print(&json!({ "script": String::from_utf8_lossy(&script) }), |_| {
                    String::from_utf8_lossy(&script).into()
                })
            }
            Action::Layer(command) => self.layer(command),
            Action::Prefab(command) => self.prefab(command),
            Action::Variant(command) => self.variant(command),
            Action::Tiles(command) => self.tiles(command),
            Action::Copy { entities } => self.copy(entities),
            Action::Paste => self.paste(),
            Action::Inspect { path } => {
                let inspection = self.call(Inspect { path })?;
                output.warn(&inspection.warnings);
                output.print(&inspection, |inspection| entities(&inspection.entities))
            }
            Action::Import(arguments) => self.import(arguments),
            Action::Asset(command) => self.asset(command),
            Action::Material(command) => self.material(command),
            Action::Script(command) => self.script(command),
            Action::Tunable(command) => self.tunable(command),
            Action::Binding(command) => self.binding(command),
            Action::Undo => self.undone("Undid", self.call(Undo {})?),
            Action::Redo => self.undone("Redid", self.call(Redo {})?),
            Action::Conflicts { action } => self.conflicts(action),
            Action::Log { path, limit, skip } => self.log(ReadLog { entity: path, skip, limit }),
            Action::History(action) => self.history(action),
            Action::Workspace(action) => self.workspace(action),
            Action::Scene(action) => self.scene(action),
            Action::Comment(action) => self.comment(action),
            Action::Inbox => self.inbox(),
            Action::Schema => {
                let (components, of_assets) = (json_schema(ComponentId::all()), json_schema(ComponentId::of_assets()));
                output.print(&json!({ "components": components, "assetComponents": of_assets }), |_| schema())
            }
            Action::Invite(arguments) => self.invite(arguments),
            Action::Sync { timeout } => output.print(&self.call_while_hosting(SyncNow { timeout })?, |synced| {
                let names: Vec<&str> = synced.peers.iter().map(|person| person.name.as_str()).collect();
                format!("Synced with {} at revision {}.", names.join(", "), synced.revision)
            }),
            Action::Members { action } => self.members(action),
            Action::Render { output: file, size, camera, frame, trace, shading, quality, play, scenario, from } => {
                let (output, shading, runtime) = (absolute(&file)?, shading.map(Into::into), None);
                self.render(Render {
                    output,
                    size,
                    camera,
                    frame,
                    trace,
                    shading,
                    quality,
                    play,
                    scenario,
                    from,
                    runtime,
                })
            }
            Action::Mcp(arguments) => self.mcp(arguments),
            Action::Test(arguments) => self.test(arguments),
            Action::Runtime { runtime, action } => self.debug(runtime, action),
        }
    }

    pub(crate) fn render(&self, render: Render) -> Result<()> {
        let rendered = self.call(render)?;
        self.output.warn(&rendered.warnings);
        self.output.print(&rendered, |it| format!("Wrote {} at {}x{}.", it.output.display(), it.width, it.height))
    }

    /// To `scene`, or else to the one that `--scene` names.
    pub(crate) fn apply(&self, scene: Option<String>, transaction: Transaction) -> Result<()> {
        let applied = self.call_on(Target { workspace: None, scene }, transaction)?;
        self.output.warn(&applied.warnings);
        self.output.print(&applied, |applied| format!("Saved as revision {}.", applied.revision))
    }

    pub(crate) fn apply_op(&self, scene: Option<String>, layer: Option<String>, op: impl Into<Op>) -> Result<()> {
        self.apply(scene, Transaction { layer, ..Transaction::new("", [op]) }).map_err(plain)
    }
}

/// For someone who did not write the transaction.
pub(crate) fn plain(error: Error) -> Error {
    Error { message: error.without_op_path().to_owned(), ..error }
}

fn read_transaction(file: &Path) -> Result<Transaction> {
    Transaction::from_json(read_input(file, ("a transaction", MAX_TRANSACTION_BYTES), parse_json)?)
}

/// Reads a file, or standard input for `-`. An error says which.
pub(crate) fn read_input<T>(file: &Path, (noun, most): (&str, usize), parse: fn(&[u8]) -> Result<T>) -> Result<T> {
    let from_input = file == Path::new("-");
    let read = || {
        let source: Box<dyn Read> = if from_input { Box::new(io::stdin()) } else { Box::new(File::open(file)?) };
        let mut bytes = Vec::new();
        let is_larger = !from_input && file.metadata()?.len() > most as u64;
        if is_larger || source.take(most as u64 + 1).read_to_end(&mut bytes)? > most {
            return Err(Error::invalid(format!("{noun} can be at most {} MiB", most >> 20)));
        }
        parse(&bytes)
    };
    read().map_err(|error| error.at(if from_input { Path::new("standard input") } else { file }.display()))
}

fn status(status: &StatusReport) -> String {
    let names: Vec<&str> = status.peers.iter().map(|peer| peer.person.name.as_str()).collect();
    let with = if names.is_empty() { String::new() } else { format!(" with {}", names.join(", ")) };
    let state = format!("{}{with}. {}", status.headline, status.advice);
    let arriving =
        status.transfers.iter().map(|it| ("arriving", format!("{}: {}", it.file, share(it.received, it.size))));
    let counts = [
        ("conflicts", status.conflicts),
        ("inbox", status.inbox),
        ("players", status.players),
        ("files to come", status.missing_files),
    ];
    let rows =
        [("project", status.project.clone()), ("workspace", status.workspace.clone()), ("scene", status.scene.clone())]
            .into_iter()
            .chain([("revision", status.revision.to_string()), ("state", state)])
            .chain(counts.into_iter().filter(|(_, count)| *count > 0).map(|(name, count)| (name, count.to_string())))
            .chain(arriving)
            .chain(status.problems.iter().map(|problem| ("problem", problem.clone())));
    table(rows.map(|(name, value)| [name.to_owned(), value]), "")
}

fn schema() -> String {
    let component = |component: &weft_format::schema::ComponentSchema| {
        let rows = component.fields.iter().map(|field| {
            [
                format!("  {}", field.name),
                field.kind.to_json(&field.kind.default_value()).to_string(),
                field.help.to_owned(),
            ]
        });
        format!("{}: {}\n{}\n", component.name, component.help, table(rows, ""))
    };
    let of_entities: String = ComponentId::all().map(ComponentId::schema).map(component).collect();
    let of_assets: String = ComponentId::of_assets().map(ComponentId::schema).map(component).collect();
    format!("{of_entities}Assets have these:\n\n{of_assets}")
}

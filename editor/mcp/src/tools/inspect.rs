//! `weft_inspect`.

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value as Json, json};
use weft_core::{
    Error, Result,
    commands::{
        DiffWorkspace, ListAssets, ListConflicts, ListRuntimes, ListScripts, ProbeRuntime, ReadGameSettings, ShowAsset,
        agent::{BrowseFiles, BrowseStage, Listing, ReadSelection},
    },
};
use weft_format::schema::{ComponentId, FieldKind};
use weft_game::{Probe, Query};

use super::{Tool, change::validate, play::rounded};
use crate::{
    bounds::{ROOM, fitted, page, whole},
    session::Session,
};

const MOST_FETCHED: usize = 200;

/// Reads any of these sections in one call. Give `{}` for a section's overview. They share about 16 KB, so ask for one
/// alone to get more of it. A list that goes on says how to continue or narrow it. With no section it gives the stage.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Inspect {
    stage: Option<BrowseStage>,
    /// The components that there are. A name gives that one's fields.
    schemas: Option<Named>,
    /// Models, images, materials, sounds and fonts. A name gives that one's clips, size and uses.
    assets: Option<Named>,
    /// Each script's properties and problems, and the game's tunables and bindings. Read a text through `files`.
    scripts: Option<Search>,
    /// The Lua API: every signature, or the help of those that a search finds.
    lua: Option<Search>,
    files: Option<BrowseFiles>,
    /// What merging the open workspace into its parent would change.
    diff: Option<Skip>,
    /// Errors, warnings and conflicts in the project.
    diagnosis: Option<Nothing>,
    /// A game that is running in a player or an editor. To run one yourself, use weft_observe.
    runtime: Option<Runtime>,
    /// What the person has selected in their editor.
    selection: Option<Skip>,
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
struct Named {
    names: Vec<String>,
    skip: usize,
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
struct Search {
    /// Finds those that have any of these words.
    search: String,
    skip: usize,
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
struct Skip {
    skip: usize,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Nothing {}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
struct Runtime {
    /// Needed when several are running.
    id: Option<String>,
    path: Option<String>,
    component: Option<String>,
    skip: usize,
}

/// It is given the bytes that it may take.
type Section = Box<dyn FnOnce(&mut Session, usize) -> Result<Json>>;

impl Tool for Inspect {
    const NAME: &str = "weft_inspect";

    fn doing(&self) -> String {
        "Reading the project".to_owned()
    }

    fn run(self, session: &mut Session) -> Result<Json> {
        fn section<T: 'static>(asked: Option<T>, read: fn(T, &mut Session, usize) -> Result<Json>) -> Option<Section> {
            asked.map(|asked| Box::new(move |session: &mut Session, room| read(asked, session, room)) as Section)
        }
        let sections = [
            ("stage", section(self.stage, stage)),
            ("schemas", section(self.schemas, schemas)),
            ("assets", section(self.assets, assets)),
            ("scripts", section(self.scripts, scripts)),
            ("lua", section(self.lua, lua)),
            ("files", section(self.files, files)),
            ("diff", section(self.diff, diff)),
            ("diagnosis", section(self.diagnosis, diagnosis)),
            ("runtime", section(self.runtime, runtime)),
            ("selection", section(self.selection, selection)),
        ];
        let sections = Vec::from_iter(sections.into_iter().filter_map(|(name, read)| Some((name, read?))));
        let Some(room) = ROOM.checked_div(sections.len()) else {
            return Self { stage: Some(BrowseStage::default()), ..Self::default() }.run(session);
        };
        sections.into_iter().map(|(name, read)| Ok((name, fitted(read(session, room)?, room)))).collect()
    }
}

fn stage(asked: BrowseStage, session: &mut Session, room: usize) -> Result<Json> {
    let (skip, Listing { items, total }) = (asked.skip, session.call(asked)?);
    Ok(page(items, (skip, total), room, "continue with {skip}, or narrow with path, depth, component or search"))
}

fn schemas(Named { names, skip }: Named, _: &mut Session, room: usize) -> Result<Json> {
    let all = || ComponentId::all().chain(ComponentId::of_assets());
    let detailed = |(index, name): (usize, &String)| {
        let found = all().find(|it| it.name() == name).map_or_else(|| ComponentId::find(name), Ok);
        let schema = found.map_err(|why| Error::invalid(why).at(format_args!("schemas.names[{index}]")))?.schema();
        let fields = Json::from_iter(
            schema.fields.iter().map(|field| (field.name, format!("{} {}", describe(&field.kind), field.help))),
        );
        Ok(json!({ "name": schema.name, "help": schema.help, "fields": fields }))
    };
    let items = match names.is_empty() {
        true => all().map(|it| json!(format!("{}: {}", it.name(), it.schema().help))).collect(),
        false => names.iter().enumerate().map(detailed).collect::<Result<_>>()?,
    };
    Ok(whole(items, skip, room, "continue with {skip}"))
}

fn describe(kind: &FieldKind) -> String {
    let range = match *kind {
        FieldKind::Number { min, max, unit, .. } | FieldKind::Vector { min, max, unit, .. } => {
            format!(" from {min} to {max} {unit}")
        }
        _ => String::new(),
    };
    format!("{}{}, default {}.", kind.description(), range.trim_end(), kind.to_json(&kind.default_value()))
}

fn assets(Named { names, skip }: Named, session: &mut Session, room: usize) -> Result<Json> {
    let items = match names.is_empty() {
        true => session.call(ListAssets {})?.assets.into_iter().map(|it| json!(it.path)).collect(),
        false => {
            let details =
                names.into_iter().take(MOST_FETCHED).map(|asset| Ok(json!(session.call(ShowAsset { asset })?)));
            details.collect::<Result<_>>().map_err(|error| error.at("assets.names"))?
        }
    };
    Ok(whole(items, skip, room, "continue with {skip}"))
}

fn scripts(asked: Search, session: &mut Session, room: usize) -> Result<Json> {
    let listed = session.call(ListScripts {})?.scripts.into_iter().filter(|it| asked.finds(&it.module)).map(|it| {
        let problems = Vec::from_iter(it.problems.iter().chain(&it.warnings).map(ToString::to_string));
        json!({ "file": it.file, "kind": it.kind, "properties": it.properties, "problems": problems, "users": it.users.len() })
    });
    let mut answer = whole(listed.collect(), asked.skip, room * 3 / 4, "continue with {skip}, or narrow with search");
    answer["settings"] = fitted(json!(session.call(ReadGameSettings {})?), room / 4);
    Ok(answer)
}

fn lua(asked: Search, _: &mut Session, room: usize) -> Result<Json> {
    let entries = weft_game::api()
        .entries()
        .into_iter()
        .filter(|it| asked.finds(&format!("{} {} {}", it.owner, it.signature, it.help)));
    let line = |it: weft_game::ApiEntry| {
        if asked.search.is_empty() { it.signature } else { format!("{}  -- {}", it.signature, it.help) }
    };
    Ok(whole(entries.map(line).collect(), asked.skip, room, "continue with {skip}, or narrow with search"))
}

fn files(asked: BrowseFiles, session: &mut Session, room: usize) -> Result<Json> {
    let (skip, Listing { items, total }) = (asked.skip, session.call(asked)?);
    Ok(page(items, (skip, total), room, "continue with {skip}, or narrow with under"))
}

fn diff(Skip { skip }: Skip, session: &mut Session, room: usize) -> Result<Json> {
    let diff =
        session.call(DiffWorkspace { limit: Some(skip.saturating_add(MOST_FETCHED)), ..DiffWorkspace::default() });
    let diff = diff.map_err(|error| error.at("diff"))?;
    let changes = diff
        .changes
        .into_iter()
        .skip(skip)
        .map(|it| json!({ "kind": it.kind, "path": it.thing.path, "fields": it.fields }));
    let mut answer = page(changes, (skip, diff.total), room.saturating_sub(400), "continue with {skip}");
    (answer["parent"], answer["conflicts"]) = (diff.parent.into(), diff.conflicts.len().into());
    Ok(answer)
}

fn diagnosis(_: Nothing, session: &mut Session, room: usize) -> Result<Json> {
    let (_, mut answer) = validate(session)?;
    answer["conflicts"] = fitted(json!(session.call(ListConflicts {})?.conflicts), room / 2);
    Ok(answer)
}

fn runtime(Runtime { id, path, component, skip }: Runtime, session: &mut Session, room: usize) -> Result<Json> {
    let anywhere = weft_core::Target::default();
    let running = session.call_at(ListRuntimes {}, &anywhere)?.runtimes;
    if id.is_none() && running.len() != 1 {
        let listed = running
            .into_iter()
            .map(|it| json!({ "id": it.id, "of": it.person.name, "workspace": it.workspace, "scene": it.scene }));
        return Ok(json!({ "running": Vec::from_iter(listed) }));
    }
    let probe = Probe::Query(Query { path, component, limit: Some(MOST_FETCHED), skip: Some(skip) });
    let report =
        session.call_at(ProbeRuntime { runtime: id, probe }, &anywhere).map_err(|error| error.at("runtime"))?;
    let details = report.details.as_ref();
    let entities = report.entities.iter().map(|it| {
        rounded(json!({ "path": it.path, "worldPosition": it.world.translation, "details": details.and_then(|all| all.entities.get(&it.path)) }))
    });
    Ok(json!({
        "revision": report.revision, "tick": report.tick, "paused": report.paused,
        "state": fitted(json!(details.map(|it| &it.state)), room / 8), "scriptErrors": fitted(json!(report.script_errors), room / 8),
        "entities": page(entities, (skip, report.matches), room * 2 / 3, "continue with {skip}, or narrow with path or component"),
    }))
}

fn selection(Skip { skip }: Skip, session: &mut Session, room: usize) -> Result<Json> {
    let Some(selection) = session.call(ReadSelection {})? else { return Ok("the person has no editor open".into()) };
    let mut answer = whole(selection.entities, skip, room.saturating_sub(600), "continue with {skip}");
    (answer["workspace"], answer["scene"]) = (selection.workspace.into(), selection.scene.into());
    Ok(answer)
}

impl Search {
    fn finds(&self, text: &str) -> bool {
        let text = text.to_lowercase();
        self.search.trim().is_empty() || self.search.to_lowercase().split_whitespace().any(|word| text.contains(word))
    }
}

//! The tools. Each is the struct of its arguments, whose doc comments are what the agent reads.

mod change;
mod inspect;
mod observe;
mod play;
mod submit;
mod workspace;

use rmcp::model::{CallToolResult, ContentBlock, Tool as Described, ToolAnnotations};
use schemars::{JsonSchema, Schema, generate::SchemaSettings, transform::RecursiveTransform};
use serde::de::DeserializeOwned;
use serde_json::{Value as Json, json};
use weft_core::{Error, Result, from_json};
use weft_format::choose_among;

pub(crate) use self::observe::Observations;
use crate::{
    bounds::{ROOM, fitted},
    session::Session,
};

/// What `weft_observe` puts in its answer for the picture, which goes beside the text.
const PICTURE: &str = "png";

trait Tool: DeserializeOwned + JsonSchema {
    const NAME: &str;
    const WRITES: bool = false;

    /// For teammates to see, such as "Play-testing".
    fn doing(&self) -> String;

    /// Gives an object.
    fn run(self, session: &mut Session) -> Result<Json>;
}

struct Entry {
    name: &'static str,
    describe: fn() -> Described,
    run: fn(&mut Session, Json) -> Result<Json>,
}

const TOOLS: [Entry; 7] = [
    Entry::of::<workspace::Workspace>(),
    Entry::of::<inspect::Inspect>(),
    Entry::of::<change::Change>(),
    Entry::of::<play::Verify>(),
    Entry::of::<observe::Observe>(),
    Entry::of::<play::Profile>(),
    Entry::of::<submit::Submit>(),
];

impl Entry {
    const fn of<T: Tool>() -> Self {
        Self { name: T::NAME, describe: describe::<T>, run: run::<T> }
    }
}

pub(crate) fn all() -> Vec<Described> {
    TOOLS.iter().map(|tool| (tool.describe)()).collect()
}

/// A refusal is a result too, so that the model reads it.
pub(crate) fn call(session: &mut Session, name: &str, arguments: Json) -> CallToolResult {
    let unknown =
        || Error::not_found(format!("there is no tool {name:?}{}", choose_among(name, TOOLS.map(|it| it.name))));
    let outcome =
        TOOLS.iter().find(|tool| tool.name == name).ok_or_else(unknown).and_then(|tool| (tool.run)(session, arguments));
    let (is_refused, mut body) = (outcome.is_err(), outcome.unwrap_or_else(|error| json!({ "error": error })));
    let picture = body.as_object_mut().and_then(|body| body.shift_remove(PICTURE));

    let mut answer = match session.whereabouts() {
        Ok(it) => {
            json!({ "project": it.project, "workspace": it.workspace, "ownWorkspace": it.own, "scene": it.scene, "link": it.link })
        }
        Err(_) => json!({ "project": null, "workspace": null, "scene": null, "link": null }),
    };
    for (name, value) in fitted(body, ROOM + 1500).as_object().into_iter().flatten() {
        answer[name] = value.clone();
    }
    let picture = picture.as_ref().and_then(Json::as_str).map(|png| ContentBlock::image(png, "image/png"));
    let content = [ContentBlock::text(answer.to_string())].into_iter().chain(picture).collect();
    if is_refused { CallToolResult::error(content) } else { CallToolResult::success(content) }
}

fn run<T: Tool>(session: &mut Session, arguments: Json) -> Result<Json> {
    let tool: T = from_json(arguments, "")?;
    let doing = tool.doing();
    session.announce(Some(doing.clone()));
    let outcome = tool.run(session);
    session.announce(Some(doing));
    outcome
}

fn describe<T: Tool>() -> Described {
    // Some clients follow no `$ref`.
    let settings = SchemaSettings::draft2020_12().with(|settings| settings.inline_subschemas = true);
    // Nor do they know formats such as `uint`.
    let generator =
        settings.with_transform(RecursiveTransform(|schema: &mut Schema| _ = schema.remove("format"))).into_generator();
    let mut schema = generator.into_root_schema_for::<T>().as_object().cloned().unwrap_or_default();
    schema.retain(|name, _| !["$schema", "title"].contains(&name.as_str()));
    let description = schema.shift_remove("description").and_then(|it| Some(it.as_str()?.replace('\n', " ")));
    let annotations = ToolAnnotations::new().read_only(!T::WRITES).destructive(false).open_world(false);
    Described::new(T::NAME, description.unwrap_or_default(), schema).with_annotations(annotations)
}

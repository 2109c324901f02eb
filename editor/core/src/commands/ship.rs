//! The project as a game that stands alone.

use std::{cmp::Reverse, collections::BTreeMap, path::PathBuf, sync::Arc};

use serde::{Deserialize, Serialize};
use serde_json::Value as Json;
use ts_rs::TS;
use weft_export::{Contents, ExportError, Needs, Player, Source};
pub use weft_export::{LIST as EXPORTED_FILES, Platform, Share};
use weft_format::{EntityId, Revision, schema::ComponentId};

use super::{Command, Finding, Validate, Validation};
use crate::{Error, Location, Project, Result, Target, command, project::SETTINGS_FILE};

/// A refusal names this many of its causes.
const MOST_CAUSES: usize = 20;

#[derive(Serialize, Deserialize, TS)]
pub struct ExportGame {
    pub target: GameTarget,
    /// Of a native game. Else this machine's.
    #[ts(optional = nullable)]
    pub platform: Option<Platform>,
    /// An absolute path: a folder, or a `.zip`.
    pub output: PathBuf,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum GameTarget {
    Native,
    Web,
}

#[derive(Debug, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct ExportedGame {
    /// The file to run or open, or the archive.
    pub entry: PathBuf,
    pub revision: Revision,
    /// What takes the space, from the largest down.
    pub sizes: Vec<Share>,
    /// The files of the project that the game does not use.
    pub left_out: Vec<String>,
    pub warnings: Vec<String>,
}

#[derive(Default, Serialize, Deserialize, TS)]
pub struct ReadExportSettings {}

#[derive(Debug, Serialize, Deserialize, TS)]
pub struct ExportSettings {
    /// The file of the scene that has the `Export` component, or is to have it.
    pub scene: String,
    pub entity: EntityId,
    /// Every field of it.
    #[ts(type = "Record<string, JsonValue>")]
    pub values: Json,
    /// The paths of the first scene's cameras.
    pub cameras: Vec<String>,
}

command!("exportSettings": ReadExportSettings => ExportSettings, |_, project, target| {
    let mut editor = project.editor()?;
    let workspace = editor.locate(target)?.workspace;
    let catalog = editor.catalog(workspace)?;
    let (main, mut scenes) = (catalog.main_scene(), Vec::from_iter(catalog.scenes().map(|(scene, _)| scene)));
    scenes.retain(|&scene| !catalog.is_prefab(scene));
    scenes.sort_by_key(|&scene| (scene != main, catalog.file(scene.into())));

    let mut found = None;
    for scene in scenes {
        let cooked = editor.stage(Location { workspace, scene })?.scene();
        let holder = |(entity, _)| Some((scene, entity, cooked.components(entity).filter(|it| it.has(ComponentId::Export))?.clone()));
        found = cooked.tree().walk(None).find_map(holder);
        if found.is_some() {
            break;
        }
    }
    let (scene, entity, components) = found.unwrap_or((main, EntityId::WORLD, Default::default()));
    let values: Json = ComponentId::Export.fields().map(|it| (it.name(), it.kind().to_json(&components.value(it)))).collect();
    let first = editor.find_scene(workspace, values["scene"].as_str().unwrap_or_default()).unwrap_or(main);
    let cooked = editor.stage(Location { workspace, scene: first })?.scene();
    let cameras = cooked.tree().walk(None).filter(|&(it, _)| cooked.components(it).is_some_and(|it| it.has(ComponentId::Camera)));
    let cameras = cameras.map(|(camera, _)| cooked.tree().path(camera)).collect();
    Ok(ExportSettings { scene: editor.catalog(workspace)?.file(scene.into()), entity, values, cameras })
});

command!("exportGame": ExportGame => ExportedGame, |ExportGame { target: kind, platform, output }, project, target| {
    let folders = |name: &str| weft_link::player_folders(name, project.user.home.folder());
    let player = match (kind, platform) {
        (GameTarget::Native, _) => Player::native(platform, &weft_link::find_executable("weft-player"), folders)?,
        (GameTarget::Web, None) => Player::web(project.web_player()?)?,
        (GameTarget::Web, Some(_)) => return Err(Error::invalid("a web game runs on every platform; leave that out")),
    };
    project.library.shown("Exporting the game".to_owned(), true, |progress| {
        let (contents, revision, warnings) = project.contents(target, |fraction| {
            project.notify();
            progress.reach(fraction)
        })?;
        let (mut sizes, left_out) = (contents.shares.clone(), contents.left_out.clone());
        sizes.push(Share { name: "the player".to_owned(), bytes: player.bytes() });
        sizes.sort_by_key(|share| Reverse(share.bytes));
        Ok(ExportedGame { entry: weft_export::write(contents, player, &output)?, revision, sizes, left_out, warnings })
    })
});

/// Refuses for what is wrong with anything that the game uses, and returns the warnings about that.
fn check(project: &Project, target: &Target, needs: &Needs<'_>, validation: Validation) -> Result<Vec<String>> {
    let (files, mut editor) = (needs.files(), project.editor()?);
    let workspace = editor.locate(target)?.workspace;
    let catalog = editor.catalog(workspace)?;
    let is_used = |finding: &Finding| {
        let file = finding.scene.map_or_else(|| finding.file.clone(), |scene| catalog.file(scene.into()));
        files.contains(&file) || file == SETTINGS_FILE
    };
    let (lacks, warnings): (Vec<_>, Vec<_>) =
        validation.warnings.into_iter().filter(is_used).partition(|it| it.is_dangling);
    let findings = validation.errors.into_iter().filter(is_used).chain(lacks).map(|finding| finding.to_string());
    let causes = Vec::from_iter(findings.chain(needs.dangling().cloned()).take(MOST_CAUSES));
    if !causes.is_empty() {
        return Err(Error::refused(format!("the game cannot be exported:\n  {}", causes.join("\n  "))));
    }
    Ok(warnings.iter().map(ToString::to_string).collect())
}

impl Project {
    /// Its folder.
    pub fn web_player(&self) -> Result<PathBuf> {
        Ok(Player::find_web(&weft_link::player_folders("web", self.user.home.folder()))?)
    }

    /// With the warnings about it. `goes_on` is told how far the work has come, from 0 to 1.
    pub(super) fn contents(
        self: &Arc<Self>,
        target: &Target,
        goes_on: impl Fn(f32) -> bool,
    ) -> Result<(Contents, Revision, Vec<String>)> {
        let (source, revision, first_scene) = self.source(target)?;
        let needs = Needs::of(&source, first_scene.as_deref())?;
        let warnings = check(self, target, &needs, Validate::default().run(self, target)?)?;
        let reach =
            |fraction| goes_on(fraction).then_some(()).ok_or_else(|| Error::refused("the export was cancelled"));
        let contents = Contents::of(&needs, |asset, fraction| {
            reach(fraction).and_then(|()| self.cooked(asset)).map_err(|error| ExportError::Refused(error.message))
        })?;
        reach(1.0)?;
        Ok((contents, revision, warnings))
    }

    /// With the file of the scene that the target names, if it names one.
    fn source(&self, target: &Target) -> Result<(Source, Revision, Option<String>)> {
        let mut editor = self.editor()?;
        let Location { workspace, scene } = editor.locate(target)?;
        let catalog = editor.catalog(workspace)?.clone();
        let (id, name) = (self.folder.history_id()?.to_string(), catalog.project_name().to_owned());
        let (main_scene, scenes, prefabs) =
            (catalog.file(catalog.main_scene().into()), BTreeMap::new(), BTreeMap::new());
        let mut source = Source { id, name, main_scene, scenes, prefabs };
        for (scene, _) in catalog.scenes() {
            let list = if catalog.is_prefab(scene) { &mut source.prefabs } else { &mut source.scenes };
            list.insert(catalog.file(scene.into()), editor.follow(Location { workspace, scene })?.0);
        }
        Ok((source, editor.revision(workspace), target.scene.as_ref().map(|_| catalog.file(scene.into()))))
    }
}

impl From<ExportError> for Error {
    fn from(error: ExportError) -> Self {
        match error {
            ExportError::Refused(why) => Self::refused(why),
            ExportError::Io(path, error) => Self::io(&path, error),
        }
    }
}

#[cfg(test)]
mod tests {
    use weft_link::{Home, Network};

    use super::*;
    use crate::{Template, User};

    #[test]
    fn an_export_can_be_cancelled_after_its_last_asset() {
        let (runtime, folder) = (tokio::runtime::Runtime::new().unwrap(), tempfile::tempdir().unwrap());
        let user = User { home: Home::open(&folder.path().join("home")).unwrap(), network: Network::Loopback };
        let root = folder.path().join("game");
        let project = Project::create(&root, Template::Starter, user, runtime.handle().clone()).unwrap();
        assert!(project.contents(&Target::default(), |_| true).is_ok());
        let refusal = project.contents(&Target::default(), |fraction| fraction < 1.0).err().unwrap();
        assert_eq!(refusal.message, "the export was cancelled");
    }
}

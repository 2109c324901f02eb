//! Checking a whole project.

mod gameplay;

use std::{
    collections::{BTreeMap, BTreeSet, HashSet},
    sync::Arc,
};

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use weft_doc::WorkspaceId;
use weft_format::{
    AssetId, Components, EntityId, LayerId, Model, Revision, ScriptId, ScriptMessage,
    schema::{FieldKind, MeshAsset, Value},
};
use weft_script::Checked;
use weft_stage::{Catalog, Content, Layer, Opinion, Outline, Register, Severed};
use weft_usd::SyntaxError;

use crate::{Editor, Location, Project, command, editor::explain};

#[derive(Default, Serialize, Deserialize, TS)]
pub struct Validate {
    /// The most errors to list, and the most warnings. Else all.
    #[ts(optional = nullable)]
    pub limit: Option<usize>,
}

#[derive(Debug, Serialize, Deserialize, TS)]
pub struct Validation {
    /// Whether there is no error. There may be warnings.
    pub valid: bool,
    pub revision: Revision,
    pub errors: Vec<Finding>,
    pub warnings: Vec<Finding>,
    /// How many more the limit left out.
    pub omitted: usize,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, TS)]
pub struct Finding {
    pub file: String,
    pub line: Option<usize>,
    /// The entity's path.
    pub path: Option<String>,
    pub message: String,
    /// The scene or prefab that the file is a layer of.
    pub scene: Option<LayerId>,
    pub entity: Option<EntityId>,
    /// Whether it is about a prefab that is gone. The editor can go on without one, and an export cannot.
    #[serde(skip)]
    pub(crate) is_dangling: bool,
}

command!("validate": Validate => Validation, |Validate { limit }, project, target| {
    let mut editor = project.editor()?;
    let Location { workspace, scene } = editor.locate(target)?;
    let (content, revision) = (editor.content(workspace)?.clone(), editor.revision(workspace));
    let (conflicts, mut physical) = (editor.conflict_count(workspace)?, Vec::new());
    let sources = editor.stage(Location { workspace, scene })?.scene().gameplay().clone();
    for (scene, _) in content.catalog().scenes() {
        let cooked = editor.stage(Location { workspace, scene })?.scene();
        physical.extend(gameplay::has_moving_parts(cooked).then(|| (content.catalog().file(scene.into()), cooked.snapshot())));
    }
    drop(editor);

    let (errors, scripts) = (project.files.findings().into_iter().collect(), gameplay::load_all(&sources));
    let mut check = Check { project, content: &content, scripts, errors, warnings: BTreeSet::new(), nodes: BTreeMap::new() };
    content.catalog().scenes().for_each(|(scene, _)| check.scene(scene));
    check.assets();
    check.scripts_and_settings();
    physical.into_iter().try_for_each(|(file, snapshot)| check.start(&file, snapshot))?;
    for (file, message) in project.files.warnings(revision).iter().filter_map(|it| it.split_once(": ")) {
        if check.warnings.iter().all(|known| !message.ends_with(&known.message)) {
            let place = file.rsplit_once(':').and_then(|(file, line)| Some((file, Some(line.parse().ok()?))));
            let (file, line) = place.unwrap_or((file, None));
            check.warnings.insert(Finding { line, ..Finding::about(file, message) });
        }
    }
    if conflicts > 0 {
        check.warnings.insert(Finding::about("project.json", format!("conflicts are open ({conflicts}); see `weft conflicts`")));
    }
    let Check { errors, warnings, .. } = check;
    let (valid, found, mut editor) = (errors.is_empty(), errors.len() + warnings.len(), project.editor()?);
    let [errors, warnings] = [errors, warnings].map(|findings| {
        let listed = findings.into_iter().take(limit.unwrap_or(usize::MAX));
        Vec::from_iter(listed.map(|finding| finding.located(&mut editor, workspace, content.catalog())))
    });
    Ok(Validation { valid, revision, omitted: found - errors.len() - warnings.len(), errors, warnings })
});

impl Finding {
    pub(crate) fn about(file: &str, message: impl ToString) -> Self {
        Self {
            file: file.to_owned(),
            line: None,
            path: None,
            message: message.to_string(),
            scene: None,
            entity: None,
            is_dangling: false,
        }
    }

    fn located(self, editor: &mut Editor, workspace: WorkspaceId, catalog: &Catalog) -> Self {
        let scene = catalog.layer_in(&self.file).map(|layer| layer.scene);
        let find = |(scene, path): (LayerId, &String)| {
            editor.stage(Location { workspace, scene }).ok()?.scene().tree().find(path).ok()
        };
        Self { scene, entity: scene.zip(self.path.as_ref()).and_then(find), ..self }
    }

    pub(crate) fn at_line(file: &str, SyntaxError { line, message }: SyntaxError) -> Self {
        Self { line: Some(line), ..Self::about(file, message) }
    }
}

impl From<ScriptMessage> for Finding {
    fn from(ScriptMessage { file, line, message, .. }: ScriptMessage) -> Self {
        Self { line: line.map(|line| line as usize), ..Self::about(&file, message) }
    }
}

impl std::fmt::Display for Finding {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str(&self.file)?;
        self.line.iter().try_for_each(|line| write!(formatter, ":{line}"))?;
        self.path.iter().try_for_each(|path| write!(formatter, ": {path}"))?;
        write!(formatter, ": {}", self.message)
    }
}

struct Check<'a> {
    project: &'a Project,
    content: &'a Content,
    scripts: BTreeMap<ScriptId, Checked>,
    errors: BTreeSet<Finding>,
    warnings: BTreeSet<Finding>,
    /// The nodes of each model that entities stand for, each with where that entity is.
    nodes: BTreeMap<AssetId, Vec<(Arc<str>, Finding)>>,
}

impl Check<'_> {
    fn scene(&mut self, scene: LayerId) {
        let (content, catalog) = (self.content, self.content.catalog());
        let inner = catalog.layers(scene).iter().map(|it| Some(it.id));
        let layers: Vec<Layer> = inner.chain([None]).map(|inner| Layer { scene, inner }).collect();
        let outline = Outline::new(content, scene);
        let (mut lineage, present) = (Vec::new(), outline.nodes().iter().map(|node| node.id).collect::<HashSet<_>>());
        for node in outline.nodes() {
            lineage.truncate(node.depth);
            lineage.push(node.segment.as_str());
            let finding = |layer, message| Finding {
                path: Some(format!("/{}", lineage.join("/"))),
                ..Finding::about(&catalog.file(layer), message)
            };

            if let Some((home, written)) = node.home.zip(content.record(scene, node.id).prefab)
                && let Err(severed) = content.link(scene, written)
            {
                let list = if severed == Severed::Missing { &mut self.warnings } else { &mut self.errors };
                list.insert(Finding {
                    is_dangling: true,
                    ..finding(home, explain(severed, &catalog.file(written.into())))
                });
            }
            for source in layers.iter().filter_map(|&layer| content.source(layer, node.id)) {
                for path in weft_usd::kept_arcs(source.opinion) {
                    let folder = self.project.folder.root().join(catalog.file(source.layer)).with_file_name("");
                    let why = if folder.join(&path).exists() {
                        "is no prefab or sublayer, so Weft does not show it"
                    } else {
                        "is missing"
                    };
                    self.warnings.insert(finding(source.layer, format!("{path} {why}")));
                }
                self.script_of(source.opinion, &present, |message| finding(source.layer, message));
                for written in source.opinion.cells().prefabs().into_iter().filter(|&it| catalog.prefab(it).is_none()) {
                    let missing = explain(Severed::Missing, &catalog.file(written.into()));
                    self.warnings.insert(Finding {
                        is_dangling: true,
                        ..finding(source.layer, format!("some cells are empty: {missing}"))
                    });
                }
                let own = Opinion::compose([source.opinion].into_iter());
                self.warnings.extend(broken_references(catalog, &own).map(|it| finding(source.layer, it)));
                if let Some(MeshAsset { asset: Some(asset), node, .. }) = own.get()
                    && !matches!(&*node, "" | Model::ORIGIN)
                {
                    self.nodes.entry(asset).or_default().push((node, finding(source.layer, String::new())));
                }
            }
            let of_node =
                content.problems().range(weft_doc::Key::new(node.id, "", "")..).map_while(|(key, problem)| {
                    match Register::parse(key)? {
                        Register::Entity(entity, layer, field) if entity == node.id => Some((layer, field, problem)),
                        _ => None,
                    }
                });
            for (layer, field, problem) in of_node.filter(|(layer, ..)| layers.contains(layer)) {
                self.errors.insert(finding(layer, format!("{field} reads as its default: {problem}")));
            }
        }
    }

    fn assets(&mut self) {
        let catalog = self.content.catalog();
        for (id, asset) in catalog.each_asset() {
            self.warnings
                .extend(broken_references(catalog, &asset.components).map(|it| Finding::about(&asset.path, it)));
            match self.project.library.load(asset) {
                Some(Ok(cooked)) => {
                    for (node, finding) in self.nodes.remove(&id).unwrap_or_default() {
                        if cooked.model().is_some_and(|model| model.node(&node).is_none()) {
                            let message = format!("{} has no node {node:?}, so this draws nothing", asset.path);
                            self.warnings.insert(Finding { message, ..finding });
                        }
                    }
                }
                Some(Err(error)) => _ = self.errors.insert(Finding::about(&asset.path, error)),
                None => _ = self.warnings.insert(Finding::about(&asset.path, "it has not arrived from a peer yet")),
            }
        }
        for (key, problem) in self.content.problems() {
            if let Some(Register::Asset(id, field)) = Register::parse(key)
                && let Some(asset) = catalog.asset(id)
            {
                self.errors.insert(Finding::about(&asset.path, format!("{field} reads as its default: {problem}")));
            }
        }
    }
}

/// What is wrong with each field that names an asset.
fn broken_references(catalog: &Catalog, components: &Components) -> impl Iterator<Item = String> {
    components.explicit_values().filter_map(|(field, value)| {
        let (&FieldKind::Asset { kind }, &Value::Asset(Some(id))) = (field.kind(), value) else { return None };
        match catalog.asset(id) {
            Some(asset) if asset.kind() == kind => None,
            Some(asset) => Some(format!("{field} is {}, which is not {}", asset.path, kind.noun())),
            None => Some(format!("{field} is {}", absence(catalog, id))),
        }
    })
}

/// An asset that is not there, in words.
fn absence(catalog: &Catalog, asset: AssetId) -> String {
    let unknown = || "an asset that is not in this workspace".to_owned();
    catalog.asset_path(asset).map_or_else(unknown, |path| format!("{path}, which has been deleted"))
}

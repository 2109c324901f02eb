//! Checking a whole project.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use weft_format::{
    LayerId, Revision,
    schema::{ComponentId, Value},
};
use weft_stage::{Content, Layer, Outline, Register, Severed};

use crate::{Project, command, editor::explain};

#[derive(Serialize, Deserialize, TS)]
pub struct Validate {}

#[derive(Debug, Serialize, Deserialize, TS)]
pub struct Validation {
    /// Whether there is no error. There may be warnings.
    pub valid: bool,
    pub revision: Revision,
    pub errors: Vec<Finding>,
    pub warnings: Vec<Finding>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, TS)]
pub struct Finding {
    pub file: String,
    pub line: Option<usize>,
    /// The entity's path.
    pub path: Option<String>,
    pub message: String,
}

command!("validate": Validate => Validation, |_, project, target| {
    let (content, revision, conflicts) = project.at(target, |editor, at| {
        Ok((editor.content(at.workspace)?.clone(), editor.revision(at.workspace), editor.conflict_count(at.workspace)?))
    })?;
    let mut check = Check { project, content: &content, errors: project.files.findings().into_iter().collect(), warnings: BTreeSet::new() };
    content.catalog().scenes().for_each(|(scene, _)| check.scene(scene));
    check.assets();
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
    Ok(Validation { valid: errors.is_empty(), revision, errors: Vec::from_iter(errors), warnings: Vec::from_iter(warnings) })
});

impl Finding {
    pub(crate) fn about(file: &str, message: impl ToString) -> Self {
        Self { file: file.to_owned(), line: None, path: None, message: message.to_string() }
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
    errors: BTreeSet<Finding>,
    warnings: BTreeSet<Finding>,
}

impl Check<'_> {
    fn scene(&mut self, scene: LayerId) {
        let (content, catalog, assets) = (self.content, self.content.catalog(), self.content.catalog().assets());
        let inner = catalog.layers(scene).iter().map(|it| Some(it.id));
        let layers: Vec<Layer> = inner.chain([None]).map(|inner| Layer { scene, inner }).collect();
        let outline = Outline::new(content, scene);
        let mut lineage = Vec::new();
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
                list.insert(finding(home, explain(severed, &catalog.file(written.into()))));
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
                let mut values =
                    ComponentId::ALL.iter().flat_map(|it| it.fields()).filter_map(|it| source.opinion.value(it));
                if values.any(|value| matches!(value, Value::Asset(Some(asset)) if !assets.contains_key(asset))) {
                    self.warnings.insert(finding(source.layer, "its asset is not in this workspace".to_owned()));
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
        for asset in self.content.catalog().assets().values() {
            match self.project.library.load(asset) {
                Some(Ok(_)) => {}
                Some(Err(error)) => _ = self.errors.insert(Finding::about(&asset.path, error)),
                None => _ = self.warnings.insert(Finding::about(&asset.path, "it has not arrived from a peer yet")),
            }
        }
    }
}

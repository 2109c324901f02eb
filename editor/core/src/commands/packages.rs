//! Gameplay packages, and the editor commands that they add.

use std::{fs, path::Path};

use serde::{Deserialize, Serialize};
use serde_json::{Value as Json, json};
use ts_rs::TS;
use weft_format::{Capability, EntityReport, Package, choose_among};
use weft_import::{Sources, is_model, is_standalone};
use weft_script::Toolbox;

use crate::{
    Error, ErrorCode, Project, Result, Target, command,
    project::{Opened, built_in},
    transaction::{Applied, ImportOp, Op, Transaction, find_asset},
};

#[derive(Debug, Serialize, Deserialize, TS)]
pub struct PackageReport {
    pub name: String,
    pub version: String,
    pub description: String,
    pub hash: String,
    pub capabilities: Vec<Grant>,
    pub scripts: Vec<String>,
    pub prefabs: Vec<String>,
    /// Each with its module.
    pub components: Vec<(String, String)>,
    pub commands: Vec<String>,
}

#[derive(Debug, Serialize, Deserialize, TS)]
pub struct Grant {
    pub name: Capability,
    /// Follows "It may".
    pub meaning: String,
}

impl PackageReport {
    pub(crate) fn of(name: &str, package: &Package) -> Self {
        Self {
            name: name.to_owned(),
            version: package.version.clone(),
            description: package.description.clone(),
            hash: package.hash.clone(),
            capabilities: package
                .capabilities
                .iter()
                .map(|&name| Grant { name, meaning: name.meaning().to_owned() })
                .collect(),
            scripts: package.modules.keys().map(ToString::to_string).collect(),
            prefabs: package.prefabs.iter().cloned().collect(),
            components: package.components.iter().map(|(name, module)| (name.clone(), module.to_string())).collect(),
            commands: package.commands.keys().cloned().collect(),
        }
    }
}

#[derive(Serialize, Deserialize, TS)]
pub struct ListPackages {}

#[derive(Debug, Serialize, Deserialize, TS)]
pub struct PackageList {
    pub packages: Vec<PackageReport>,
    /// Those that come with Weft.
    pub available: Vec<PackageReport>,
}

command!("listPackages": ListPackages => PackageList, |_, project, target| {
    let settings = project.at(target, |editor, at| Ok(editor.content(at.workspace)?.settings().clone()))?;
    let available = built_in().map(|name| Opened::read(name).map(|it| PackageReport::of(name, &it.package))).collect::<Result<_>>()?;
    Ok(PackageList { packages: settings.packages.iter().map(|(name, it)| PackageReport::of(name, it)).collect(), available })
});

/// Says what a package holds and asks for. It changes nothing, and runs none of its code.
#[derive(Serialize, Deserialize, TS)]
pub struct ReviewPackage {
    /// The name of one that comes with Weft, or the absolute path of a folder or a `.zip`.
    pub source: String,
}

command!("reviewPackage": ReviewPackage => PackageReport, |ReviewPackage { source }, _, _| {
    Opened::read(&source).map(|opened| PackageReport::of(&opened.name, &opened.package))
});

/// Or upgrades it, as one step.
#[derive(Serialize, Deserialize, TS)]
pub struct InstallPackage {
    pub source: String,
    /// That of the review which the person has accepted.
    pub hash: String,
}

command!("installPackage": InstallPackage => Applied, |InstallPackage { source, hash }, project, target| {
    let opened = Opened::read(&source)?;
    if opened.package.hash != hash {
        return Err(Error::refused(format!("{source} has the hash {}, which is not the one that was accepted", opened.package.hash)));
    }
    let (folder, label) = (tempfile::tempdir()?, format!("Install {} {}", opened.name, opened.package.version));
    let imports = Transaction::new(&label, lay_out_assets(project, target, &opened, folder.path())?);
    let gather = |file: &Path| Ok(Sources::gather_within(file, folder.path())?);
    project.transact(target, &imports, gather, |editor, at, import| {
        editor.edit(at, label, |drafting| import(drafting).and_then(|()| drafting.install(&opened)))
    })
});

/// Writes its assets under `folder`. An upgrade replaces those that the project has at the same paths.
fn lay_out_assets(project: &Project, target: &Target, opened: &Opened, folder: &Path) -> Result<Vec<ImportOp>> {
    let (mut editor, mut imports) = (project.editor()?, Vec::new());
    let workspace = editor.locate(target)?.workspace;
    let content = editor.content(workspace)?;
    for (name, bytes) in opened.files.iter().filter(|(name, _)| name.starts_with("Assets/")) {
        let file = folder.join(name);
        fs::create_dir_all(file.parent().unwrap_or(folder)).and_then(|()| fs::write(&file, bytes))?;
        let is_own = content.settings().packages.contains_key(opened.name.as_str())
            && find_asset(content.catalog(), name, None).is_ok();
        let inner = name["Assets/".len()..].rsplit_once('/').map(|(inner, _)| inner.to_owned());
        imports.extend((is_model(&file) || is_standalone(&file)).then(|| ImportOp {
            file,
            at: None,
            folder: inner,
            replace: is_own.then(|| name.clone()),
        }));
    }
    Ok(imports)
}

#[derive(Serialize, Deserialize, TS)]
pub struct RemovePackage {
    pub name: String,
}

command!("removePackage": RemovePackage => Applied, |RemovePackage { name }, project, target| {
    project.at(target, |editor, at| editor.edit(at, format!("Remove the package {name}"), |drafting| drafting.uninstall(&name)))
});

/// Runs a package's command. It changes nothing.
#[derive(Serialize, Deserialize, TS)]
pub struct ProposeCommand {
    pub package: String,
    pub command: String,
    /// Paths or ids.
    pub selection: Vec<String>,
}

#[derive(Debug, Serialize, Deserialize, TS)]
pub struct Proposal {
    /// It has been tried, and would apply.
    pub transaction: Transaction,
    /// Each op, in words.
    pub steps: Vec<String>,
    pub warnings: Vec<String>,
}

command!("proposeCommand": ProposeCommand => Proposal, |ProposeCommand { package, command, selection }, project, target| {
    let (gameplay, selection) = project.at(target, |editor, at| {
        let scene = editor.stage(at)?.scene();
        let report = |reference: &String| {
            let entity = scene.tree().find(reference)?;
            Ok(scene.components(entity).map(|it| EntityReport::new(scene.tree(), entity, it, &scene.world_matrix(Some(entity)))))
        };
        Ok((scene.gameplay().clone(), selection.iter().map(report).collect::<Result<Vec<_>>>()?))
    })?;
    let packages = &gameplay.settings.packages;
    let own = packages.get(package.as_str()).ok_or_else(|| Error::not_found(format!("there is no package {package:?}{}", choose_among(&package, packages.keys().map(|it| &**it)))))?;
    let module = own.commands.iter().find(|(label, _)| label.eq_ignore_ascii_case(&command) && own.capabilities.contains(&Capability::Editor));
    let missing = || Error::not_found(format!("{package} has no command {command:?}{}", choose_among(&command, own.commands.keys().map(String::as_str))));
    let (label, module) = module.ok_or_else(missing)?;

    let result = Toolbox::new(&gameplay).and_then(|it| it.call(module, "propose", &[json!({ "selection": selection })])).map_err(Error::refused)?;
    let ops = result.and_then(|values| values.into_iter().next()).filter(Json::is_array);
    let ops = ops.ok_or_else(|| Error::refused(format!("{label} has nothing to propose for this selection")))?;
    let transaction = Transaction::from_json(json!({ "label": label, "ops": ops }))?;
    if let Some(index) = transaction.ops.iter().position(|step| !edits_entities(&step.op)) {
        return Err(Error::new(ErrorCode::Denied, format!("ops[{index}]: a package's command can only add, change, arrange and delete entities")));
    }
    let warnings = project.at(target, |editor, at| editor.rehearse(at, |drafting| drafting.run(&transaction)))?.warnings;
    Ok(Proposal { steps: transaction.ops.iter().map(|step| step.op.label()).collect(), transaction, warnings })
});

fn edits_entities(op: &Op) -> bool {
    use Op::*;

    matches!(
        op,
        Add(_)
            | Set(_)
            | Clear(_)
            | Remove(_)
            | Reparent(_)
            | Rename(_)
            | Delete(_)
            | Duplicate(_)
            | Place(_)
            | Group(_)
            | PaintTiles(_)
            | KeyOp(_)
            | Activate(_)
    )
}

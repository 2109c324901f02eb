//! Taking in the scripts and the game's settings that were edited outside Weft.

mod base;
mod scripts;
mod settings;

use std::mem::take;

use blake3::Hash;
use weft_doc::{ChangeHash, Key, WorkspaceId};
use weft_format::ScriptId;
use weft_stage::Register;

use self::base::{Base, base_of};
pub(super) use self::settings::print as print_settings;
pub(crate) use self::settings::{SETTINGS_FILE, is_settings_file};
use super::{
    State,
    record::{Entry, Record, Version},
    scan::script_files,
};
use crate::{ErrorCode, Folder, Location, Project, Result, Topic, commands::Finding, transaction::Drafting};

/// What is to be taken into one workspace.
#[derive(Default)]
pub(super) struct Texts {
    edits: Vec<Edit>,
    warnings: Vec<String>,
    pub(super) refused: Vec<Finding>,
}

/// One saved file.
struct Edit {
    file: String,
    hash: Hash,
    /// With LF line ends, and settings as Weft would print them.
    text: String,
    /// The version that it was made from, if one is known.
    base: Option<Base>,
    subject: Subject,
}

enum Subject {
    /// `name` is given if the script is new, has been deleted, or has had its file renamed.
    Script {
        id: ScriptId,
        name: Option<String>,
    },
    Settings(Box<settings::Edited>),
}

/// Makes one change for each workspace that the files show, and returns why some cannot be taken in.
pub(super) fn take_in(project: &Project, state: &mut State) -> Result<Vec<Finding>> {
    let (mut changed, mut refused) = (changed_files(&project.folder, state), Vec::new());
    while let Some(&(shown, _)) = changed.first() {
        let files = Vec::from_iter(changed.extract_if(.., |(other, _)| *other == shown).map(|(_, file)| file));
        let workspace = shown.unwrap_or(project.editor()?.current());
        let mut texts = Texts::read(project, state, workspace, files)?;
        match texts.commit(project, state, workspace) {
            Err(error) if matches!(error.code, ErrorCode::Io | ErrorCode::DiskFull) => return Err(error),
            Err(error) => refused.extend(texts.edits.iter().map(|edit| Finding::about(&edit.file, &error))),
            Ok(()) => {}
        }
        refused.append(&mut texts.refused);
    }
    Ok(refused)
}

/// Each with the workspace that it showed.
fn changed_files(folder: &Folder, State { record, scanner, .. }: &mut State) -> Vec<(Option<WorkspaceId>, String)> {
    let files = script_files(folder).into_iter().chain([SETTINGS_FILE.to_owned()]);
    let changed = files.filter(|file| scanner.hash(folder, file).is_some_and(|hash| !record.is_ours(file, hash)));
    changed.map(|file| (record.workspace_of(&file), file)).collect()
}

impl Texts {
    /// For the first change of a project that starts from its files.
    pub(super) fn everything(project: &Project, state: &mut State, workspace: WorkspaceId) -> Result<Self> {
        let files = changed_files(&project.folder, state).into_iter().map(|(_, file)| file).collect();
        Self::read(project, state, workspace, files)
    }

    fn read(project: &Project, state: &State, workspace: WorkspaceId, files: Vec<String>) -> Result<Self> {
        let (mut texts, listed) = (Self::default(), script_files(&project.folder));
        for file in files {
            let read = match file.as_str() {
                SETTINGS_FILE => settings::read(project, &state.record, workspace)?.map(Some),
                _ => scripts::read(project, &state.record, workspace, (&file, &listed), &texts.edits)?,
            };
            match read {
                Ok(Some(edit)) => texts.add(project, workspace, edit)?,
                Ok(None) => {}
                Err(finding) => texts.refused.push(finding),
            }
        }
        Ok(texts)
    }

    /// An older version, saved as it was, is a wish to go back. But it may as well be a stale buffer, so it must be
    /// saved twice to take a teammate's work out.
    fn add(&mut self, project: &Project, workspace: WorkspaceId, mut edit: Edit) -> Result<()> {
        let (topic, file) = (edit.topic(), &edit.file);
        if let Some(base) = edit.base.as_mut()
            && let Some(latest) = base.latest.take()
        {
            let mut editor = project.editor()?;
            if base.text != edit.text {
                self.warnings
                    .push(format!("{file}: it was edited from an older version; what was written since is kept"));
            } else if editor.has_teammates_work(workspace, topic, &base.heads)? {
                let advice = "to take their work out, save it once more";
                self.warnings
                    .push(format!("{file}: this older version lacks a teammate's work, which is kept; {advice}"));
                base.heads = editor.heads(workspace);
            } else {
                *base = Base { heads: editor.heads(workspace), ..*latest };
            }
        }
        self.edits.push(edit);
        Ok(())
    }

    /// An edit that cannot be applied moves to those that are refused. Only the settings can be such a one.
    pub(super) fn apply(&mut self, drafting: &mut Drafting<'_>) {
        for edit in take(&mut self.edits) {
            let base = edit.base.as_ref().map(|base| base.text.as_str());
            let applied = match &edit.subject {
                Subject::Script { id, name } => {
                    scripts::apply(drafting, (*id, name.as_deref()), base, &edit.text);
                    Ok(())
                }
                Subject::Settings(edited) => edited.apply(drafting, base),
            };
            match applied {
                Ok(()) => self.edits.push(edit),
                Err(finding) => self.refused.push(finding),
            }
        }
    }

    /// Notes that the files have been taken in, by the change that led to `heads`.
    pub(super) fn record(&self, folder: &Folder, record: &mut Record, heads: &[String]) -> Result<()> {
        for Edit { file, hash, text, base, subject } in &self.edits {
            let entry = match subject {
                Subject::Script { id, .. } => Entry::script(*hash, *id),
                Subject::Settings(_) => Entry::settings(*hash),
            };
            // The buffer that was saved has seen no more of anyone else's work than its base had.
            let seen = base.as_ref().map_or(heads.to_vec(), |it| it.heads.iter().map(ChangeHash::to_string).collect());
            let base = base.as_ref().map(|base| base.hash.to_string());
            record.add_version(
                folder,
                &entry,
                Version { base, ..Version::new(text.as_bytes(), seen) },
                text.as_bytes(),
            )?;
            record.files.insert(file.clone(), entry);
        }
        Ok(())
    }

    fn commit(&mut self, project: &Project, state: &mut State, workspace: WorkspaceId) -> Result<()> {
        let mut editor = project.editor()?;
        let location = Location { workspace, scene: editor.catalog(workspace)?.main_scene() };
        let mut seen = None;
        if let Some(settings) = self.edits.iter().find(|edit| edit.topic() == Topic::Settings) {
            seen = settings.base.as_ref().map(|base| base.heads.clone());
            // So that settings which fail halfway leave nothing in the change.
            editor.rehearse(location, |drafting| {
                self.apply(drafting);
                Ok(())
            })?;
        }
        let label = match &self.edits[..] {
            [] => return Ok(()),
            [edit] => format!("Edit {} outside Weft", edit.file),
            edits => format!("Edit {} files outside Weft", edits.len()),
        };
        let is_setting = |key: &Key| matches!(Register::parse(key), Some(Register::Tunable(_) | Register::Binding(_)));
        let applied = editor.edit_since(
            location,
            label,
            |key| seen.as_deref().filter(|_| is_setting(key)),
            |drafting| {
                self.apply(drafting);
                Ok(())
            },
        )?;
        let heads: Vec<String> = editor.heads(workspace).iter().map(ChangeHash::to_string).collect();
        drop(editor);

        self.record(&project.folder, &mut state.record, &heads)?;
        self.warnings.extend(applied.warnings);
        self.warnings.iter().for_each(|warning| tracing::warn!("{warning}"));
        (state.record.revision, state.record.warnings) = (None, Some((applied.revision, take(&mut self.warnings))));
        state.record.save(&project.folder)?;
        project.notify();
        Ok(())
    }
}

impl Edit {
    fn topic(&self) -> Topic {
        match self.subject {
            Subject::Script { id, .. } => Topic::Script(id),
            Subject::Settings(_) => Topic::Settings,
        }
    }
}

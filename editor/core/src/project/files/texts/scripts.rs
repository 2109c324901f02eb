//! Reading a file under `Scripts/`, and telling which script it is.
//!
//! Nothing here is random, so two peers that take in the same file write the same registers.

use std::sync::Arc;

use blake3::Hash;
use weft_doc::WorkspaceId;
use weft_format::{ScriptId, ScriptSource};
use weft_stage::Scripts;

use super::{Edit, Subject, base::keeps_most_of, base_of};
use crate::{
    Folder, Project, Result,
    commands::Finding,
    project::files::{reading::load_text, record::Record},
    transaction::{Drafting, check_script_name},
};

/// `None` for a file that has only just been made. `others` are the edits that have been read before it.
pub(super) fn read(
    project: &Project,
    record: &Record,
    workspace: WorkspaceId,
    (file, listed): (&str, &[String]),
    others: &[Edit],
) -> Result<Result<Option<Edit>, Finding>> {
    let loaded = load(&project.folder, file);
    let (folder, mut editor) = (&project.folder, project.editor()?);
    let reader = Reader { folder, record, scripts: editor.content(workspace)?.scripts(), file, listed, others };
    Ok(loaded.and_then(|(name, text, hash)| reader.edit(name, text, hash)))
}

pub(super) fn apply(
    drafting: &mut Drafting<'_>,
    (script, name): (ScriptId, Option<&str>),
    base: Option<&str>,
    text: &str,
) {
    let before = drafting.content().scripts().module(script);
    if let Some(name) = name {
        drafting.name_script(script, name);
    }
    drafting.write_text(script, base, text);
    if let Some(before) = before.filter(|_| name.is_some()) {
        drafting.warn_of_requirers(&before);
    }
}

/// The script's name, its text, and the hash of the file.
fn load<'a>(folder: &Folder, file: &'a str) -> Result<(&'a str, String, Hash), Finding> {
    let name = check_script_name(file).map_err(|error| Finding::about(file, error))?;
    let (text, hash) = load_text(folder, file, ScriptSource::MAX_BYTES)?;
    match weft_script::syntax_error(&format!("scripts.{name}"), &text) {
        Some(error) => Err(Finding { file: file.to_owned(), ..error.into() }),
        None => Ok((name, text, hash)),
    }
}

struct Reader<'a> {
    folder: &'a Folder,
    record: &'a Record,
    scripts: &'a Scripts,
    file: &'a str,
    /// Every file under `Scripts/`.
    listed: &'a [String],
    others: &'a [Edit],
}

impl Reader<'_> {
    fn edit(&self, name: &str, text: String, hash: Hash) -> Result<Option<Edit>, Finding> {
        let (file, namesake) = (self.file, self.scripts.find(&format!("scripts.{name}")));
        let (id, is_named_anew) = match self.record.script_in(file).filter(|&it| self.scripts.knows(it)) {
            Some(shown) => (self.nearest_namesake(shown, &text), false),
            None if text.trim().is_empty() && namesake.is_none() => return Ok(None),
            None if let Some(twin) = self.twin() => {
                return Err(Finding::about(file, format!("it differs from {twin} only in letter case; rename one")));
            }
            None if let Some(moved) = self.moved(&text) => (moved, true),
            // With a record that does not list the file, it was made while a teammate made a script of that name.
            None => match namesake.filter(|&it| self.record.workspace.is_none() || *self.scripts.text(it) == text) {
                Some(namesake) => (namesake, false),
                None => (self.new_id(name, &text), true),
            },
        };
        let base = base_of(self.folder, self.record.versions_of_script(id), &text);
        let earlier: Arc<str> = base.as_ref().map_or_else(|| self.scripts.text(id), |base| base.text.as_str().into());
        if is_cut_short(&text, &earlier) {
            let line = Some(text.lines().count().max(1));
            return Err(Finding { line, ..Finding::about(file, "it ends before it returns anything") });
        }
        let name = (is_named_anew || !self.scripts.is_live(id)).then(|| name.to_owned());
        Ok(Some(Edit { file: file.to_owned(), hash, text, base, subject: Subject::Script { id, name } }))
    }

    /// A teammate's script of the same name may have taken the file since it was opened.
    fn nearest_namesake(&self, shown: ScriptId, text: &str) -> ScriptId {
        let name = self.scripts.name(shown);
        let others = self.scripts.each().map(|(id, _)| id).filter(|&id| id != shown && self.scripts.name(id) == name);
        let others: Vec<ScriptId> = others.collect();
        if others.is_empty() {
            return shown;
        }
        let distance = |id| Some((base_of(self.folder, self.record.versions_of_script(id), text)?.distance, id));
        [shown].into_iter().chain(others).filter_map(distance).min_by_key(|it| it.0).map_or(shown, |it| it.1)
    }

    /// Another script's file that many systems could not tell from this one.
    fn twin(&self) -> Option<&str> {
        let is_there = |file: &&String| self.record.script_in(file).is_some() && self.is_listed(file);
        let mut known = self.others.iter().map(|edit| &edit.file).chain(self.record.files.keys().filter(is_there));
        known.find(|other| *other != self.file && other.to_lowercase() == self.file.to_lowercase()).map(String::as_str)
    }

    /// The script whose file is gone, and was like this one.
    fn moved(&self, text: &str) -> Option<ScriptId> {
        let is_taken =
            |id| self.others.iter().any(|it| matches!(it.subject, Subject::Script { id: other, .. } if other == id));
        let candidate = |file: &String| {
            let id = self.record.script_in(file).filter(|&id| self.scripts.is_live(id) && !is_taken(id))?;
            let base = base_of(self.folder, self.record.versions_of_script(id), text)?;
            keeps_most_of(&base.text, text).then_some((base.distance, id))
        };
        self.record.files.keys().filter(|file| !self.is_listed(file)).filter_map(candidate).min().map(|(_, id)| id)
    }

    /// By its exact name, even where letter case does not count.
    fn is_listed(&self, file: &str) -> bool {
        self.listed.iter().any(|listed| listed == file)
    }

    fn new_id(&self, name: &str, text: &str) -> ScriptId {
        let mut ids =
            blake3::Hasher::new().update(name.as_bytes()).update(b"\n").update(text.as_bytes()).finalize_xof();
        loop {
            let mut id = ScriptId([0; 8]);
            ids.fill(&mut id.0);
            if !self.scripts.knows(id) {
                return id;
            }
        }
    }
}

/// Whether a text that compiles is most likely half written all the same.
fn is_cut_short(text: &str, earlier: &str) -> bool {
    let returns = |text: &str| text.lines().any(|line| line.starts_with("return"));
    returns(earlier) && !returns(text) && earlier.starts_with(text.trim_end())
}

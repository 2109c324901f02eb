//! The `script` op, and finding scripts by what people call them.

use weft_doc::{Value, Writer, plain_text};
use weft_format::{ScriptId, ScriptSource, did_you_mean, schema::ComponentId};
use weft_script::EXAMPLES;
use weft_stage::{EntityField, Register, ScriptField, Scripts, module_field, store_burst};

use super::{
    fault::{At, Checked, refuse, required},
    names::check_portable,
    usage::{listed, opinions, script_uses},
    *,
};
use crate::three_way::reconcile;

impl Drafting<'_> {
    pub(super) fn script_op(&mut self, op: &ScriptOp) -> Checked {
        let find = || find_script(self.content().scripts(), &op.module).at("module");
        match op.action {
            ScriptAction::Write | ScriptAction::Add => self.write_script(op),
            ScriptAction::Rename => self.rename_script(find()?, required(op.to.as_deref(), "to")?),
            ScriptAction::Delete => self.delete_script(find()?, op.force == Some(true)),
        }
    }

    /// Lays the difference between `base` and `contents` on a script's text. With no base, that text is the base.
    /// Peers who make the same edit while apart write the same burst, so it is made once.
    pub(crate) fn write_text(&mut self, script: ScriptId, base: Option<&str>, contents: &str) {
        let (scripts, contents) = (self.content().scripts(), plain_text(contents));
        let (present, file) =
            (scripts.text(script), ScriptSource::file_of(&scripts.module(script).unwrap_or_default()));
        let (text, overruled) = match base.map(plain_text).filter(|base| *base != *present) {
            Some(base) => reconcile(&base, &present, &contents),
            None => (contents, Vec::new()),
        };
        let burst = scripts.bursts(script).write(None, &text, Writer::Derived);
        self.write(burst.iter().map(|burst| store_burst(script, burst)).collect());
        for line in overruled {
            self.warn(format!(
                "{file}:{line}: this replaces another edit of the same words; `weft log {file}` has that one"
            ));
        }
    }

    /// Makes a script, brings one back, or renames one.
    pub(crate) fn name_script(&mut self, script: ScriptId, name: &str) {
        if let Some(module) = self.content().scripts().module(script) {
            self.pin_references(script, &module);
        }
        let fields = [(ScriptField::Name, name.into()), (ScriptField::Deleted, Value::Null)];
        self.write(fields.map(|(field, value)| (Register::Script(script, field).key(), value)).into());
    }

    fn write_script(&mut self, op: &ScriptOp) -> Checked {
        let (contents, found) = (contents(op)?, find_script(self.content().scripts(), &op.module));
        let script = match found {
            Ok(_) if op.action == ScriptAction::Add => {
                return refuse("module", format_args!("there is a script {} already; choose another name", op.module));
            }
            Ok(script) => script,
            Err(error) if contents.is_none() && op.action == ScriptAction::Write => return Err(error).at("module"),
            Err(_) => {
                let name = check_script_name(&op.module).at("module")?;
                let script = ScriptId(self.random.u64(..).to_be_bytes());
                self.name_script(script, name);
                script
            }
        };
        let is_new = self.content().scripts().text(script).is_empty();
        let usual = EXAMPLES.first().filter(|_| op.action == ScriptAction::Add).map(|example| example.text);
        if let Some(contents) = contents.or(usual) {
            self.write_text(script, op.base.as_deref().filter(|_| !is_new), contents);
            check_size(self.content().scripts().text(script).len()).at("contents")?;
        }

        let module = self.content().scripts().module(script).unwrap_or_default();
        let data: Fields = [(module_field().name().to_owned(), (*module).into())].into_iter().collect();
        for (index, entity) in op.attach.iter().enumerate() {
            let set = Set { entity: entity.clone(), component: ComponentId::Script.name().into(), data: data.clone() };
            self.run_op(set).at(format_args!("attach[{index}]"))?;
        }
        Ok(())
    }

    fn rename_script(&mut self, script: ScriptId, to: &str) -> Checked {
        let (scripts, name) = (self.content().scripts(), check_script_name(to).at("to")?);
        if scripts.find(&format!("scripts.{name}")).is_some_and(|other| other != script) {
            return refuse("to", format_args!("there is a script {to} already; choose another name"));
        }
        let old = scripts.module(script).unwrap_or_default();
        self.name_script(script, name);
        self.warn_of_requirers(&old);
        Ok(())
    }

    fn delete_script(&mut self, script: ScriptId, is_forced: bool) -> Checked {
        let module = self.content().scripts().module(script).unwrap_or_default();
        if let Some(users) = listed(&script_uses(self.content(), script)) {
            if !is_forced {
                return refuse(
                    "module",
                    format_args!("{module} is run by {users}; change those, or force the deletion"),
                );
            }
            self.warn(format!("{module} was still run by {users}"));
        }
        self.write(vec![(Register::Script(script, ScriptField::Deleted).key(), Value::Bool(true))]);
        self.warn_of_requirers(&module);
        Ok(())
    }

    /// A `Script` that was given its module before there was one holds the name, which would not survive a rename.
    fn pin_references(&mut self, script: ScriptId, module: &str) {
        let content = self.content();
        let is_named = |opinion: &weft_stage::Opinion| matches!(opinion.value(module_field()), Some(weft_format::schema::Value::Text(it)) if **it == *module);
        let all = content.catalog().scenes().flat_map(|(scene, _)| opinions(content, scene));
        let keys = all.filter(|it| is_named(it.2)).map(|it| EntityField::Field(module_field()).key(it.1, it.0));
        self.write(keys.map(|key| (key, Value::Text(script.to_string()))).collect());
    }

    pub(crate) fn warn_of_requirers(&mut self, gone: &str) {
        let (scripts, quoted) = (self.content().scripts(), [format!("\"{gone}\""), format!("'{gone}'")]);
        let mut warnings = Vec::new();
        for (script, module) in scripts.each().filter(|_| scripts.find(gone).is_none()) {
            let requires = |line: &str| line.contains("require") && quoted.iter().any(|name| line.contains(name));
            warnings.extend(
                scripts
                    .text(script)
                    .lines()
                    .position(requires)
                    .map(|index| format!("{}:{}: it still requires {gone}", ScriptSource::file_of(module), index + 1)),
            );
        }
        warnings.into_iter().for_each(|warning| self.warn(warning));
    }
}

/// By id, module, name or file, in any letter case.
pub(crate) fn find_script(scripts: &Scripts, reference: &str) -> Result<ScriptId> {
    let module = module_of(reference);
    scripts.find(&module).or(reference.parse().ok().filter(|&id| scripts.is_live(id))).ok_or_else(|| {
        let hint = did_you_mean(&module, scripts.each().map(|(_, module)| &**module));
        Error::not_found(format!("there is no script {module:.200}{hint}"))
    })
}

/// Likewise, or else one that has been deleted.
pub(crate) fn find_any_script(scripts: &Scripts, reference: &str) -> Result<ScriptId> {
    let module = module_of(reference).to_lowercase();
    let is_it = |&script: &ScriptId| scripts.module(script).is_some_and(|it| it.to_lowercase() == module);
    find_script(scripts, reference).or_else(|error| scripts.deleted().find(is_it).ok_or(error))
}

pub(crate) fn source_of(scripts: &Scripts, script: ScriptId) -> ScriptSource {
    ScriptSource { module: scripts.module(script).unwrap_or_default(), text: scripts.text(script) }
}

/// Whether a path that may be an entity's or an asset's is a script's file or module.
pub(crate) fn is_script_path(path: &str) -> bool {
    after_prefix(path).is_some()
}

pub(super) fn module_of(reference: &str) -> String {
    format!("scripts.{}", name_in(reference))
}

/// The name in a module or in a script's file. It must suit Lua, and every system's files.
pub(crate) fn check_script_name(reference: &str) -> Result<&str> {
    let name = name_in(reference);
    if ScriptSource::name_of(&module_of(reference)).is_some() {
        return check_portable(name);
    }
    let plain: String = name.chars().take(40).map(|it| if it.is_alphanumeric() { it } else { '_' }).collect();
    let (most, plain) = (ScriptSource::MAX_NAME_BYTES, if plain.is_empty() { "Spin" } else { &plain });
    Err(Error::invalid(format!(
        "{:?} is not a script's name, which is up to {most} letters, digits and _; try {plain:?}",
        &name[..name.floor_char_boundary(most)]
    )))
}

fn name_in(reference: &str) -> &str {
    let name = after_prefix(reference.trim()).unwrap_or(reference.trim());
    name.rsplit_once('.').filter(|(_, extension)| extension.eq_ignore_ascii_case("lua")).map_or(name, |(stem, _)| stem)
}

fn after_prefix(reference: &str) -> Option<&str> {
    let (prefix, rest) = reference.split_once(['.', '/', '\\'])?;
    prefix.eq_ignore_ascii_case("scripts").then_some(rest)
}

fn contents(op: &ScriptOp) -> Checked<Option<&str>> {
    op.base.iter().try_for_each(|base| check_size(base.len())).at("base")?;
    match (&op.contents, &op.example) {
        (Some(_), Some(_)) => Err(Error::invalid("give contents or an example, and not both")).at("example"),
        (Some(contents), None) => check_size(contents.len()).map(|()| Some(contents.as_str())).at("contents"),
        (None, Some(name)) => {
            let found = EXAMPLES.iter().find(|example| example.name.eq_ignore_ascii_case(name));
            let hint = || did_you_mean(name, EXAMPLES.iter().map(|example| example.name));
            let missing = || Error::not_found(format!("there is no example {name:?}{}", hint()));
            found.map(|example| Some(example.text)).ok_or_else(missing).at("example")
        }
        (None, None) => Ok(None),
    }
}

fn check_size(bytes: usize) -> Result<()> {
    if bytes > ScriptSource::MAX_BYTES {
        let most = ScriptSource::MAX_BYTES >> 20;
        return Err(Error::invalid(format!("a script can be at most {most} MiB; split it, and use `require`")));
    }
    Ok(())
}

//! Checking scripts, what entities say of them, and physics.

use std::{
    collections::{BTreeMap, HashSet},
    fs,
};

use weft_animation::{Animations, Moment};
use weft_format::{
    EntityId, Gameplay, Scene, ScriptId, ScriptSource,
    schema::{ComponentId, Property, Value},
};
use weft_game::Sequence;
use weft_physics::Physics;
use weft_runtime::World;
use weft_script::Checked;
use weft_stage::{Catalog, EntityField, Opinion, Register, module_field};

use super::{Check, Finding};
use crate::{
    Result,
    project::SETTINGS_FILE,
    transaction::{find_script, named_entities, suits},
};

/// What each script says of itself.
pub(super) fn load_all(gameplay: &Gameplay) -> BTreeMap<ScriptId, Checked> {
    gameplay.scripts.iter().map(|(&id, it)| (id, weft_script::check(&it.module, &it.text, gameplay))).collect()
}

/// Whether [`Check::start`] has anything to try.
pub(super) fn has_moving_parts(scene: &Scene) -> bool {
    use ComponentId::{Animator, Character, Collider, Joint, RigidBody, Step, Timeline};

    let physical = [RigidBody, Collider, Joint, Character, Animator, Timeline, Step];
    let mut components = scene.tree().walk(None).filter_map(|(entity, _)| scene.components(entity));
    components.any(|components| physical.iter().any(|&component| components.has(component)))
}

impl Check<'_> {
    pub(super) fn scripts_and_settings(&mut self) {
        let (content, scripts) = (self.content, self.content.scripts());
        self.errors.extend(self.scripts.values().flat_map(|checked| checked.problems.clone()).map(Finding::from));
        for (script, module) in scripts.each() {
            if let Some(name) = scripts.name(script).filter(|&name| ScriptSource::name_of(module) != Some(name)) {
                let message = format!("it was named {name}, as another script was; rename one of them");
                self.warnings.insert(Finding::about(&ScriptSource::file_of(module), message));
            }
        }
        for (name, value) in &content.settings().tunables {
            let message = lost_asset(content.catalog(), value).map(|why| format!("tunables.{name} is {why}"));
            self.warnings.extend(message.map(|message| Finding::about(SETTINGS_FILE, message)));
        }
        self.errors.extend(content.problems().iter().filter_map(|(key, problem)| match Register::parse(key)? {
            Register::Burst(script, _) => {
                Some(Finding::about(&ScriptSource::file_of(&scripts.source(script)?.module), problem))
            }
            Register::Tunable(name) | Register::Binding(name) => {
                Some(Finding::about(SETTINGS_FILE, format!("{}.{name} is left out: {problem}", key.subject())))
            }
            _ => None,
        }));
        for (name, package) in &content.settings().packages {
            let text_of =
                |module| scripts.find(module).map(|script| blake3::hash(scripts.text(script).as_bytes()).to_string());
            let altered = package.modules.iter().filter(|&(module, hash)| text_of(module).as_ref() != Some(hash));
            let message = format!(
                "it is not as the package {name} {} has it; install that again to have it back",
                package.version
            );
            self.warnings.extend(altered.map(|(module, _)| Finding::about(&ScriptSource::file_of(module), &message)));
        }
        let entries = fs::read_dir(self.project.folder.root().join("Scripts")).into_iter().flatten().flatten();
        let folders = entries.filter(|it| it.path().is_dir()).map(|it| format!("Scripts/{}", it.file_name().display()));
        let folders = folders.filter(|folder| !folder.starts_with("Scripts/."));
        self.warnings
            .extend(folders.map(|it| Finding::about(&it, "modules do not nest, so nothing in it is a script")));
    }

    /// What one layer says of an entity's script. `present` has every entity of its scene.
    pub(super) fn script_of(
        &mut self,
        opinion: &Opinion,
        present: &HashSet<EntityId>,
        finding: impl Fn(String) -> Finding,
    ) {
        if opinion.has(ComponentId::Script) != Some(true) {
            return;
        }
        let (scripts, mut declared) = (self.content.scripts(), [].as_slice());
        if let Some(Value::Text(stored)) = opinion.value(module_field()).filter(|it| **it != Value::Text("".into())) {
            let module = scripts.resolve(stored);
            match find_script(scripts, &module).map(|script| self.scripts.get(&script)) {
                Ok(Some(Checked { kind: None, problems, .. })) if problems.is_empty() => {
                    self.warnings.insert(finding(format!("{module} returns no behavior or system, so nothing runs")));
                }
                Ok(checked) => declared = checked.map_or(declared, |checked| &checked.properties),
                Err(error) => _ = self.errors.insert(finding(error.message)),
            }
        }
        for field in opinion.fields() {
            let EntityField::Property(name) = field else { continue };
            let Some(value) = opinion.property(name) else { continue };
            let unsuited = declared.iter().find(|it| it.name == name.as_str() && !suits(it.kind, value));
            let why = unsuited.map(|it| format!("{}, and its script declares a {}", value.to_json(), it.kind.name()));
            let why = why.or_else(|| lost_asset(self.content.catalog(), value));
            self.warnings.extend(why.map(|why| finding(format!("{field} is {why}"))));
        }
        let lost = named_entities(opinion)
            .filter(|(it, target)| matches!(it, EntityField::Property(_)) && !present.contains(target));
        self.warnings.extend(lost.map(|(field, _)| finding(format!("{field} is an entity that is not in the scene"))));
    }

    /// Builds a scene's bodies, joints, clips and tracks as a game would, and reports what had to be left out.
    pub(super) fn start(&mut self, file: &str, snapshot: weft_format::Snapshot) -> Result<()> {
        let mut world = World::default();
        world.load(snapshot)?;
        let (loaded, mut animations) = (self.project.loaded(&world, None).0, Animations::default());
        let mut warnings = Physics::new(&world, &loaded).take_warnings();
        animations.advance(&mut world, &loaded, 0.0);
        warnings.extend(animations.problems.take());
        warnings
            .extend(world.with_component(ComponentId::Timeline).flat_map(|it| Moment::of(&world, it, 0.0).problems));
        for step in world.with_component(ComponentId::Step) {
            let problems = match Sequence::root_of(&world, step) {
                Some(root) if root == step => Sequence::compile(&world, root).problems,
                Some(_) => Vec::new(),
                None => vec![(step, "it is not inside an on step")],
            };
            warnings
                .extend(problems.iter().map(|(step, why)| format!("{} does nothing: {why}", world.tree().path(*step))));
        }
        for warning in warnings {
            self.warnings.insert(match warning.split_once(' ').filter(|_| warning.starts_with('/')) {
                Some((path, flaw)) => {
                    Finding { path: Some(path.to_owned()), ..Finding::about(file, format!("it {flaw}")) }
                }
                None => Finding::about(file, &warning),
            });
        }
        Ok(())
    }
}

fn lost_asset(catalog: &Catalog, value: &Property) -> Option<String> {
    match *value {
        Property::Asset(asset) if catalog.asset(asset).is_none() => Some(super::absence(catalog, asset)),
        _ => None,
    }
}

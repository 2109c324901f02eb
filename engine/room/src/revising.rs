//! Giving a running room a new revision of its game, whole or not at all.

use std::collections::BTreeMap;

use serde_json::{Value as Json, json};
use weft_format::{Gameplay, Scene, Snapshot};
use weft_game::difference;
use weft_script::Toolbox;
use weft_simulation::Rewrite;

use crate::{Content, Result, Room, RoomError, room::load};

impl Room {
    /// After an error nothing has changed.
    pub(crate) fn revise(&mut self, content: Content) -> Result<()> {
        let (pack, refuse) = (content.pack()?, |why: String| Err(RoomError::Refused(why)));
        if pack.manifest.id != self.pack.manifest.id {
            return refuse(format!("it is of another game, {}", pack.manifest.title));
        }
        if let Some((_, name, scene)) = self.players().find(|(.., scene)| !pack.manifest.scenes.contains_key(*scene)) {
            return refuse(format!("it has no {scene}, which {name} is in"));
        }
        let [before, after] =
            [&self.pack, &pack].map(|pack| pack.scene(&pack.manifest.first_scene).map(|it| it.gameplay));
        let (before, after) = (before?, after?);
        let changed = after.scripts.iter().filter(|&(id, script)| before.scripts.get(id) != Some(script));
        if let Some(problem) =
            changed.flat_map(|(_, it)| weft_script::check(&it.module, &it.text, &after).problems).next()
        {
            return refuse(problem.to_string());
        }
        let scene =
            |snapshot: Snapshot| Scene::from_snapshot(snapshot).map_err(|error| RoomError::Refused(error.to_string()));
        let edits_of =
            |file: &String| Ok((file.clone(), difference(&scene(self.pack.scene(file)?)?, &scene(pack.scene(file)?)?)));
        let kept = self.stages.keys().filter(|&file| pack.manifest.scenes.contains_key(file));
        let edits: BTreeMap<_, _> = kept.map(edits_of).collect::<Result<_>>()?;
        let (loaded, prefabs, migrated) = (load(&pack)?, pack.prefabs()?, self.migrate(&before, &after)?);

        self.rewrite_states(&mut |key, value| migrated.get(&(key.to_owned(), value.to_string())).cloned());
        self.stages.retain(|file, _| edits.contains_key(file));
        for (stage, edits) in self.stages.values_mut().zip(edits.values()) {
            stage.with(&mut self.kept.commons, |simulation| {
                simulation.set_loaded(loaded.clone());
                prefabs.iter().for_each(|(file, prefab)| simulation.add_template(file, prefab.clone()));
                // It fits the authored scene, so it can only miss an entity that a script has destroyed or moved.
                edits.iter().for_each(|edit| _ = simulation.apply(edit));
                simulation.set_revision(pack.manifest.revision);
            });
        }
        (self.content, self.pack, self.loaded) = (content, pack, loaded);
        Ok(())
    }

    /// What becomes of each key and value that belongs to a package whose version is another. It changes nothing.
    fn migrate(&mut self, before: &Gameplay, after: &Gameplay) -> Result<BTreeMap<(String, String), (String, Json)>> {
        let mut migrated = BTreeMap::new();
        for (name, package) in &after.settings.packages {
            let Some(old) = before.settings.packages.get(name).filter(|old| old.version != package.version) else {
                continue;
            };
            let refusal = |why: String| {
                RoomError::Refused(format!("{name} cannot go from {} to {}: {why}", old.version, package.version))
            };
            let module =
                package.migrations.get(&old.version).ok_or_else(|| refusal("it declares no migration".to_owned()))?;
            let (toolbox, prefix, mut held) = (Toolbox::new(after).map_err(refusal)?, format!("{name}."), Vec::new());
            self.rewrite_states(&mut |key, value| {
                held.extend(key.starts_with(&prefix).then(|| (key.to_owned(), value)));
                None
            });
            for (key, value) in held {
                let Some(result) = toolbox.call(module, "state", &[json!(key), value.clone()]).map_err(refusal)? else {
                    continue;
                };
                let new_key = result.first().and_then(Json::as_str).filter(|new| new.starts_with(&prefix));
                let new_key = new_key
                    .ok_or_else(|| refusal(format!("its migration gives {key} no key that starts with {prefix}")))?;
                migrated
                    .insert((key, value.to_string()), (new_key.to_owned(), result.get(1).cloned().unwrap_or_default()));
            }
        }
        Ok(migrated)
    }

    fn rewrite_states(&mut self, rewrite: &mut Rewrite<'_>) {
        self.kept.commons.rewrite_states(rewrite);
        self.kept
            .members
            .values_mut()
            .flat_map(|member| &mut member.luggage)
            .for_each(|luggage| luggage.rewrite_states(rewrite));
        self.stages
            .values_mut()
            .for_each(|stage| stage.with(&mut self.kept.commons, |it| it.rewrite_entity_states(rewrite)));
    }
}

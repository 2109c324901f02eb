//! Playing a game for an agent, with no player.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value as Json, json};
use ts_rs::TS;
use weft_format::{EntityId, Revision, did_you_mean};
use weft_game::{Game, Probe, Profile, Profiler, Report, Scenario};
use weft_runtime::World;

use super::stage::brief;
use crate::{Error, Project, Result, Still, Target, command, project::Playing};

/// Ten minutes of play.
const MOST_TICKS: u64 = 36_000;

#[derive(Clone, Default, Serialize, Deserialize, TS)]
pub struct TryScenario {
    /// A scenario, or the name of one in `Tests/`.
    pub scenario: Json,
    pub profile: bool,
}

#[derive(Debug, Serialize, Deserialize, TS)]
pub struct Tried {
    pub revision: Revision,
    pub report: Report,
    #[ts(type = "Record<string, JsonValue>")]
    pub state: Map<String, Json>,
    pub profile: Option<Profile>,
}

/// A scene and a run of it, both of one revision.
#[derive(Debug, Serialize, Deserialize, TS)]
pub struct Sighting {
    pub tried: Tried,
    /// Each entity, as JSON.
    pub authored: Vec<(EntityId, String)>,
    /// The same for those that the run has made, destroyed or changed.
    pub running: Vec<(EntityId, String)>,
    /// Why it does not show the revision whole.
    pub lacks: Vec<String>,
}

command!("tryScenario": TryScenario => Tried, |trial, project, target| Ok(project.try_out(target, &trial, |_| Ok(()))?.0));

impl Project {
    /// `path` narrows the lists to a subtree. `size` is that of the picture which is to be taken.
    pub fn sight(
        &self,
        target: &Target,
        scenario: Json,
        path: Option<&str>,
        size: [u32; 2],
    ) -> Result<(Sighting, Still)> {
        let (mut before, mut lacks) = (World::default(), Vec::new());
        let (tried, game) = self.try_out(target, &TryScenario { scenario, profile: false }, |game| {
            before.load(game.world().snapshot())?;
            lacks = self.loaded(&before, None).1;
            Ok(())
        })?;
        let after = game.world();
        let root = |world: &World| path.filter(|&path| path != "/").map(|path| world.tree().find(path)).transpose();
        let roots = [root(&before), root(after)];
        if let [Err(missing), Err(_)] = roots {
            return Err(Error::from(missing).at("path"));
        }
        let [was, is] = [(&before, &roots[0]), (after, &roots[1])].map(|(world, root)| {
            Vec::from_iter(root.iter().flat_map(|&root| world.listed(root, |_| true)).map(|(entity, _)| entity))
        });
        let as_authored =
            |entity| Some((entity, brief(before.tree(), entity, &*before.components(entity)?, false).to_string()));
        let gone = was.iter().filter(|&&entity| !after.tree().contains(entity));
        let gone = gone.map(|&entity| (entity, json!({ "path": before.tree().path(entity), "destroyed": true })));
        let running =
            is.into_iter().filter_map(|entity| Some((entity, departure(&before, after, entity)?))).chain(gone);
        let running = running.map(|(entity, json)| (entity, json.to_string())).collect();
        let authored = was.iter().copied().filter_map(as_authored).collect();
        Ok((Sighting { tried, authored, running, lacks }, Still::of(game, size, Vec::new())))
    }

    fn try_out(
        &self,
        target: &Target,
        trial: &TryScenario,
        starting: impl FnOnce(&Game) -> Result<()>,
    ) -> Result<(Tried, Game)> {
        let scenario = self.agents_scenario(&trial.scenario).map_err(|error| error.at("scenario"))?;
        let target = Target { scene: scenario.scene.clone().or_else(|| target.scene.clone()), ..target.clone() };
        let (location, snapshot) = self.at(&target, |editor, at| Ok((at, editor.follow(at)?.0)))?;
        let revision = snapshot.revision;
        let (mut playing, mut game) = Playing::start(self, location, snapshot)?;
        starting(&game)?;
        if trial.profile {
            game.probe(Probe::StartProfile { frames: Profiler::MAX_FRAMES }, &[], self).map_err(Error::refused)?;
        }
        let report = scenario.run(&mut game, |game| drop(playing.answer(self, game)));
        let report = report.map_err(|refusal| Error::invalid(refusal).at("scenario"))?;
        let (state, profile) =
            (game.simulation().details([].into_iter()).state, game.profiler().and_then(|it| it.profile(false)));
        Ok((Tried { revision, report, state, profile }, game))
    }

    fn agents_scenario(&self, given: &Json) -> Result<Scenario> {
        let scenario = match given.as_str() {
            Some(name) => {
                let files = self
                    .scenario_files()
                    .into_iter()
                    .filter(|path| !path.is_symlink() && !path.parent().is_some_and(|it| it.is_symlink()));
                let files = Vec::from_iter(files.map(|path| (self.scenario_label(&path), path)));
                let names = [name.to_owned(), format!("Tests/{name}.json")].map(|name| name.to_lowercase());
                let hint = || did_you_mean(name, files.iter().map(|(label, _)| label));
                let found = files.iter().find(|(label, _)| names.contains(&label.to_lowercase()));
                self.read_scenario(
                    &found.ok_or_else(|| Error::not_found(format!("Tests/ has no {name:?}{}", hint())))?.1,
                )?
            }
            None => Scenario::from_json(given).map_err(Error::invalid)?,
        };
        if scenario.ticks() > MOST_TICKS {
            return Err(Error::refused(format!("an agent's run takes at most {MOST_TICKS} ticks")));
        }
        Ok(scenario)
    }
}

/// How a run has left an entity, if not as it was authored.
fn departure(before: &World, after: &World, entity: EntityId) -> Option<Json> {
    let (was, is) = (before.components(entity), after.components(entity)?);
    let (is_restyled, is_enabled) = (was.as_deref() != Some(&*is), after.is_enabled_self(entity));
    let has_moved =
        before.pose(entity) != after.pose(entity) || before.tree().parent(entity) != after.tree().parent(entity);
    if !(is_restyled || has_moved || !is_enabled) || after.is_bare(entity) {
        return None;
    }
    let rounded = |vector: glam::DVec3| (vector * 1000.0).round() / 1000.0 + 0.0;
    let mut json = if is_restyled {
        brief(after.tree(), entity, &is, false)
    } else {
        json!({ "path": after.tree().path(entity) })
    };
    json["worldPosition"] = json!(rounded(after.matrix(Some(entity)).translation));
    json["rotation"] = json!(rounded(after.pose(entity)?.degrees()));
    for (flag, _) in [("spawned", was.is_none()), ("disabled", !is_enabled)].into_iter().filter(|&(_, is_so)| is_so) {
        json[flag] = true.into();
    }
    Some(json)
}

//! All that can change a simulation. The same happenings, from the same state, lead to the same state.

use serde::{Deserialize, Serialize};
use weft_format::{Edit, EntityId, LayerId, Loaded, Revision, Snapshot, input::Input};
use weft_simulation::Simulation;

#[derive(Clone, Serialize, Deserialize)]
pub(crate) enum Happening {
    Tick(Input),
    Edit(Edit),
    Halt(EntityId),
    Template(String, Snapshot),
    /// With whether a script asked for them.
    Assets(#[serde(skip)] Loaded, bool),
    Scene(Result<Snapshot, String>),
    SceneNamed(LayerId),
    Revision(Revision),
    Restart(String),
}

/// A simulation, with which scene it is in.
pub(crate) struct Run {
    pub(crate) simulation: Simulation,
    pub(crate) scene: LayerId,
}

impl Run {
    pub(crate) fn undergo(&mut self, happening: Happening) -> Result<(), String> {
        let simulation = &mut self.simulation;
        match happening {
            Happening::Tick(input) => simulation.tick(&input),
            Happening::Edit(edit) => simulation.apply(&edit).map_err(|error| error.to_string())?,
            Happening::Halt(entity) => simulation.halt(entity),
            Happening::Template(file, snapshot) => simulation.add_template(&file, snapshot),
            Happening::Assets(loaded, _) => simulation.set_loaded(loaded),
            Happening::Scene(scene) => {
                let loaded = scene.and_then(|scene| simulation.load_scene(scene).map_err(|error| error.to_string()));
                loaded.inspect_err(|why| simulation.refuse(why))?;
            }
            Happening::SceneNamed(scene) => self.scene = scene,
            Happening::Revision(revision) => simulation.set_revision(revision),
            Happening::Restart(module) if simulation.restart(&module) => {}
            Happening::Restart(module) => return Err(format!("{module} runs for no entity")),
        }
        Ok(())
    }
}

//! The list of scenes and prefabs. Each command but the first two is about the target's scene, which may be a prefab.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{Editor, Location, Project, Result, SceneReport, Target, command};

#[derive(Debug, Serialize, Deserialize, TS)]
pub struct SceneList {
    /// The scene that the command made or changed.
    pub scene: weft_format::LayerId,
    pub scenes: Vec<SceneReport>,
    pub prefabs: Vec<SceneReport>,
}

#[derive(Serialize, Deserialize, TS)]
pub struct ListScenes {}

command!("listScenes": ListScenes => SceneList, |_, project, target| then_list(project, target, |_, at| Ok(at.scene)));

#[derive(Serialize, Deserialize, TS)]
pub struct NewScene {
    pub name: String,
}

command!("newScene": NewScene => SceneList, |NewScene { name }, project, target| {
    then_list(project, target, |editor, at| editor.new_scene(at.workspace, &name, None))
});

#[derive(Serialize, Deserialize, TS)]
pub struct DuplicateScene {
    pub name: String,
}

command!("duplicateScene": DuplicateScene => SceneList, |DuplicateScene { name }, project, target| {
    then_list(project, target, |editor, at| editor.new_scene(at.workspace, &name, Some(at.scene)))
});

#[derive(Serialize, Deserialize, TS)]
pub struct RenameScene {
    pub name: String,
}

command!("renameScene": RenameScene => SceneList, |RenameScene { name }, project, target| {
    then_list(project, target, |editor, at| editor.rename_scene(at, &name).map(|()| at.scene))
});

#[derive(Serialize, Deserialize, TS)]
pub struct DeleteScene {}

command!("deleteScene": DeleteScene => SceneList, |_, project, target| {
    then_list(project, target, |editor, at| editor.delete_scene(at).map(|()| at.scene))
});

#[derive(Serialize, Deserialize, TS)]
pub struct SetMainScene {}

command!("setMainScene": SetMainScene => SceneList, |_, project, target| {
    then_list(project, target, |editor, at| editor.set_main_scene(at).map(|()| at.scene))
});

fn then_list(
    project: &Project,
    target: &Target,
    action: impl FnOnce(&mut Editor, Location) -> Result<weft_format::LayerId>,
) -> Result<SceneList> {
    project.at(target, |editor, at| {
        Ok(SceneList {
            scene: action(editor, at)?,
            scenes: editor.scenes(at.workspace)?,
            prefabs: editor.prefabs(at.workspace)?,
        })
    })
}

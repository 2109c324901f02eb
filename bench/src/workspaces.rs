//! Switching between two open workspaces that differ by ten entities, and diffing them, beside a full cook.

use std::time::Instant;

use anyhow::{Result, ensure};
use tokio::runtime::Runtime;
use weft_core::{
    Folder, Project, Target,
    commands::{Command, DiffWorkspace, NewWorkspace},
    view::{View, ViewInput},
};

use crate::{
    report::{Report, Samples},
    scene,
};

const ENTITIES: usize = 100_000;
const DIFFERING: usize = 10;

pub(crate) fn run(report: &mut Report) -> Result<()> {
    let (folder, runtime) = (tempfile::tempdir()?, Runtime::new()?);
    let project = scene::project(folder.path(), ENTITIES, &runtime)?;
    let branch = Target { workspace: Some("branch".into()), scene: None };
    NewWorkspace { name: "branch".into(), at: None }.run(&project, &Target::default())?;
    let mut random = fastrand::Rng::with_seed(2);
    for _ in 0..DIFFERING {
        scene::random_move(ENTITIES, &mut random)?.run(&project, &branch)?;
    }

    // As the editor does it: the durable choice, the view's world, what the UI is told, and what the renderer is.
    let mut view = View::open(project.clone())?;
    view.input(ViewInput::Resize { width: 1280.0, height: 720.0, scale: 1.0 });
    view.picture();
    let switch = Samples::take(100, |index| {
        view.input(ViewInput::SwitchWorkspace { name: ["branch", "main"][index % 2].into() });
        view.events()?;
        ensure!(view.picture().is_some_and(|picture| picture.changes.len() == DIFFERING), "the switch did not show");
        Ok(())
    })?;
    let diff = Samples::take(100, |_| {
        ensure!(DiffWorkspace::default().run(&project, &branch)?.changes.len() == DIFFERING, "the diff is wrong");
        Ok(())
    })?;
    let root = project.folder().root().to_owned();
    drop((view, project));

    // From a document that is loaded already to a snapshot.
    let mut cooks = Vec::new();
    for _ in 0..3 {
        let lock = Folder::find(&root)?.try_lock()?.ok_or_else(|| anyhow::anyhow!("the project is still open"))?;
        let project = Project::open(lock, scene::user(&folder.path().join("home"))?, runtime.handle().clone())?;
        let mut editor = project.editor()?;
        let location = editor.locate(&Target::default())?;
        let started = Instant::now();
        editor.follow(location)?;
        cooks.push(started.elapsed());
    }

    let cook = Samples::of(cooks).show("a full cook, 100000 entities");
    let (switch, diff) = (switch.show("switching workspace"), diff.show("diffing the workspaces"));
    report.at_most("switching over a full cook", switch / cook, 0.05);
    report.at_most("diffing over a full cook", diff / cook, 0.05);
    Ok(())
}

//! Giving a project a long history, without waiting for a durable commit after each edit.

use anyhow::{Context, Result};
use weft_core::Project;
use weft_doc::{ActorId, Author, Branch, History, Origin, WorkspaceId, Write};
use weft_link::unix_millis;

pub(crate) const EDITS: usize = 1_000_000;
const ACTORS: usize = 2000;

/// Each edit moves a random entity to where another once was.
pub(crate) fn lengthen(project: &Project) -> Result<()> {
    let (mut replica, branch) = (project.replica().lock(), Branch::content(WorkspaceId::MAIN));
    let (mut history, mut moves) = (History::from_iter(replica.history().entries().iter().cloned()), Vec::new());
    for position in 0..history.entries().len() {
        let change = replica.change(position)?;
        let written = change.ops().filter(|(_, write)| write.key.field() == "Transform.translation");
        moves.extend(written.map(|(op, write)| Write { replaces: [op].into(), ..write.clone() }));
    }
    let (identity, mut random) = (project.user().home.identity(), fastrand::Rng::with_seed(3));
    let origin = Origin { author: Author(identity.id().0), branch };
    for _ in 0..ACTORS {
        let (actor, mut changes) = (ActorId::new(&origin, unix_millis(), random.u64(..)), Vec::new());
        for _ in 0..EDITS / ACTORS {
            let [moved, other] = [(); 2].map(|()| random.usize(..moves.len()));
            let mut draft = history.draft(actor, &history.heads(branch));
            draft.message = r#"{"label":"Move"}"#.to_owned();
            draft.writes = vec![Write { value: moves[other].value.clone(), ..moves[moved].clone() }];
            let change = draft.seal()?;
            history.insert(origin, &change)?;
            moves[moved].replaces = [change.ops().next().context("the change is empty")?.0].into();
            changes.push((branch, change));
        }
        replica.commit(identity, changes)?;
    }
    Ok(())
}

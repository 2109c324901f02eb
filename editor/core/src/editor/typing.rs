//! Storing what someone has typed in a script.

use weft_doc::{Burst, WorkspaceId};
use weft_format::ScriptId;
use weft_stage::store_burst;

use super::{Editor, Note};
use crate::Result;

impl Editor {
    /// Makes one change, unless the burst is stored already. A script that has been deleted meanwhile takes it too, and
    /// has it when it is brought back.
    pub(crate) fn store_typing(&mut self, workspace: WorkspaceId, script: ScriptId, burst: &Burst) -> Result<()> {
        let open = self.workspace(workspace)?;
        let scripts = open.content().scripts();
        if scripts.bursts(script).get(burst.id()).is_some() {
            return Ok(());
        }
        let note = Note::new(format!("Type in {}", scripts.name(script).unwrap_or("a script")));
        let (key, value) = store_burst(script, burst);
        let write = open.ledger.document.overwrite(key, value);
        self.check_writable(workspace)?;
        self.commit(workspace, &note, vec![write]).map(drop)
    }
}

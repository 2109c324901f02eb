import { TriangleAlert } from "lucide-preact";
import { useState } from "preact/hooks";
import type { ScriptEntry } from "../api/generated";
import { messageOf } from "../api/client";
import { applyAt } from "../state/edits";
import { closeDialog } from "../state/overlays";
import { here } from "../state/place";
import { closeScript, scriptName } from "../state/scripts";
import { Button } from "../widgets/Button";
import { Dialog } from "../widgets/Dialog";
import { useTask } from "../widgets/useTask";

export function DeleteScriptDialog({ script: { id, module, file } }: { script: ScriptEntry }) {
  const [target] = useState(here);
  // Rust names a script's users by refusing to delete it.
  const [users, setUsers] = useState<string | null>(null);
  const { busy, error, run } = useTask();
  const name = scriptName(module);

  async function remove() {
    try {
      await applyAt(target, `Delete script ${name}`, { op: "script", action: "delete", module, force: users !== null });
    } catch (refusal) {
      const named = / is run by (.*);/.exec(messageOf(refusal))?.[1];
      if (named) return setUsers(named);
      throw refusal;
    }
    closeScript(id);
    closeDialog();
  }

  return (
    <Dialog
      title={`Delete ${name}?`}
      error={error}
      onSubmit={() => run(remove)}
      footer={
        <>
          <p class="hint">Undo brings it back.</p>
          <Button data-first onClick={closeDialog}>
            Cancel
          </Button>
          <Button primary type="submit" busy={busy}>
            {users === null ? "Delete" : "Delete anyway"}
          </Button>
        </>
      }
    >
      <p>This deletes {file} for everyone in the workspace.</p>
      {users !== null && (
        <p class="line" role="alert">
          <TriangleAlert class="warning" />
          It is run by {users}, which will have to do without.
        </p>
      )}
    </Dialog>
  );
}

import { useState } from "preact/hooks";
import { call } from "../api/client";
import type { LogEntry } from "../api/generated";
import { goToWorkspace } from "../state/place";
import { workspaceName } from "../state/project";
import { workspaces } from "../state/workspaces";
import { Picker } from "../widgets/Picker";
import { TextDialog } from "./TextDialog";

export function NewWorkspaceDialog({ at }: { at?: LogEntry }) {
  const [parent, setParent] = useState(workspaceName.value);
  const parents = workspaces.value.filter((it) => !it.archived || it.name === workspaceName.value);
  const start = at ? `It starts just after “${at.label}”. ` : "";

  async function create(name: string) {
    const made = await call("newWorkspace", { name, at: at?.id }, { workspace: parent });
    goToWorkspace(made.name);
  }

  return (
    <TextDialog
      title="New workspace"
      label="Workspace name"
      help={`${start}Work in it leaves ${parent} as it is until it is merged.`}
      verb="Create and switch"
      onSubmit={create}
    >
      {!at && parents.length > 1 && (
        <div class="labelled">
          <span>Start from</span>
          <Picker
            label="Start from"
            value={parent}
            options={parents.map(({ name }) => ({ value: name, label: name }))}
            onPick={setParent}
          />
        </div>
      )}
    </TextDialog>
  );
}

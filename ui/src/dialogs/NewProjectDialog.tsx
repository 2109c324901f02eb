import { useState } from "preact/hooks";
import { call } from "../api/client";
import type { Commands } from "../api/generated";
import { closeDialog } from "../state/overlays";
import { enterProject } from "../state/session";
import { Button } from "../widgets/Button";
import { Choices, type Choice } from "../widgets/Choices";
import { Dialog } from "../widgets/Dialog";
import { useTask } from "../widgets/useTask";
import { Destination, useDestination } from "./Destination";

type Template = Commands["newProject"]["input"]["template"];

const TEMPLATES: Choice<Template>[] = [
  { value: "starter", label: "Starter", help: "A small lit scene to build on." },
  { value: "empty", label: "Empty", help: "A scene with nothing in it." },
];

export function NewProjectDialog() {
  const destination = useDestination("My game");
  const [template, setTemplate] = useState<Template>("starter");
  const { busy, error, run } = useTask();
  const { folder } = destination;
  return (
    <Dialog
      title="New project"
      error={error}
      onSubmit={() => folder && run(() => enterProject(call("newProject", { folder, template })))}
      footer={
        <>
          <Button onClick={closeDialog}>Cancel</Button>
          <Button primary type="submit" busy={busy} disabled={!folder}>
            Create project
          </Button>
        </>
      }
    >
      <Destination first nameLabel="Project name" destination={destination} />
      <Choices label="Start from" value={template} choices={TEMPLATES} onChange={setTemplate} />
    </Dialog>
  );
}

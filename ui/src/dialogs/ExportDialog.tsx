import { useState } from "preact/hooks";
import { call } from "../api/client";
import { closeDialog } from "../state/overlays";
import { here } from "../state/place";
import { scene, status } from "../state/project";
import { notify } from "../state/toasts";
import { Button } from "../widgets/Button";
import { Dialog } from "../widgets/Dialog";
import { useTask } from "../widgets/useTask";
import { Destination, useDestination } from "./Destination";

export function ExportDialog() {
  const [{ target, name }] = useState({ target: here(), name: scene.value?.name ?? "Scene" });
  const destination = useDestination(`${name}.usdz`, status.value?.folder);
  const { busy, error, run } = useTask();
  const output = destination.folder?.replace(/(\.usdz)?$/i, ".usdz");

  async function write(output: string) {
    const { entry, warnings } = await call("exportUsdz", { output }, target);
    closeDialog();
    notify("info", `Exported ${entry}`);
    if (warnings.length > 0) notify("warning", warnings.join("\n"));
  }

  return (
    <Dialog
      title={`Export ${name}`}
      error={error}
      onSubmit={() => output && run(() => write(output))}
      footer={
        <>
          <Button onClick={closeDialog}>Cancel</Button>
          <Button primary type="submit" busy={busy} disabled={!output}>
            Export
          </Button>
        </>
      }
    >
      <p class="hint">One .usdz file, with the layers, prefabs, models and textures that it uses.</p>
      <Destination
        first
        nameLabel="File name"
        destination={destination}
        outcome={`Writes ${output}, in place of any file of that name.`}
      />
    </Dialog>
  );
}

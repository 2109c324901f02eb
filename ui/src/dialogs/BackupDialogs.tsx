import { useState } from "preact/hooks";
import { call } from "../api/client";
import { formatBytes } from "../lib/words";
import { closeDialog } from "../state/overlays";
import { status } from "../state/project";
import { enterProject, home } from "../state/session";
import { notify, notifyError } from "../state/toasts";
import { Button } from "../widgets/Button";
import { Dialog } from "../widgets/Dialog";
import { useTask } from "../widgets/useTask";
import { Destination, useDestination } from "./Destination";

function Footer({ verb, busy, ready }: { verb: string; busy: boolean; ready: boolean }) {
  return (
    <>
      <Button onClick={closeDialog}>Cancel</Button>
      <Button primary type="submit" busy={busy} disabled={!ready}>
        {verb}
      </Button>
    </>
  );
}

export function BackUpDialog() {
  const name = status.value?.project.replace(/[/\\]/g, " ") ?? "Project";
  const destination = useDestination(`${name} ${new Date().toLocaleDateString("sv")}.weftbackup`);
  const { busy, error, run } = useTask();
  const output = destination.folder;

  async function write(output: string) {
    const { file, bytes, warnings } = await call("backUp", { output });
    closeDialog();
    notify("info", `Wrote ${file}, of ${formatBytes(bytes)}.`);
    if (warnings.length > 0) notify("warning", warnings.join("\n"));
  }

  return (
    <Dialog
      title="Back up the project"
      error={error}
      onSubmit={() => output && run(() => write(output))}
      footer={<Footer verb="Back up" busy={busy} ready={output !== null} />}
    >
      <p class="hint">One file, with every workspace, the whole history, the comments and the assets.</p>
      <Destination
        first
        nameLabel="File name"
        destination={destination}
        outcome={`Writes ${output}, in place of any file of that name.`}
      />
    </Dialog>
  );
}

export function RestoreDialog() {
  const [typed, setTyped] = useState("");
  const destination = useDestination("Restored project");
  const { busy, error, run } = useTask();
  const [backup, folder] = [typed.trim(), destination.folder];
  const browse = () => call("pick", { what: "backup" }).then(([picked]) => picked && setTyped(picked), notifyError);
  return (
    <Dialog
      title="Restore a backup"
      error={error}
      onSubmit={() => folder && run(() => enterProject(call("restoreProject", { backup, folder })))}
      footer={<Footer verb="Restore" busy={busy} ready={Boolean(folder && backup)} />}
    >
      <div class="labelled">
        <span>Backup file</span>
        <div class="inline">
          <input
            class="text"
            aria-label="Backup file"
            data-first
            spellcheck={false}
            value={typed}
            onInput={(event) => setTyped(event.currentTarget.value)}
          />
          {home.value?.nativeDialogs && <Button onClick={() => void browse()}>Browse…</Button>}
        </div>
        <p class="hint">It becomes one more copy of the project, and catches up with the others.</p>
      </div>
      <Destination nameLabel="Folder name" destination={destination} />
    </Dialog>
  );
}

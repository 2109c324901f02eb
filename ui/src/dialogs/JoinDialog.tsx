import { useState } from "preact/hooks";
import { call } from "../api/client";
import { closeDialog } from "../state/overlays";
import { enterProject } from "../state/session";
import { Button } from "../widgets/Button";
import { Dialog } from "../widgets/Dialog";
import { useTask } from "../widgets/useTask";
import { Destination, useDestination } from "./Destination";

export function JoinDialog() {
  const [pasted, setPasted] = useState("");
  const destination = useDestination("Shared project");
  const { busy, error, run } = useTask();
  const { folder } = destination;
  // Mail and chat programs wrap long lines.
  const ticket = pasted.replace(/\s/g, "");
  return (
    <Dialog
      title="Join a project"
      error={error}
      onSubmit={() => folder && run(() => enterProject(call("joinProject", { ticket, folder })))}
      footer={
        <>
          <p class="hint" role="status">
            {busy && "Copying the history and assets…"}
          </p>
          <Button onClick={closeDialog}>{busy ? "Hide" : "Cancel"}</Button>
          <Button primary type="submit" busy={busy} disabled={!folder || !ticket}>
            {busy ? "Joining" : "Join"}
          </Button>
        </>
      }
    >
      <fieldset disabled={busy}>
        <div class="labelled">
          <span>Invite</span>
          <textarea
            class="text ticket"
            aria-label="Invite"
            data-first
            rows={3}
            spellcheck={false}
            placeholder="Paste the invite that a teammate sent you"
            value={pasted}
            onInput={(event) => setPasted(event.currentTarget.value)}
          />
          <p class="hint">They need to have the project open while you join.</p>
        </div>
        <Destination nameLabel="Folder name" destination={destination} />
      </fieldset>
    </Dialog>
  );
}

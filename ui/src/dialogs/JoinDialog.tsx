import { useEffect, useState } from "preact/hooks";
import { call } from "../api/client";
import type { JoinProgress } from "../api/generated";
import { closeDialog } from "../state/overlays";
import { enterProject } from "../state/session";
import { Button } from "../widgets/Button";
import { Dialog } from "../widgets/Dialog";
import { Meter } from "../widgets/Meter";
import { useTask } from "../widgets/useTask";
import { Destination, useDestination } from "./Destination";

const POLL_MS = 300;

function useProgress(isJoining: boolean) {
  const [progress, setProgress] = useState<JoinProgress | null>(null);
  useEffect(() => {
    if (!isJoining) return setProgress(null);
    const timer = setInterval(() => void call("joinProgress", {}).then(setProgress, () => undefined), POLL_MS);
    return () => clearInterval(timer);
  }, [isJoining]);
  return progress;
}

export function JoinDialog({ invite = "" }: { invite?: string }) {
  const [pasted, setPasted] = useState(invite);
  const destination = useDestination("Shared project");
  const { busy, error, run } = useTask();
  const { folder } = destination;
  const progress = useProgress(busy);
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
            {busy && (progress?.changes ? "Syncing…" : "Connecting…")}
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
          <p class="hint">A teammate or the project’s relay must be online while you join.</p>
        </div>
        <Destination nameLabel="Folder name" destination={destination} />
      </fieldset>
      {busy && progress && progress.size > 0 && <Meter label="Assets" {...progress} />}
    </Dialog>
  );
}

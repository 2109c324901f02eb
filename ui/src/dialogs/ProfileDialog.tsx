import { useState } from "preact/hooks";
import { messageOf } from "../api/client";
import type { Profile } from "../api/generated";
import { closeDialog } from "../state/overlays";
import { changeProfile, home } from "../state/session";
import { Button } from "../widgets/Button";
import { Dialog } from "../widgets/Dialog";
import { ProfileEditor } from "../widgets/ProfileEditor";

export function ProfileDialog() {
  const [error, setError] = useState<string | null>(null);
  if (!home.value) return null;

  function change(change: Partial<Profile>) {
    setError(null);
    changeProfile(change).catch((failure) => setError(messageOf(failure)));
  }

  return (
    <Dialog
      title="Your name and colour"
      error={error}
      footer={
        <Button primary onClick={closeDialog}>
          Done
        </Button>
      }
    >
      <p class="hint">Teammates know you by these, in every project.</p>
      <ProfileEditor profile={home.value.profile} onChange={change} />
    </Dialog>
  );
}

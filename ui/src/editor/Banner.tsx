import { Archive, Eye, History, ShieldAlert } from "lucide-preact";
import { present } from "../actions/history";
import { unarchive } from "../actions/workspace";
import type { Lens } from "../api/generated";
import { past, stopLooking } from "../state/history";
import { archived, isEditor, lens, status, workspaceName } from "../state/project";
import { workspaceNamed } from "../state/workspaces";
import { Button, performing } from "../widgets/Button";

function describe(lens: Lens): string {
  switch (lens.kind) {
    case "history":
      return past.value ? `The past, just after “${past.value.label}”` : "The past";
    case "workspace":
      return `Looking at ${lens.workspace}`;
    case "merged": {
      const parent = workspaceNamed(lens.workspace)?.parent ?? "its parent";
      return `Preview of ${lens.workspace} ${lens.way === "merge" ? "merged into" : "updated from"} ${parent}`;
    }
  }
}

const REFUSALS = ["accessDenied", "inviteExpired", "versionTooOld"];

/** Says why the scene cannot be edited or shared, and offers the way out. */
export function Banner() {
  if (lens.value) {
    return (
      <div class="banner" role="status">
        {lens.value.kind === "history" ? <History /> : <Eye />}
        <strong class="clip">{describe(lens.value)}</strong>
        <Button primary data-tip="Editing is off until then" data-shortcut="Esc" onClick={stopLooking}>
          {present.label}
        </Button>
      </div>
    );
  }
  if (status.value && REFUSALS.includes(status.value.state)) {
    return (
      <div class="banner refusal" role="status">
        <ShieldAlert />
        <span>
          <strong>{status.value.headline}.</strong> {status.value.advice}
        </span>
      </div>
    );
  }
  if (!archived.value) return null;
  return (
    <div class="banner" role="status">
      <Archive />
      <strong class="clip">{workspaceName.value} is archived, and read-only</strong>
      {isEditor.value && <Button {...performing(unarchive)}>Unarchive</Button>}
    </div>
  );
}

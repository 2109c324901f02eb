import { ExternalLink, Link2 } from "lucide-preact";
import { call } from "../api/client";
import { TextDialog } from "../dialogs/TextDialog";
import { copyLink, openLink } from "../state/links";
import { openDialog } from "../state/overlays";
import { here } from "../state/place";
import { connected, inspected, workspaceName } from "../state/project";
import { home } from "../state/session";
import { notify } from "../state/toasts";
import type { Action } from "./action";

export const toEntity: Action = {
  label: "Copy link",
  longLabel: "Copy a link to the selection",
  icon: Link2,
  enabled: () => inspected.value.active !== null && !inspected.value.spawned,
  run: () => copyLink({ entity: inspected.value.active?.id }, here()),
};

const copier = (what: string, run: () => unknown): Action => ({
  label: `Copy link to the ${what}`,
  enabled: () => connected.value,
  run,
});

export const toScene = copier("scene", () => copyLink({}, here()));
export const toWorkspace = copier("workspace", () => copyLink({}, { workspace: workspaceName.value }));
export const toProject = copier("project", () => copyLink({}));

export const open: Action = {
  label: "Open a link…",
  icon: ExternalLink,
  run: () =>
    openDialog(
      <TextDialog
        title="Open a link"
        label="Link"
        help="It starts with weft://, and leads to your own copy of its project."
        verb="Open"
        onSubmit={openLink}
      />,
    ),
};

export const claim: Action = {
  label: "Open weft:// links with this app",
  enabled: () => home.value?.nativeDialogs === true,
  run: () => call("claimLinks", {}).then(() => notify("info", "Links from chat and mail now open here.")),
};

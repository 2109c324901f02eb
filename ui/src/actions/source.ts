import { Check, Undo2 } from "lucide-preact";
import { canEdit } from "../state/project";
import { applyDraft, applying, discardDraft, isSourceShown, shownDraft } from "../state/source";
import type { Action } from "./action";

const hasDraft = () => isSourceShown.value && shownDraft.value !== undefined && !applying.value;

export const apply: Action = {
  label: "Apply source edits",
  icon: Check,
  shortcut: "Ctrl+Enter",
  otherShortcut: "Ctrl+S",
  enabled() {
    // Text that has not been checked yet may be sent: Rust applies none of it unless it is valid.
    const draft = shownDraft.value;
    return canEdit.value && hasDraft() && !(draft?.verdict?.text === draft?.text && draft?.verdict?.problem);
  },
  run: applyDraft,
};

export const discard: Action = { label: "Discard source edits", icon: Undo2, enabled: hasDraft, run: discardDraft };

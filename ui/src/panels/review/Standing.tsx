import { ArrowDown, ArrowUp } from "lucide-preact";
import type { WorkspaceReport } from "../../api/generated";
import { counted } from "../../lib/words";

const STATES = { open: "In review", changesRequested: "Changes asked", merged: "Merged" };

export function ReviewBadge({ report: { archived, review, ahead } }: { report: WorkspaceReport }) {
  if (archived) return <span class="badge">Archived</span>;
  if (!review || (review.state === "merged" && ahead > 0)) return null;
  return (
    <span class="badge" data-state={review.state}>
      {STATES[review.state]}
    </span>
  );
}

export function Distance({ report: { parent, ahead, behind } }: { report: WorkspaceReport }) {
  if (!parent || ahead + behind === 0) return null;
  const text = `${counted(ahead, "change")} ahead of ${parent}, ${behind} behind`;
  return (
    <span class="distance" role="img" aria-label={text} data-tip={text}>
      <ArrowUp />
      {ahead}
      <ArrowDown />
      {behind}
    </span>
  );
}

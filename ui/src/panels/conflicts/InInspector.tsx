import { TriangleAlert } from "lucide-preact";
import type { Conflict } from "../../api/generated";
import { InLayer } from "../../widgets/InLayer";
import { Popover } from "../../widgets/Popover";
import { useOpener } from "../../widgets/useOpener";
import { ConflictChoices, summaryOf } from "./ConflictChoices";

export function ConflictCard({ conflict }: { conflict: Conflict }) {
  return (
    <div class="conflict-card">
      <p class="line">
        <TriangleAlert class="warning" />
        {summaryOf(conflict)}
        <InLayer layer={conflict.layer} />
      </p>
      <ConflictChoices key={conflict.id} conflict={conflict} />
    </div>
  );
}

export function ConflictBadge({ conflict, label }: { conflict: Conflict; label: string }) {
  const { anchor, close, button } = useOpener("dialog");
  const name = `Settle the conflict on ${label.toLowerCase()}`;
  return (
    <>
      <button type="button" class="conflict-badge" aria-label={name} data-tip={name} {...button}>
        <TriangleAlert />
      </button>
      {anchor && (
        <Popover role="dialog" label={name} anchor={anchor} onClose={close}>
          <ConflictCard conflict={conflict} />
        </Popover>
      )}
    </>
  );
}

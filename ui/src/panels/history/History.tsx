import { ChevronLeft, ChevronRight, History as HistoryIcon, Tag } from "lucide-preact";
import { useLayoutEffect, useState } from "preact/hooks";
import { nameVersion } from "../../actions/history";
import { counted } from "../../lib/words";
import { lookAt, pastId, remember, stopLooking } from "../../state/history";
import { callHere } from "../../state/place";
import { inspected, lens, workspaceName } from "../../state/project";
import { useQuery } from "../../state/query";
import { IconButton, performing } from "../../widgets/Button";
import { EmptyState } from "../../widgets/EmptyState";
import { Pending } from "../../widgets/Pending";
import { Segments } from "../../widgets/Segments";
import { Entry } from "./Entry";

const PAGE = 50;
/** The scrubber's last stop, in changes back from the newest. */
const PRESENT = -1;

function Timeline({ entity }: { entity?: string }) {
  const [page, setPage] = useState(0);
  // Where the scrubber has been put, until the viewport has got there.
  const [wanted, setWanted] = useState<number | null>(null);
  const [reached, setReached] = useState(PRESENT);
  const { data, error } = useQuery(
    "log",
    async () => ({ skip: page * PAGE, ...(await callHere("log", { entity, skip: page * PAGE, limit: PAGE })) }),
    page,
  );
  const { entries = [], total = 0, skip = 0 } = data ?? {};
  const shown = entries.findIndex(({ id }) => id === pastId.value);
  const destination = wanted === null ? undefined : entries[wanted - skip];

  useLayoutEffect(() => {
    if (wanted === null || (wanted !== PRESENT && !destination)) return;
    if ((destination?.id ?? null) === pastId.value) setWanted(null);
    else if (destination) lookAt(destination);
    else stopLooking();
  }, [wanted, destination?.id, pastId.value]);

  useLayoutEffect(() => {
    if (shown < 0) return;
    setReached(skip + shown);
    remember(entries[shown]!);
  }, [data, shown]);

  if (!data) return <Pending error={error} />;
  if (total === 0) {
    return (
      <EmptyState icon={HistoryIcon} title="No changes yet">
        <p>Edit something, and it is listed here with who did it and when.</p>
      </EmptyState>
    );
  }

  function scrub(back: number) {
    setWanted(back);
    setPage(Math.floor(Math.max(back, 0) / PAGE));
  }

  const back = wanted ?? (pastId.value === null ? PRESENT : shown < 0 ? reached : skip + shown);
  const where = back === PRESENT ? "Now" : `${total - back} of ${total}`;
  return (
    <>
      <div class="scrubber">
        <input
          type="range"
          aria-label="Point in history"
          aria-valuetext={entries[back - skip]?.label ?? where}
          style={{ "--share": `${(100 * (total - 1 - back)) / total}%` }}
          min={0}
          max={total}
          value={total - 1 - back}
          onInput={(event) => scrub(total - 1 - event.currentTarget.valueAsNumber)}
        />
        <span class="hint">{where}</span>
      </div>
      <ul class="sheet-body log" aria-label="History">
        {entries.map((entry) => (
          <Entry key={entry.id} entry={entry} open={entry.id === pastId.value} />
        ))}
      </ul>
      {total > PAGE && (
        <footer class="pager">
          <IconButton icon={ChevronLeft} label="Newer" disabled={page === 0} onClick={() => setPage(page - 1)} />
          <span class="hint">{`${skip + 1}–${skip + entries.length} of ${counted(total, "change")}`}</span>
          <IconButton
            icon={ChevronRight}
            label="Older"
            disabled={(page + 1) * PAGE >= total}
            onClick={() => setPage(page + 1)}
          />
        </footer>
      )}
    </>
  );
}

export function History() {
  const [scope, setScope] = useState<"project" | "entity">("project");
  const { active } = inspected.value;
  // Scrubbing to before an entity was made takes it out of the scene, and its history must stay.
  const [followed, setFollowed] = useState(active);
  useLayoutEffect(() => void ((active || !lens.value) && setFollowed(active)), [active?.id, active?.name, lens.value]);
  const entity = scope === "entity" ? followed?.id : undefined;
  return (
    <div class="sheet">
      <Segments
        label="History of"
        value={scope}
        options={[
          { value: "project", label: "Project" },
          { value: "entity", label: followed ? `Only ${followed.name}` : "Selection" },
        ]}
        onPick={setScope}
      />
      {scope === "entity" && !entity ? (
        <EmptyState icon={HistoryIcon} title="Nothing selected">
          <p>Click something in the viewport or the outliner to see who changed it.</p>
        </EmptyState>
      ) : (
        <Timeline key={`${workspaceName.value} ${entity}`} entity={entity} />
      )}
    </div>
  );
}

export function HistoryTools() {
  return <IconButton icon={Tag} label="Name this version" {...performing(nameVersion)} />;
}

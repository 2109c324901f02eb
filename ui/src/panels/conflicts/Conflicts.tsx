import { CircleCheck, TriangleAlert } from "lucide-preact";
import { callHere, goTo } from "../../state/place";
import { useQuery } from "../../state/query";
import { EmptyState } from "../../widgets/EmptyState";
import { InLayer } from "../../widgets/InLayer";
import { Pending } from "../../widgets/Pending";
import { ConflictChoices, summaryOf } from "./ConflictChoices";

export function Conflicts() {
  const { data, error } = useQuery("conflicts", () => callHere("conflicts", {}));
  if (!data) return <Pending error={error} />;
  if (data.conflicts.length === 0) {
    return (
      <EmptyState icon={CircleCheck} title="No conflicts">
        <p>When two people change the same thing at once, come here to choose what stays.</p>
      </EmptyState>
    );
  }
  return (
    <ul class="conflicts" aria-label="Conflicts">
      {data.conflicts.map((conflict) => (
        <li key={conflict.id}>
          <button
            type="button"
            class="entry"
            disabled={!conflict.scene && !conflict.script}
            onClick={() => goTo(conflict)}
          >
            <span class="line">
              <TriangleAlert class="warning" />
              <strong class="clip">{conflict.path}</strong>
              <InLayer layer={conflict.layer} />
            </span>
            <span class="summary clip" data-tip={conflict.summary}>
              {summaryOf(conflict)}
            </span>
          </button>
          <ConflictChoices conflict={conflict} />
        </li>
      ))}
    </ul>
  );
}

import { CircleCheck } from "lucide-preact";
import { useEffect, useState } from "preact/hooks";
import { call } from "../api/client";
import type { Commands } from "../api/generated";
import { counted, formatBytes } from "../lib/words";
import { closeDialog } from "../state/overlays";
import { notify } from "../state/toasts";
import { Button } from "../widgets/Button";
import { Dialog } from "../widgets/Dialog";
import { EmptyState } from "../widgets/EmptyState";
import { Pending } from "../widgets/Pending";
import { useTask } from "../widgets/useTask";

type Unused = Commands["collect"]["output"];

const KEPT = "Originals that any workspace or its history needs are kept, so undo and old versions still work.";

const isNothing = ({ files, bytes }: Unused) => files === 0 && bytes === 0;

function Forecast(unused: Unused) {
  if (isNothing(unused)) {
    return (
      <EmptyState icon={CircleCheck} title="Nothing to collect">
        <p>{KEPT}</p>
      </EmptyState>
    );
  }
  return (
    <>
      <p>
        This frees <strong>{formatBytes(unused.bytes)}</strong> on this computer, in {counted(unused.files, "file")}:
        originals that nothing refers to, and cooked data that can be made again.
      </p>
      <p class="hint">{KEPT}</p>
    </>
  );
}

export function CollectDialog() {
  const [unused, setUnused] = useState<Unused | null>(null);
  const { busy, error, run } = useTask();
  useEffect(() => run(() => call("collect", { dryRun: true }).then(setUnused)), []);
  const worthwhile = unused !== null && !isNothing(unused);

  async function collect() {
    const { bytes } = await call("collect", { dryRun: false });
    closeDialog();
    notify("info", `Freed ${formatBytes(bytes)}.`);
  }

  return (
    <Dialog
      title="Collect unused originals"
      error={error}
      onSubmit={() => worthwhile && run(collect)}
      footer={
        <>
          <Button data-first onClick={closeDialog}>
            {unused && !worthwhile ? "Done" : "Cancel"}
          </Button>
          {worthwhile && (
            <Button primary type="submit" busy={busy}>
              Free {formatBytes(unused.bytes)}
            </Button>
          )}
        </>
      }
    >
      {unused ? <Forecast {...unused} /> : !error && <Pending />}
    </Dialog>
  );
}

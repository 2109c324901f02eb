import { CircleCheck } from "lucide-preact";
import { useEffect, useState } from "preact/hooks";
import { call } from "../api/client";
import type { Checkup } from "../api/generated";
import { counted } from "../lib/words";
import { closeDialog } from "../state/overlays";
import { Button } from "../widgets/Button";
import { Dialog } from "../widgets/Dialog";
import { EmptyState } from "../widgets/EmptyState";
import { Pending } from "../widgets/Pending";
import { useTask } from "../widgets/useTask";

function Findings({ changes, files, mended, problems }: Checkup) {
  return (
    <>
      {problems.length === 0 && (
        <EmptyState icon={CircleCheck} title="The project is sound">
          <p>{`Checked ${counted(changes, "change")} and ${counted(files, "file")}.`}</p>
        </EmptyState>
      )}
      {mended.map((what) => (
        <p key={what}>Mended {what}.</p>
      ))}
      {problems.map((problem) => (
        <p key={problem} class="error">
          {problem}
        </p>
      ))}
    </>
  );
}

export function DoctorDialog() {
  const [checkup, setCheckup] = useState<Checkup | null>(null);
  const { error, run } = useTask();
  useEffect(() => run(() => call("doctor", { mend: true }).then(setCheckup)), []);
  const footer = (
    <Button data-first onClick={closeDialog}>
      {checkup ? "Done" : "Hide"}
    </Button>
  );
  return (
    <Dialog title="Check and mend" error={error} footer={footer}>
      {checkup ? <Findings {...checkup} /> : !error && <Pending />}
    </Dialog>
  );
}

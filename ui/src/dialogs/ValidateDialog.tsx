import { CircleAlert, CircleCheck, TriangleAlert } from "lucide-preact";
import { useEffect, useState } from "preact/hooks";
import type { Finding, Validation } from "../api/generated";
import { counted } from "../lib/words";
import { closeDialog } from "../state/overlays";
import { callHere } from "../state/place";
import { Button } from "../widgets/Button";
import { Dialog } from "../widgets/Dialog";
import { EmptyState } from "../widgets/EmptyState";
import { Pending } from "../widgets/Pending";
import { useTask } from "../widgets/useTask";

const MOST_LISTED = 200;

function Findings({ kind, findings }: { kind: "error" | "warning"; findings: Finding[] }) {
  if (findings.length === 0) return null;
  const title = counted(findings.length, kind);
  return (
    <section class="labelled">
      <span>{title}</span>
      <ul class="findings" aria-label={title} tabIndex={0}>
        {findings.slice(0, MOST_LISTED).map(({ file, line, path, message }, index) => (
          <li key={index}>
            {kind === "error" ? <CircleAlert class="danger" /> : <TriangleAlert class="warning" />}
            <p class="problem">
              <strong>{line === null ? file : `${file}, line ${line}`}</strong> <span class="hint">{path}</span>
              <br />
              {message}
            </p>
          </li>
        ))}
        {findings.length > MOST_LISTED && <li class="hint">And {findings.length - MOST_LISTED} more.</li>}
      </ul>
    </section>
  );
}

function Report({ errors, warnings }: Validation) {
  if (errors.length + warnings.length === 0) {
    return (
      <EmptyState icon={CircleCheck} title="No problems found">
        <p>Every scene, layer, prefab and model in this workspace can be read, and nothing that they use is missing.</p>
      </EmptyState>
    );
  }
  return (
    <>
      <Findings kind="error" findings={errors} />
      <Findings kind="warning" findings={warnings} />
    </>
  );
}

export function ValidateDialog() {
  const [report, setReport] = useState<Validation | null>(null);
  const { busy, error, run } = useTask();
  const check = () => run(() => callHere("validate", {}).then(setReport));
  useEffect(check, []);
  return (
    <Dialog
      title="Validate project"
      error={error}
      footer={
        <>
          <Button busy={busy} onClick={check}>
            Check again
          </Button>
          <Button primary data-first onClick={closeDialog}>
            Done
          </Button>
        </>
      }
    >
      {report ? <Report {...report} /> : !error && <Pending />}
    </Dialog>
  );
}

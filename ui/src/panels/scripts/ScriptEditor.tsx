// The page loads this late, with CodeMirror and Yjs.

import { CircleAlert, CircleCheck, FileX2, Lock } from "lucide-preact";
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import type { ScriptEntry, ScriptMessage } from "../../api/generated";
import { faults } from "../../state/console";
import { dialog } from "../../state/overlays";
import { isPlaying } from "../../state/play";
import { connected, lens } from "../../state/project";
import { closeScript, errand, openScript, problems, scriptName, scriptWithFile } from "../../state/scripts";
import { Avatar } from "../../widgets/Avatar";
import { Button } from "../../widgets/Button";
import { EmptyState } from "../../widgets/EmptyState";
import { Pending } from "../../widgets/Pending";
import { Manuscript } from "./manuscript";

function Trouble({ problem: { kind, file, line, message }, own }: { problem: ScriptMessage; own: ScriptEntry }) {
  const script = scriptWithFile(file) ?? own;
  const tone = kind === "error" ? "danger" : "warning";
  return (
    <>
      <CircleAlert class={tone} />
      {line !== null && (
        <button type="button" class="link" data-tip="Go to the line" onClick={() => openScript(script.id, line)}>
          {script.id === own.id ? `Line ${line}` : `${scriptName(script.module)}, line ${line}`}
        </button>
      )}
      <p class={tone}>{message}</p>
    </>
  );
}

function Standing({ script, writable }: { script: ScriptEntry; writable: boolean }) {
  const ofGame = faults.value.filter((it) => it.script === script.id).map(({ message }) => message);
  const all = [...(problems.value[script.id] ?? []), ...ofGame];
  const problem = all.find(({ kind }) => kind === "error") ?? all[0];
  if (!connected.value || !writable) {
    return (
      <>
        <Lock />
        {!connected.value ? "Read-only until Weft is back." : lens.value ? "As the viewport shows it." : "Read-only."}
      </>
    );
  }
  if (problem) return <Trouble problem={problem} own={script} />;
  return (
    <>
      <CircleCheck class="good" />
      <span class="clip">{isPlaying.value ? "The game reloads it as you type." : "Saved as you type."}</span>
    </>
  );
}

function Typists({ manuscript }: { manuscript: Manuscript }) {
  const people = new Map(manuscript.typists.value.map(({ person }) => [person.id, person]));
  return (
    <ul class="typists" aria-label="Also in this script">
      {[...people.values()].map((person) => (
        <li key={person.id} aria-label={person.name} data-tip={person.name}>
          <Avatar person={person} />
        </li>
      ))}
    </ul>
  );
}

export function ScriptEditor({ script, shown }: { script: ScriptEntry; shown: boolean }) {
  const parent = useRef<HTMLDivElement>(null);
  const manuscript = useMemo(() => new Manuscript(script.id), []);
  const standing = manuscript.standing.value;
  const hasText = standing === "writable" || standing === "readOnly";

  useLayoutEffect(() => manuscript.open(parent.current!), []);
  useLayoutEffect(() => void (shown || manuscript.withdrawCaret()), [shown]);
  const due = errand.value?.script === script.id && standing !== "opening" && !dialog.value ? errand.value : null;
  useLayoutEffect(() => {
    if (!due) return;
    errand.value = null;
    // A menu or dialog that asked hands its focus back in this same render. Any later, and someone may be typing elsewhere.
    queueMicrotask(() => manuscript.run(due.task));
  }, [due]);

  return (
    <div class="source script" role="tabpanel" aria-labelledby={`script-tab-${script.id}`} hidden={!shown}>
      {standing === "opening" && <Pending />}
      {standing === "absent" && (
        <EmptyState icon={FileX2} title={`${scriptName(script.module)} is not here`}>
          <p>
            {lens.value
              ? "What the viewport shows does not have this script."
              : "It has been deleted, or this workspace does not have it. If it comes back, so does its text."}
          </p>
          <Button onClick={() => closeScript(script.id)}>Close the tab</Button>
        </EmptyState>
      )}
      <div ref={parent} class="code" hidden={!hasText} />
      {hasText && (
        <footer>
          <div class="line" role="status" aria-label="Script check">
            <Standing script={script} writable={standing === "writable"} />
          </div>
          <Typists manuscript={manuscript} />
        </footer>
      )}
    </div>
  );
}

import { ChevronRight, CircleCheck, CircleDashed, CircleX, Clock, Play } from "lucide-preact";
import { useState } from "preact/hooks";
import type { ScenarioEntry, ScenarioReport } from "../../api/generated";
import { send } from "../../api/view";
import { counted } from "../../lib/words";
import { secondsOf } from "../../state/play";
import { connected, status } from "../../state/project";
import { outcomes, queue, run } from "../../state/scenarios";
import { IconButton, Spinner } from "../../widgets/Button";
import { ScriptLine } from "../../widgets/ScriptLine";

const MOST_LISTED = 100;

function Details({ report }: { report: ScenarioReport }) {
  const { failures, scriptErrors, messages, stateHash, tick, quit, capsule } = report;
  // A script's error is a failure too, and the error has the link.
  const missed = failures.filter((failure) => !scriptErrors.some(({ message }) => failure.message.endsWith(message)));
  const said = [...scriptErrors, ...messages];
  const unlisted = Math.max(missed.length - MOST_LISTED, 0) + Math.max(said.length - MOST_LISTED, 0);
  return (
    <ul class="console">
      {missed.slice(0, MOST_LISTED).map(({ action, label, tick, message }, index) => (
        <ScriptLine
          key={index}
          message={{ kind: "error", file: label ?? `actions[${action}]`, line: null, message, tick }}
        />
      ))}
      {said.slice(0, MOST_LISTED).map((message, index) => (
        <ScriptLine key={`said ${index}`} message={message} />
      ))}
      {unlisted > 0 && <li class="hint">And {counted(unlisted, "more line")}, which weft test shows.</li>}
      <li class="hint">
        {quit ? "The game quit" : "It ended"} at tick {tick.toLocaleString("en")}, with the state hash{" "}
        <code data-tip={stateHash}>{stateHash.slice(0, 12)}</code>
      </li>
      {capsule && (
        <li>
          <button type="button" class="link" onClick={() => send({ type: "openCapsule", source: capsule })}>
            Open the game as it failed
          </button>
        </li>
      )}
    </ul>
  );
}

function Mark({ position, passed }: { position: number; passed: boolean | undefined }) {
  if (position === 0) return <Spinner />;
  if (position > 0) return <Clock class="hint" role="img" aria-label="Waiting" />;
  if (passed === undefined) return <CircleDashed class="hint" role="img" aria-label="Not run" />;
  if (passed) return <CircleCheck class="good" role="img" aria-label="Passed" />;
  return <CircleX class="danger" role="img" aria-label="Failed" />;
}

export function Scenario({ entry: { file, name, ticks, problem } }: { entry: ScenarioEntry }) {
  const [toggled, setToggled] = useState<boolean | null>(null);
  const position = queue.value.indexOf(file);
  const outcome = position < 0 ? outcomes.value[file] : undefined;
  const [report, refusal] = [outcome?.report, problem ?? outcome?.error];
  const isOpen = report !== undefined && (toggled ?? !report.passed);
  return (
    <li aria-label={name}>
      <div class="scenario">
        <button
          type="button"
          class="line"
          aria-expanded={report && isOpen}
          disabled={!report}
          onClick={() => setToggled(!isOpen)}
        >
          <Mark position={position} passed={refusal ? false : report?.passed} />
          <strong class="clip">{name}</strong>
          {name !== file && <span class="hint clip">{file}</span>}
          {report && <ChevronRight />}
        </button>
        {outcome && outcome.revision !== status.value?.revision && <span class="badge">Edited since</span>}
        {!problem && <span class="hint">{secondsOf(ticks, 1)} s</span>}
        <IconButton
          icon={Play}
          label={`Run ${name}`}
          disabled={position >= 0 || !connected.value}
          onClick={() => void run([file])}
        />
      </div>
      {refusal && <p class="error">{refusal}</p>}
      {isOpen && <Details report={report} />}
    </li>
  );
}

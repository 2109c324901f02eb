import { Download, Timer } from "lucide-preact";
import { useEffect, useState } from "preact/hooks";
import { call } from "../../api/client";
import type { RuntimeProfile, Timings } from "../../api/generated";
import { SaveFileDialog } from "../../dialogs/SaveFileDialog";
import { mode, poll, probe, report, runtime, setMode } from "../../state/debugger";
import { openDialog } from "../../state/overlays";
import { scriptName } from "../../state/scripts";
import { notifyError } from "../../state/toasts";
import { Button } from "../../widgets/Button";
import { Column } from "./Values";

const FRAMES = 300;

export const TIMING_LABELS: [keyof Timings, string][] = [
  ["frame", "Frame"],
  ["scripts", "Scripts"],
  ["physics", "Physics"],
  ["render", "Render"],
  ["gpu", "GPU"],
];

function saveTrace() {
  const save = (output: string) => call("saveTrace", { runtime: runtime.value, output });
  openDialog(<SaveFileDialog title="Save a trace for Perfetto" name="Trace" ending=".json" save={save} />);
}

function Spreads({ profile: { timings } }: { profile: RuntimeProfile }) {
  const columns = ["mean", "p95", "p99", "max"] as const;
  return (
    <table class="spreads">
      <tr>
        <th scope="col">ms</th>
        {columns.map((column) => (
          <th key={column} scope="col">
            {column}
          </th>
        ))}
      </tr>
      {TIMING_LABELS.map(([part, label]) => (
        <tr key={part}>
          <th scope="row">{label}</th>
          {columns.map((column) => (
            <td key={column}>{timings[part][column].toFixed(2)}</td>
          ))}
        </tr>
      ))}
    </table>
  );
}

function Findings({ profile: { hotSpots, slowest } }: { profile: RuntimeProfile }) {
  const kept = report.value?.kept;
  return (
    <>
      <Column title="Hot spots">
        {hotSpots.map(({ name, mean, share }) => (
          <div key={name} class="debug-row measured" style={{ "--share": share }}>
            <span class="clip">{scriptName(name)}</span> {mean.toFixed(3)} ms
          </div>
        ))}
      </Column>
      <Column title="Slowest frames">
        {slowest.map(({ tick, timings }) => (
          <button
            key={tick}
            type="button"
            class="debug-row measured"
            data-tip={kept ? "Go back to that tick" : "While recording, this goes back to that tick"}
            aria-disabled={!kept}
            onClick={() => void (kept && probe({ kind: "seek", tick }).catch(notifyError))}
          >
            <span>Tick {tick.toLocaleString("en")}</span> {timings.frame.toFixed(2)} ms
          </button>
        ))}
      </Column>
    </>
  );
}

export function Profiler() {
  const [profile, setProfile] = useState<RuntimeProfile | null>(null);
  const read = () => probe({ kind: "readProfile", trace: false }).then(({ profile }) => setProfile(profile));
  const isCapturing = profile?.done === false && mode.value !== "off";
  useEffect(() => (isCapturing ? poll(read) : void read().catch(() => undefined)), [isCapturing]);

  function capture() {
    if (mode.value === "off") setMode("observe");
    probe({ kind: "startProfile", frames: FRAMES }).then(read).catch(notifyError);
  }

  return (
    <>
      <Column title="Profile">
        <div class="line">
          <Button icon={Timer} busy={isCapturing} onClick={capture}>
            {isCapturing ? `${profile.frames} of ${FRAMES} frames` : "Capture 5 seconds"}
          </Button>
          <Button icon={Download} disabled={!profile?.frames || mode.value === "off"} onClick={saveTrace}>
            Save trace…
          </Button>
        </div>
        {profile ? (
          <Spreads profile={profile} />
        ) : (
          <p class="hint">Capture while the game runs, to see where its time goes.</p>
        )}
      </Column>
      {profile && <Findings profile={profile} />}
    </>
  );
}

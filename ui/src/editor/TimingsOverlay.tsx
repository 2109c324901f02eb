import { useAudience } from "../panels/debug/useAudience";
import { TIMING_LABELS } from "../panels/debug/Profiler";
import { report } from "../state/debugger";

const TICK_MS = 1000 / 60;

/** The mean of the last second, beside the time that a tick has. */
export function TimingsOverlay() {
  useAudience();
  const timings = report.value?.timings;
  if (!timings) return null;
  return (
    <dl class="timings" aria-label="Frame timings">
      {TIMING_LABELS.map(([part, label]) => (
        <div key={part} data-over={timings[part] > TICK_MS} style={{ "--share": Math.min(timings[part] / TICK_MS, 1) }}>
          <dt>{label}</dt>
          <dd>{timings[part].toFixed(2)} ms</dd>
        </div>
      ))}
    </dl>
  );
}

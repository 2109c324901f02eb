import { useRef, useState } from "preact/hooks";
import { probe, report, stop } from "../../state/debugger";
import { secondsOf } from "../../state/play";
import { notifyError } from "../../state/toasts";

/** Goes back to any tick that is kept. */
export function Scrubber() {
  const [held, setHeld] = useState<number | null>(null);
  const wanted = useRef<number | null>(null);
  const { tick, kept } = report.value ?? {};

  /** One seek at a time, and then only the latest that was asked for. */
  async function seek(tick: number) {
    const isSeeking = wanted.current !== null;
    wanted.current = tick;
    setHeld(tick);
    if (isSeeking) return;
    for (let sought = null; sought !== wanted.current;) {
      sought = wanted.current;
      await probe({ kind: "seek", tick: sought }).catch(notifyError);
    }
    wanted.current = null;
    setHeld(null);
  }

  if (tick === undefined) return <span class="tick-scrubber" />;
  const shown = held ?? tick;
  return (
    <span class="tick-scrubber">
      {kept && (
        <input
          type="range"
          aria-label="Tick"
          data-tip={`${secondsOf(kept.last - kept.first, 0)} s are kept, in ${(kept.bytes / 2 ** 20).toFixed(1)} of ${kept.budget / 2 ** 20} MiB`}
          min={kept.first}
          max={kept.last}
          value={shown}
          disabled={stop.value !== null}
          onInput={({ currentTarget }) => void seek(currentTarget.valueAsNumber)}
        />
      )}
      <span class="clock">Tick {shown.toLocaleString("en")}</span>
    </span>
  );
}

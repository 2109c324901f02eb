import { useSignal } from "@preact/signals";
import { CircleAlert, DiamondPlus, Trash2 } from "lucide-preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { KeyReport, TrackReport } from "../../api/generated";
import { send } from "../../api/view";
import { followDrag } from "../../lib/drag";
import { clamp, formatNumber } from "../../lib/numbers";
import { apply } from "../../state/edits";
import { canEdit } from "../../state/project";
import { editKeys, onTick, playhead, scrub, TICKS_PER_SECOND, trackLabel, tracks } from "../../state/timeline";
import { IconButton } from "../../widgets/Button";
import { choose, chosen, moveKey, removeKey } from "./chosen";
import { marksOf } from "./ruler";

const ARROWS: Record<string, number> = { ArrowLeft: -1, ArrowRight: 1 };
const MOST_ZOOM = 64;

interface Span {
  duration: number;
}

const placed = (seconds: number, duration: number) => ({ "--at": String(seconds / duration) });
const spoken = (seconds: number) => `${formatNumber(Number(seconds.toFixed(2)))} s`;

/** With Ctrl it is a whole tenth of a second. */
function timeAt(lane: Element, event: MouseEvent, duration: number): number {
  const { left, width } = lane.getBoundingClientRect();
  const seconds = ((event.clientX - left) / width) * duration;
  return onTick(clamp(event.ctrlKey || event.metaKey ? Math.round(seconds * 10) / 10 : seconds, 0, duration));
}

/** An arrow is worth a tick, or ten with Shift. */
function stepped(event: KeyboardEvent, seconds: number, duration: number): number | undefined {
  const ticks = ARROWS[event.key];
  if (!ticks) return undefined;
  event.preventDefault();
  event.stopPropagation();
  return onTick(clamp(seconds + (ticks * (event.shiftKey ? 10 : 1)) / TICKS_PER_SECOND, 0, duration));
}

function scrubFrom(press: PointerEvent, duration: number) {
  const lane = press.currentTarget as Element;
  const move = (event: PointerEvent) => scrub({ seconds: timeAt(lane, event, duration), playing: false });
  if (press.button === 0) followDrag(press, { cursor: "ew-resize", threshold: 0, move });
}

function Ruler({ duration }: Span) {
  const lane = useRef<HTMLDivElement>(null);
  const [width, setWidth] = useState(0);
  useLayoutEffect(() => {
    const observer = new ResizeObserver(() => setWidth(lane.current?.clientWidth ?? 0));
    if (lane.current) observer.observe(lane.current);
    return () => observer.disconnect();
  }, []);

  function press(event: KeyboardEvent) {
    const seconds = stepped(event, playhead.value, duration);
    if (seconds !== undefined) scrub({ seconds, playing: false });
  }

  return (
    <div
      ref={lane}
      class="lane ruler"
      role="slider"
      tabIndex={0}
      aria-label="Playhead"
      aria-valuemin={0}
      aria-valuemax={duration}
      aria-valuenow={playhead.value}
      onPointerDown={(event) => scrubFrom(event, duration)}
      onKeyDown={press}
    >
      {marksOf(duration, width).map((seconds) => (
        <span key={seconds} style={placed(seconds, duration)}>
          {seconds}
        </span>
      ))}
    </div>
  );
}

function Key({ track, at: key, duration }: Span & { track: TrackReport; at: KeyReport }) {
  const dragged = useSignal<number | null>(null);
  const isChosen = chosen.value?.key === key;
  const button = useRef<HTMLButtonElement>(null);
  // A key that has moved is another element, and takes over the focus that the old one dropped.
  useLayoutEffect(() => {
    if (isChosen && document.activeElement === document.body) button.current?.focus();
  }, [isChosen]);

  function grab(press: PointerEvent) {
    press.stopPropagation();
    const lane = button.current?.parentElement;
    if (press.button !== 0 || !lane || !canEdit.value) return;
    followDrag(press, {
      cursor: "ew-resize",
      move: (event) => (dragged.value = timeAt(lane, event, duration)),
      drop() {
        moveKey({ track, key }, dragged.value ?? key.time);
        dragged.value = null;
      },
      cancel: () => (dragged.value = null),
    });
  }

  function press(event: KeyboardEvent) {
    if (!canEdit.value) return;
    const to = stepped(event, key.time, duration);
    if (to !== undefined) moveKey({ track, key }, to);
    if (event.key !== "Delete" && event.key !== "Backspace") return;
    event.stopPropagation();
    removeKey({ track, key });
  }

  return (
    <button
      ref={button}
      type="button"
      class="keyframe"
      aria-label={`Key at ${spoken(key.time)}`}
      aria-pressed={isChosen}
      data-easing={key.easing}
      data-tip={`${spoken(key.time)}: ${[key.value]
        .flat()
        .map((it) => formatNumber(Number(it)))
        .join(", ")}`}
      style={placed(dragged.value ?? key.time, duration)}
      onPointerDown={grab}
      onClick={(event) => event.detail < 2 && dragged.value === null && choose(track, key.time)}
      onKeyDown={press}
    />
  );
}

function Track({ track, duration }: Span & { track: TrackReport }) {
  const { id, target, name, field, problem } = track;
  const keys = track.keys.filter(({ time }) => time <= duration + 1e-9);
  const [first, last] = [keys[0]?.time ?? 0, keys.at(-1)?.time ?? 0];
  const label = `${name} ${trackLabel(field).toLowerCase()}`;

  function addKey(time: number) {
    if (!target || !canEdit.value) return;
    editKeys("Add key", target, field, { time });
    choose(track, time);
  }

  return (
    <div class="track" role="group" aria-label={label}>
      <div class="track-name line">
        {problem && <CircleAlert role="img" aria-label={problem} data-tip={`It has no effect: ${problem}.`} />}
        <button
          type="button"
          class="clip"
          data-tip={`${field}\nSelect ${name}`}
          disabled={!target}
          onClick={() => target && send({ type: "select", entity: target, mode: "replace" })}
        >
          {name} <span class="hint">{trackLabel(field)}</span>
        </button>
        <IconButton
          icon={DiamondPlus}
          label="Add a key at the playhead"
          disabled={!canEdit.value || problem !== null}
          onClick={() => addKey(playhead.value)}
        />
        <IconButton
          icon={Trash2}
          label="Delete the track"
          disabled={!canEdit.value}
          onClick={() => apply("Delete track", { op: "delete", entity: id })}
        />
      </div>
      <div
        class="lane"
        onPointerDown={(event) => scrubFrom(event, duration)}
        onDblClick={(event) =>
          event.target === event.currentTarget && addKey(timeAt(event.currentTarget, event, duration))
        }
      >
        <span class="keyed-span" style={{ ...placed(first, duration), "--to": String(last / duration) }} />
        {keys.map((key) => (
          <Key key={key.time} track={track} at={key} duration={duration} />
        ))}
      </div>
    </div>
  );
}

function Playhead({ duration }: Span) {
  return <span class="playhead" style={placed(Math.min(playhead.value, duration), duration)} />;
}

/** The tracks under a ruler. The wheel zooms while Ctrl is held. */
export function Sheet({ duration }: Span) {
  const [zoom, setZoom] = useState(1);

  function wheel(event: WheelEvent) {
    if (!event.ctrlKey && !event.metaKey) return;
    event.preventDefault();
    setZoom(clamp(zoom * (event.deltaY < 0 ? 1.25 : 0.8), 1, MOST_ZOOM));
  }

  return (
    <div class="tracks" onWheel={wheel}>
      <div class="tracks-rows" style={{ width: `${zoom * 100}%` }}>
        <div class="track tracks-head">
          <div class="track-name hint line">Seconds</div>
          <Ruler duration={duration} />
        </div>
        {tracks.value.map((track) => (
          <Track key={track.id} track={track} duration={duration} />
        ))}
        {tracks.value.length === 0 && (
          <p class="hint">
            To add a key, press the diamond beside a field in the inspector. Or record, and move things.
          </p>
        )}
        <Playhead duration={duration} />
      </div>
    </div>
  );
}

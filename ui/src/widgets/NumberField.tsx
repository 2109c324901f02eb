import { useRef, useState } from "preact/hooks";
import { evaluate } from "../lib/arithmetic";
import { followDrag } from "../lib/drag";
import { clamp, formatNumber, round } from "../lib/numbers";
import { DraftInput } from "./DraftInput";

/** A gesture is any number of previews, then one commit or cancel. */
export interface Editing<Value> {
  label: string;
  value: Value;
  /** Whether it stands for several values that differ. */
  mixed?: boolean;
  /** `axis` is the one number of a vector that was changed. */
  onPreview: (value: Value, axis?: number) => void;
  onCommit: (value: Value, axis?: number) => void;
  onCancel: () => void;
}

export const MIXED = "Mixed";

/** For a setting of the page's own, which has nothing to preview. */
export function settingOf<Value>(label: string, value: Value, onCommit: (value: Value) => void): Editing<Value> {
  return { label, value, onCommit, onPreview: () => undefined, onCancel: () => undefined };
}

export interface Range {
  min: number;
  max: number;
  unit: string;
  whole?: boolean;
}

interface Props extends Editing<number> {
  range: Range;
  axis?: string;
}

const PIXELS_PER_KEY_STEP = 10;

function stepPerPixel({ min, max, unit, whole }: Range, value: number): number {
  if (whole) return 1 / PIXELS_PER_KEY_STEP;
  if (unit === "°") return 0.5;
  if (max - min <= 1) return 0.005;
  return Math.max(0.01, 10 ** Math.floor(Math.log10(Math.abs(value)) - 2));
}

function speed(event: MouseEvent | KeyboardEvent): number {
  if (event.shiftKey) return 0.1;
  return event.ctrlKey || event.metaKey ? 10 : 1;
}

/** Drag to scrub, click to type. Shift makes a drag or an arrow key finer, and Ctrl coarser. */
export function NumberField({ label, value, range, axis, mixed, onPreview, onCommit, onCancel }: Props) {
  const input = useRef<HTMLInputElement>(null);
  const [scrubbed, setScrubbed] = useState<number | null>(null);
  // A drag outlives the render that began it, and a teammate may change another axis meanwhile.
  const latest = useRef({ onPreview, onCommit });
  latest.current = { onPreview, onCommit };
  const limit = (number: number) => clamp(range.whole ? Math.round(number) : number, range.min, range.max);
  const step = stepPerPixel(range, value);
  const shown = scrubbed ?? value;
  const isBlank = mixed && scrubbed === null;
  const isFraction = range.min === 0 && range.max === 1 && !isBlank;

  function scrub(press: PointerEvent) {
    const field = input.current!;
    const typing = press.target === field && document.activeElement === field;
    if (press.button !== 0 || typing || field.matches(":disabled")) return;
    press.preventDefault();
    if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
    let [exact, current] = [value, value];
    let lastX = press.clientX;
    followDrag(press, {
      cursor: "ew-resize",
      move(event) {
        exact = clamp(exact + (event.clientX - lastX) * step * speed(event), range.min, range.max);
        current = limit(round(exact, 4));
        lastX = event.clientX;
        setScrubbed(current);
        latest.current.onPreview(current);
      },
      drop() {
        setScrubbed(null);
        if (current === value) onCancel();
        else latest.current.onCommit(current);
      },
      cancel() {
        setScrubbed(null);
        onCancel();
      },
      click() {
        field.focus();
        field.select();
      },
    });
  }

  /** A popover must go on hearing Escape. */
  function leave() {
    input.current?.blur();
    input.current?.closest<HTMLElement>(".popover")?.focus();
  }

  function commitText(text: string): boolean {
    const typed = evaluate(text, range.unit);
    if (typed !== null) onCommit(limit(typed));
    return typed !== null;
  }

  return (
    <div
      class="field number"
      data-axis={axis}
      style={isFraction ? { "--filled": `${shown * 100}%` } : undefined}
      onPointerDown={scrub}
    >
      {axis && (
        <span class="axis" aria-hidden>
          {axis}
        </span>
      )}
      <DraftInput
        inputRef={input}
        aria-label={label}
        value={isBlank ? "" : formatNumber(shown)}
        placeholder={isBlank ? MIXED : undefined}
        onCommit={commitText}
        onDone={(byKey) => byKey && leave()}
        onStep={(sign, event) => onCommit(limit(round(value + sign * step * PIXELS_PER_KEY_STEP * speed(event), 6)))}
      />
      {range.unit && !(isBlank && axis) && <span class="unit">{range.unit}</span>}
    </div>
  );
}

import { useState } from "preact/hooks";
import { hsvToLinear, linearToHex, linearToHsv, type Hsv } from "../lib/color";
import { followDrag } from "../lib/drag";
import { clamp, type Triple } from "../lib/numbers";
import type { Editing } from "./NumberField";

const KEY_STEP = 0.02;
const ARROWS: Record<string, [number, number]> = {
  ArrowLeft: [-KEY_STEP, 0],
  ArrowRight: [KEY_STEP, 0],
  ArrowDown: [0, -KEY_STEP],
  ArrowUp: [0, KEY_STEP],
};

const percent = (fraction: number) => `${Math.round(fraction * 100)}%`;

/** `value` is linear RGB; everything on screen is sRGB. */
export function ColorPicker({ value, onPreview, onCommit, onCancel }: Editing<Triple>) {
  const [picked, setPicked] = useState(() => linearToHsv(value));
  const [dragged, setDragged] = useState<Hsv | null>(null);
  // Grey and black have no hue of their own, so the last pick stands for as long as it gives this colour.
  const settled = linearToHex(hsvToLinear(picked)) === linearToHex(value) ? picked : linearToHsv(value);
  const hsv = dragged ?? settled;

  function commit(color: Hsv) {
    setDragged(null);
    setPicked(color);
    onCommit(hsvToLinear(color));
  }

  /** The handlers of an area whose thumb is at `x` from the left and `y` from the bottom. */
  function area(x: number, y: number, colorAt: (x: number, y: number) => Hsv) {
    const within = (x: number, y: number) => colorAt(clamp(x, 0, 1), clamp(y, 0, 1));
    return {
      tabIndex: 0,
      "aria-valuenow": Math.round(x * 100),
      onKeyDown(event: KeyboardEvent) {
        const arrow = ARROWS[event.key];
        if (!arrow) return;
        event.preventDefault();
        commit(within(x + arrow[0], y + arrow[1]));
      },
      onPointerDown(press: PointerEvent) {
        if (press.button !== 0) return;
        const box = (press.currentTarget as HTMLElement).getBoundingClientRect();
        const under = (event: PointerEvent) =>
          within((event.clientX - box.left) / box.width, (box.bottom - event.clientY) / box.height);
        followDrag(press, {
          cursor: "crosshair",
          threshold: 0,
          move(event) {
            setDragged(under(event));
            onPreview(hsvToLinear(under(event)));
          },
          drop: (event) => commit(under(event)),
          cancel() {
            setDragged(null);
            onCancel();
          },
        });
      },
    };
  }

  const pureHue = `hsl(${hsv.hue * 360} 100% 50%)`;
  const shade = {
    left: percent(hsv.saturation),
    top: percent(1 - hsv.value),
    backgroundColor: linearToHex(hsvToLinear(hsv)),
  };
  return (
    <div class="color-picker">
      <div
        class="shades"
        role="slider"
        aria-label="Saturation and brightness"
        aria-valuetext={`Saturation ${percent(hsv.saturation)}, brightness ${percent(hsv.value)}`}
        style={{ backgroundColor: pureHue }}
        {...area(hsv.saturation, hsv.value, (saturation, value) => ({ ...hsv, saturation, value }))}
      >
        <span class="thumb" style={shade} />
      </div>
      <div class="hues" role="slider" aria-label="Hue" {...area(hsv.hue, 0, (hue) => ({ ...hsv, hue }))}>
        <span class="thumb" style={{ left: percent(hsv.hue), top: "50%", backgroundColor: pureHue }} />
      </div>
    </div>
  );
}

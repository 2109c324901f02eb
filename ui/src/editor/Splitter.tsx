import { followDrag } from "../lib/drag";
import { clamp } from "../lib/numbers";
import type { Extent, Side } from "../state/layout";

const KEY_STEP = 16;
const ARROWS: Record<string, number> = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1 };

export function Splitter({ side, label, extent }: { side: Side; label?: string; extent: Extent }) {
  const { size, minimum, usual, share } = extent;
  const lying = side === "bottom";
  const growth = side === "left" ? 1 : -1;
  const largest = () => Math.round((lying ? innerHeight : innerWidth) * share);
  const resize = (wanted: number) => (size.value = Math.round(clamp(wanted, minimum, Math.max(minimum, largest()))));

  function drag(press: PointerEvent) {
    if (press.button !== 0) return;
    const start = Math.min(size.value, largest());
    followDrag(press, {
      cursor: lying ? "row-resize" : "col-resize",
      threshold: 1,
      move: (event) => resize(start + growth * (lying ? event.clientY - press.clientY : event.clientX - press.clientX)),
      cancel: () => resize(start),
    });
  }

  return (
    <div
      class="splitter"
      role="separator"
      tabIndex={0}
      aria-label={label ?? `Resize the ${side} panel`}
      aria-orientation={lying ? "horizontal" : "vertical"}
      aria-valuenow={size.value}
      aria-valuemin={minimum}
      aria-valuemax={largest()}
      onPointerDown={drag}
      onDblClick={() => resize(usual)}
      onKeyDown={(event) => resize(size.value + growth * KEY_STEP * (ARROWS[event.key] ?? 0))}
    />
  );
}

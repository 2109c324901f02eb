import { perform } from "../actions/action";
import { shortcutOf } from "../actions/keymap";
import { orthographic, sides } from "../actions/view";
import type { ViewSide } from "../api/generated";
import { send } from "../api/view";
import { followDrag } from "../lib/drag";
import { humanize } from "../lib/words";
import { sight } from "../state/sight";
import { performing } from "../widgets/Button";

const RADIUS = 27;

/** The sides that each axis points to, and away from. */
const AXES: [string, ViewSide, ViewSide][] = [
  ["X", "right", "left"],
  ["Y", "top", "bottom"],
  ["Z", "front", "back"],
];

function orbit(press: PointerEvent) {
  const side = (press.target as HTMLElement).dataset.side as ViewSide | undefined;
  let last = press;
  if (press.button !== 0) return;
  followDrag(press, {
    cursor: "grabbing",
    click: () => side && perform(sides[side]),
    move(event) {
      const by: [number, number] = [2 * (event.clientX - last.clientX), 2 * (event.clientY - last.clientY)];
      send({ type: "navigate", to: { kind: "orbit", by } });
      last = event;
    },
  });
}

/** The world's axes as they are seen. A click looks along one, and a drag orbits. The View menu does both by keyboard. */
export function Compass() {
  if (!sight.value) return null;
  const { axes, side: current, orthographic: isFlat } = sight.value;
  const ends = AXES.flatMap(([axis, towards, away], index) => {
    const [x, y, depth] = axes[index]!;
    return [1, -1].map((sign) => {
      const [near, far] = sign > 0 ? [towards, away] : [away, towards];
      // A click on the end that already faces the viewer goes round to the other.
      return {
        axis,
        sign,
        side: near === current ? far : near,
        x: sign * x * RADIUS,
        y: -sign * y * RADIUS,
        depth: sign * depth,
      };
    });
  });
  return (
    <div class="compass">
      <svg viewBox="-38 -38 76 76" aria-hidden onPointerDown={orbit}>
        {ends
          .sort((first, second) => first.depth - second.depth)
          .map(({ axis, sign, side, x, y }) => (
            <g key={`${axis}${sign}`} data-axis={axis} data-positive={sign > 0}>
              {sign > 0 && <line x2={x} y2={y} />}
              <circle
                cx={x}
                cy={y}
                r={sign > 0 ? 8 : 6}
                data-side={side}
                data-tip={sides[side].longLabel}
                data-shortcut={shortcutOf(sides[side])}
              />
              {sign > 0 && (
                <text x={x} y={y + 3.5}>
                  {axis}
                </text>
              )}
            </g>
          ))}
      </svg>
      <button type="button" data-tip={orthographic.longLabel} {...performing(orthographic)}>
        {current && isFlat ? humanize(current) : isFlat ? "Orthographic" : "Perspective"}
      </button>
    </div>
  );
}

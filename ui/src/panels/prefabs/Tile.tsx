import type { ComponentChildren } from "preact";
import { followDrag } from "../../lib/drag";
import { carried } from "../../state/overlays";
import { dropHint, viewportPixel } from "../../state/viewport";

interface Props {
  name: string;
  tip: string;
  disabled: boolean;
  /** At a pixel of the viewport, or else in its middle. */
  place: (at: [number, number] | null) => void;
  /** The picture. */
  children: ComponentChildren;
}

function putDown() {
  carried.value = null;
  dropHint.value = null;
}

/** Something that is dragged into the viewport, or double-clicked, to place it. */
export function Tile({ name, tip, disabled, place, children }: Props) {
  function drag(press: PointerEvent) {
    if (press.button !== 0 || disabled) return;
    followDrag(press, {
      cursor: "grabbing",
      move({ clientX: x, clientY: y }) {
        carried.value = { label: name, x, y };
        dropHint.value = viewportPixel(x, y) && "Drop to place";
      },
      drop(event) {
        putDown();
        const at = viewportPixel(event.clientX, event.clientY);
        if (at) place(at);
      },
      cancel: putDown,
    });
  }

  return (
    <button
      type="button"
      class="asset"
      disabled={disabled}
      data-tip={tip}
      onPointerDown={drag}
      onDblClick={() => place(null)}
      // A click without a count comes from the keyboard.
      onClick={(event) => event.detail === 0 && place(null)}
      // Here Delete would seem to be about the tile, and not the selected entities.
      onKeyDown={(event) => event.key === "Delete" && event.preventDefault()}
    >
      <span class="asset-picture">{children}</span>
      <span class="clip">{name}</span>
    </button>
  );
}

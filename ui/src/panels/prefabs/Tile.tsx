import type { ComponentChildren } from "preact";
import type { Placeable } from "../../api/generated";
import { send } from "../../api/view";
import { carrying, placingHint } from "../../editor/carrying";
import { followDrag } from "../../lib/drag";
import { carried } from "../../state/overlays";
import { dropHint } from "../../state/viewport";

interface Props {
  name: string;
  tip: string;
  disabled: boolean;
  what: Placeable;
  /** The picture. */
  children: ComponentChildren;
}

function putDown() {
  carried.value = null;
  dropHint.value = null;
}

/** Something that is dragged into the viewport, or double-clicked, to place it. */
export function Tile({ name, tip, disabled, what, children }: Props) {
  const place = () => send({ type: "place", what, at: null });

  function drag(press: PointerEvent) {
    if (press.button !== 0 || disabled) return;
    const inViewport = carrying(what);
    followDrag(press, {
      cursor: "grabbing",
      key: inViewport.key,
      move(event) {
        const isOver = inViewport.move(event);
        carried.value = isOver ? null : { label: name, x: event.clientX, y: event.clientY };
        dropHint.value = isOver ? placingHint() : null;
      },
      drop() {
        putDown();
        inViewport.drop();
      },
      cancel() {
        putDown();
        inViewport.cancel();
      },
    });
  }

  return (
    <button
      type="button"
      class="asset"
      disabled={disabled}
      data-tip={tip}
      onPointerDown={drag}
      onDblClick={place}
      // A click without a count comes from the keyboard.
      onClick={(event) => event.detail === 0 && place()}
      // Here Delete would seem to be about the tile, and not the selected entities.
      onKeyDown={(event) => event.key === "Delete" && event.preventDefault()}
    >
      <span class="asset-picture">{children}</span>
      <span class="tile-name">{name}</span>
    </button>
  );
}

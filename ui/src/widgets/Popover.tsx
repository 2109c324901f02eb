import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { clamp } from "../lib/numbers";

/** The control that opened something, or the point that was clicked. */
export type Anchor = HTMLElement | DOMRect;

const MARGIN = 8;
const GAP = 4;

/** Puts `floating` under `anchor`, or over it where there is no room, and inside the window. */
export function placeBy(floating: HTMLElement, anchor: Anchor) {
  const box = anchor instanceof HTMLElement ? anchor.getBoundingClientRect() : anchor;
  const { offsetWidth: width, offsetHeight: height } = floating;
  const left = box.left + width + MARGIN > innerWidth ? box.right - width : box.left;
  const top = box.bottom + GAP + height + MARGIN > innerHeight ? box.top - GAP - height : box.bottom + GAP;
  floating.style.left = `${clamp(left, MARGIN, innerWidth - width - MARGIN)}px`;
  floating.style.top = `${clamp(top, MARGIN, innerHeight - height - MARGIN)}px`;
}

/** To the right of a menu's item, or to its left where there is no room. */
function placeBeside(floating: HTMLElement, item: HTMLElement) {
  const [box, { offsetWidth: width, offsetHeight: height }] = [item.getBoundingClientRect(), floating];
  floating.style.left = `${box.right + width + MARGIN > innerWidth ? Math.max(box.left - width, MARGIN) : box.right}px`;
  floating.style.top = `${clamp(box.top - GAP, MARGIN, innerHeight - height - MARGIN)}px`;
}

interface Props {
  anchor: Anchor;
  role: "menu" | "dialog";
  label: string;
  beside?: boolean;
  onClose: () => void;
  onKeyDown?: (event: KeyboardEvent) => void;
  children: ComponentChildren;
}

export function Popover({ anchor, role, label, beside, onClose, onKeyDown, children }: Props) {
  const ref = useRef<HTMLDivElement>(null);

  useLayoutEffect(() => {
    const popover = ref.current!;
    const opener = anchor instanceof HTMLElement ? anchor : document.activeElement;
    if (beside && anchor instanceof HTMLElement) placeBeside(popover, anchor);
    else placeBy(popover, anchor);
    popover.focus();
    return () => {
      if (popover.contains(document.activeElement) && opener instanceof HTMLElement) opener.focus();
    };
  }, [anchor]);

  useLayoutEffect(() => {
    function closeIfOutside({ target }: Event) {
      if (!(target instanceof Node) || ref.current?.contains(target)) return;
      // The anchor's own click closes the popover; closing here too would make that click reopen it.
      if (!(anchor instanceof HTMLElement && anchor.contains(target))) onClose();
    }
    document.addEventListener("pointerdown", closeIfOutside, true);
    document.addEventListener("keyup", closeIfTabbedOut, true);
    window.addEventListener("resize", onClose);
    function closeIfTabbedOut(event: KeyboardEvent) {
      if (event.key === "Tab" && !ref.current?.contains(document.activeElement)) onClose();
    }
    return () => {
      document.removeEventListener("pointerdown", closeIfOutside, true);
      document.removeEventListener("keyup", closeIfTabbedOut, true);
      window.removeEventListener("resize", onClose);
    };
  }, [anchor, onClose]);

  function press(event: KeyboardEvent) {
    event.stopPropagation();
    if (event.key === "Escape" && !event.defaultPrevented) onClose();
    else onKeyDown?.(event);
  }

  return (
    <div ref={ref} class="popover" role={role} aria-label={label} tabIndex={-1} onKeyDown={press}>
      {children}
    </div>
  );
}

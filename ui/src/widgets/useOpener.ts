import { useState } from "preact/hooks";

/** The state of a button that opens a popover. `anchor` is the button while the popover is open. */
export function useOpener(popup: "menu" | "dialog") {
  const [anchor, setAnchor] = useState<HTMLElement | null>(null);
  return {
    anchor,
    close: () => setAnchor(null),
    button: {
      "aria-haspopup": popup,
      "aria-expanded": anchor !== null,
      onClick: (event: { currentTarget: HTMLElement }) => setAnchor(anchor ? null : event.currentTarget),
    },
  };
}

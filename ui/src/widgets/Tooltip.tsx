import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { placeBy } from "./Popover";

const DELAY_MS = 550;

/** Shows the `data-tip` and `data-shortcut` of whatever has the pointer or the keyboard's focus. */
export function Tooltip() {
  const [subject, setSubject] = useState<HTMLElement | null>(null);
  const ref = useRef<HTMLDivElement>(null);

  useEffect(() => {
    const listening = new AbortController();
    const options = { signal: listening.signal, capture: true };
    let timer: number | undefined;

    function hide() {
      clearTimeout(timer);
      setSubject(null);
    }

    function consider({ target, type }: Event) {
      hide();
      if (!(target instanceof Element) || document.documentElement.classList.contains("dragging")) return;
      if (type === "focusin" && !target.matches("button:focus-visible")) return;
      const found = target.closest<HTMLElement>("[data-tip]:not([aria-expanded=true][aria-haspopup])");
      if (found) timer = setTimeout(() => setSubject(found.isConnected ? found : null), DELAY_MS);
    }

    for (const type of ["pointerover", "focusin"]) document.addEventListener(type, consider, options);
    for (const type of ["pointerdown", "pointerout", "keydown", "wheel"])
      document.addEventListener(type, hide, options);
    return () => listening.abort();
  }, []);

  useLayoutEffect(() => {
    if (subject && ref.current) placeBy(ref.current, subject);
  }, [subject]);

  if (!subject) return null;
  return (
    <div ref={ref} class="tooltip" role="tooltip">
      {subject.dataset.tip}
      {subject.dataset.shortcut && <kbd>{subject.dataset.shortcut}</kbd>}
    </div>
  );
}

import { useLayoutEffect, useRef } from "preact/hooks";
import { MIXED, type Editing } from "../../widgets/NumberField";

const MOST_ROWS = 8;

/** Text of several lines. Enter commits it, and Shift+Enter starts a line. */
export function LinesField({
  label,
  value,
  mixed,
  onCommit,
}: Pick<Editing<string>, "label" | "value" | "mixed" | "onCommit">) {
  const area = useRef<HTMLTextAreaElement>(null);
  const shown = mixed ? "" : value;

  function show(element: HTMLTextAreaElement, text: string, isTyped: boolean) {
    if (element.value !== text) element.value = text;
    element.rows = Math.min(text.split("\n").length, MOST_ROWS);
    element.dataset.typed = String(isTyped);
  }

  useLayoutEffect(() => {
    if (area.current && area.current.dataset.typed !== "true") show(area.current, shown, false);
  });

  function commit(element: HTMLTextAreaElement) {
    if (element.dataset.typed === "true" && (mixed || element.value !== value)) onCommit(element.value);
    element.dataset.typed = "false";
  }

  function press(event: KeyboardEvent & { currentTarget: HTMLTextAreaElement }) {
    if (event.key === "Escape") show(event.currentTarget, shown, false);
    if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    commit(event.currentTarget);
  }

  return (
    <textarea
      ref={area}
      class="lines"
      dir="auto"
      aria-label={label}
      placeholder={mixed ? MIXED : undefined}
      onInput={({ currentTarget }) => show(currentTarget, currentTarget.value, true)}
      onKeyDown={press}
      onBlur={(event) => commit(event.currentTarget)}
    />
  );
}

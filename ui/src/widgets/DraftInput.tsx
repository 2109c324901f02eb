import type { ComponentProps, RefObject } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";

interface Props extends Omit<ComponentProps<"input">, "value" | "ref" | "onKeyDown"> {
  value: string;
  inputRef?: RefObject<HTMLInputElement>;
  /** Gives false to refuse the text. Not called unless something was typed. */
  onCommit: (text: string) => boolean;
  /** Editing ended: by Enter or Escape, or else by leaving the field. */
  onDone?: (byKey: boolean) => void;
  onStep?: (direction: number, event: KeyboardEvent) => void;
}

/** Shows `value` until someone types. What they type stays, whatever arrives meanwhile, until Enter, Escape or blur. */
export function DraftInput({ value, inputRef, onCommit, onDone, onStep, ...rest }: Props) {
  const ownRef = useRef<HTMLInputElement>(null);
  const ref = inputRef ?? ownRef;
  // Not state: Enter and the blur that it causes come before the next render, and must commit only once.
  const draft = useRef<string | null>(null);
  const [refused, setRefused] = useState(false);

  /** The mark tells the rest of the page that there is something to commit. */
  function setDraft(text: string | null) {
    draft.current = text;
    ref.current?.setAttribute("data-typed", String(text !== null));
  }

  function showValue() {
    const input = ref.current;
    if (!input || draft.current !== null || input.value === value) return;
    input.value = value;
    if (document.activeElement === input) input.select();
  }
  useLayoutEffect(showValue);

  function discard() {
    setDraft(null);
    setRefused(false);
  }

  function commit(): boolean {
    const accepted = draft.current === null || onCommit(draft.current);
    if (accepted) discard();
    else setRefused(true);
    return accepted;
  }

  function press(event: KeyboardEvent) {
    if (event.isComposing) return;
    if (event.key === "Enter") {
      event.preventDefault();
      if (commit()) leaveByKey();
    } else if (event.key === "Escape") {
      if (draft.current !== null) event.preventDefault();
      discard();
      leaveByKey();
    } else if (onStep && (event.key === "ArrowUp" || event.key === "ArrowDown")) {
      event.preventDefault();
      discard();
      onStep(event.key === "ArrowUp" ? 1 : -1, event);
    }
  }

  function leaveByKey() {
    showValue();
    onDone?.(true);
  }

  function blur() {
    commit();
    discard();
    showValue();
    onDone?.(false);
  }

  function type(event: { currentTarget: HTMLInputElement }) {
    setDraft(event.currentTarget.value);
    setRefused(false);
  }

  return (
    <input
      ref={ref}
      type="text"
      data-typed="false"
      spellcheck={false}
      autocomplete="off"
      aria-invalid={refused}
      onInput={type}
      onKeyDown={press}
      onBlur={blur}
      {...rest}
    />
  );
}

import type { Signal } from "@preact/signals";
import { useLayoutEffect, useRef } from "preact/hooks";
import { DraftInput } from "./DraftInput";

interface Props {
  /** Holds `subject` until the renaming ends. */
  renaming: Signal<string | null>;
  subject: string;
  name: string;
  onRename: (name: string) => void;
}

const keepFromItem = (event: Event) => event.stopPropagation();

/** Renames an item of a list in place, and then hands the focus back to the list. */
export function NameInput({ renaming, subject, name, onRename }: Props) {
  const input = useRef<HTMLInputElement>(null);

  function end() {
    if (renaming.value === subject) renaming.value = null;
  }

  useLayoutEffect(() => {
    // The menu or palette that asked for the rename hands its focus back in this same render.
    queueMicrotask(() => {
      input.current?.focus();
      input.current?.select();
    });
    return end;
  }, [subject]);

  function commit(text: string): boolean {
    const typed = text.trim();
    if (typed && typed !== name) onRename(typed);
    return true;
  }

  function done(byKey: boolean) {
    if (byKey) input.current?.closest<HTMLElement>("[tabindex]")?.focus();
    end();
  }

  return (
    <DraftInput
      inputRef={input}
      aria-label="New name"
      value={name}
      onCommit={commit}
      onDone={done}
      onPointerDown={keepFromItem}
      onDblClick={keepFromItem}
      onContextMenu={keepFromItem}
    />
  );
}

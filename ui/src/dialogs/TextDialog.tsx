import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { closeDialog } from "../state/overlays";
import { Button } from "../widgets/Button";
import { Dialog } from "../widgets/Dialog";
import { useTask } from "../widgets/useTask";

interface Props {
  title: string;
  label: string;
  help: string;
  verb: string;
  initial?: string;
  /** A message of several lines, and not a name. */
  long?: boolean;
  onSubmit: (text: string) => Promise<unknown>;
  children?: ComponentChildren;
}

/** Asks for a name or a message, and stays open if that is refused. */
export function TextDialog({ title, label, help, verb, initial = "", long, onSubmit, children }: Props) {
  const [text, setText] = useState(initial);
  const { busy, error, run } = useTask();
  const submit = () => text.trim() && run(() => onSubmit(text.trim()).then(closeDialog));
  const input = {
    "data-first": true,
    value: text,
    onInput: (event: { currentTarget: { value: string } }) => setText(event.currentTarget.value),
  };

  function press(event: KeyboardEvent) {
    if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    submit();
  }

  return (
    <Dialog
      title={title}
      error={error}
      onSubmit={submit}
      footer={
        <>
          <Button onClick={closeDialog}>Cancel</Button>
          <Button primary type="submit" busy={busy} disabled={!text.trim()}>
            {verb}
          </Button>
        </>
      }
    >
      <label class="labelled">
        <span>{label}</span>
        {long ? (
          <textarea class="text prose" rows={4} onKeyDown={press} {...input} />
        ) : (
          <input class="text" spellcheck={false} autocomplete="off" {...input} />
        )}
      </label>
      {children}
      <p class="hint">{help}</p>
    </Dialog>
  );
}

import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { Button } from "./Button";
import { useTask } from "./useTask";

interface Props {
  label: string;
  verb: string;
  /** The text stays if this fails, or gives false. */
  onSend: (text: string) => Promise<unknown>;
  /** Buttons before the one that sends. */
  children?: ComponentChildren;
}

/** Enter sends, and Shift+Enter starts a line. */
export function Composer({ label, verb, onSend, children }: Props) {
  const [text, setText] = useState("");
  const { busy, error, run } = useTask();
  const words = text.trim();

  function submit(event: Event) {
    event.preventDefault();
    if (words) run(() => onSend(words).then((done) => done === false || setText((now) => (now === text ? "" : now))));
  }

  return (
    <form class="composer" onSubmit={submit}>
      <textarea
        class="text prose"
        rows={2}
        aria-label={label}
        placeholder={`${label}…`}
        value={text}
        onInput={(event) => setText(event.currentTarget.value)}
        onKeyDown={(event) => event.key === "Enter" && !event.shiftKey && !event.isComposing && submit(event)}
      />
      {error && (
        <p class="error" role="alert">
          {error}
        </p>
      )}
      <div class="buttons">
        {children}
        <Button primary type="submit" busy={busy} disabled={!words}>
          {verb}
        </Button>
      </div>
    </form>
  );
}

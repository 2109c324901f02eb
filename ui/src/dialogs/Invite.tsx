import { Check, Copy } from "lucide-preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Role } from "../api/generated";
import { Button } from "../widgets/Button";

export function Invite({ ticket, role }: { ticket: string; role: Role }) {
  const field = useRef<HTMLInputElement>(null);
  const row = useRef<HTMLDivElement>(null);
  const [copied, setCopied] = useState(false);
  useLayoutEffect(() => row.current?.querySelector("button")?.focus(), []);

  async function copy() {
    try {
      await navigator.clipboard.writeText(ticket);
      setCopied(true);
    } catch {
      // A web view may refuse the clipboard API. If the old way fails too, the text is left selected.
      field.current?.focus();
      field.current?.select();
      setCopied(document.execCommand("copy"));
    }
  }

  return (
    <div class="labelled">
      <div ref={row} class="inline">
        <input
          ref={field}
          class="text ticket"
          aria-label="Invite"
          readOnly
          value={ticket}
          onFocus={() => field.current?.select()}
        />
        <Button primary icon={copied ? Check : Copy} aria-live="polite" onClick={() => void copy()}>
          {copied ? "Copied" : "Copy"}
        </Button>
      </div>
      <p class="hint">
        Send it privately: it lets its holder in.{" "}
        {role === "player" ? (
          <>
            They run <code>weft-player</code> with it.
          </>
        ) : (
          <>
            They choose <strong>Join a project</strong> in Weft and paste it.
          </>
        )}{" "}
        Keep this project open until they are in.
      </p>
    </div>
  );
}

import { Check, Copy } from "lucide-preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Role } from "../api/generated";
import { copyText } from "../lib/clipboard";
import { Button } from "../widgets/Button";

export function Invite({ ticket, role }: { ticket: string; role: Role }) {
  const field = useRef<HTMLInputElement>(null);
  const row = useRef<HTMLDivElement>(null);
  const [copied, setCopied] = useState(false);
  useLayoutEffect(() => row.current?.querySelector("button")?.focus(), []);

  async function copy() {
    const isCopied = await copyText(ticket);
    setCopied(isCopied);
    if (!isCopied) field.current?.select();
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
        {role === "player" || role === "relay" ? (
          <>
            They run <code>{role === "player" ? "weft-player" : "weft-relay --data DIR"}</code> with it.
          </>
        ) : (
          <>
            They open it, or paste it into <strong>Join a project</strong>.
          </>
        )}{" "}
        {role === "player"
          ? "They play while this project is open here."
          : "A teammate or a relay must be online then."}
      </p>
    </div>
  );
}

import { Globe } from "lucide-preact";
import { encode } from "uqr";
import { call } from "../api/client";
import { home } from "../state/session";
import { stored } from "../state/stored";
import { notifyError } from "../state/toasts";
import { Button } from "../widgets/Button";

const relay = stored<string>("share.webRelay", "");

/** A code that is cut off cannot be scanned. */
const reveal = (code: Element | null) => code?.scrollIntoView({ block: "nearest" });

function QrCode({ text }: { text: string }) {
  const { data, size } = encode(text, { border: 3 });
  const dots = data.flatMap((row, y) => row.map((isDark, x) => (isDark ? `M${x} ${y}h1v1h-1z` : "")));
  return (
    <svg ref={reveal} class="qr-code" role="img" aria-label="The link as a QR code" viewBox={`0 0 ${size} ${size}`}>
      <path d={dots.join("")} />
    </svg>
  );
}

/** A player's invite as a web page: on this machine, or through a relay that was started with `--web`. */
export function InBrowser({ ticket }: { ticket: string }) {
  const address = relay.value.trim().replace(/\/*(#.*)?$/, "");
  const link = /^https?:\/\/\S{1,200}$/i.test(address) ? `${address}/#${ticket}` : null;

  async function openHere() {
    const isDesktop = home.value?.nativeDialogs ?? false;
    const { url } = await call("serveWebPlayer", { ticket, open: isDesktop });
    if (!isDesktop) window.open(url, "_blank", "noopener");
  }

  return (
    <div class="labelled">
      <div class="inline">
        <input
          class="text"
          aria-label="The relay's web address"
          placeholder="For a phone: your relay's web address"
          spellcheck={false}
          value={relay.value}
          onInput={(event) => (relay.value = event.currentTarget.value)}
        />
        <Button icon={Globe} onClick={() => void openHere().catch(notifyError)}>
          Play in this browser
        </Button>
      </div>
      {link && (
        <input
          class="text ticket"
          aria-label="Link for a browser"
          readOnly
          value={link}
          onFocus={(event) => event.currentTarget.select()}
        />
      )}
      {link && <QrCode text={link} />}
    </div>
  );
}

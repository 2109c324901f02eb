import { Play } from "lucide-preact";
import { useState } from "preact/hooks";
import type { ExportedGame } from "../api/generated";
import { counted, formatBytes } from "../lib/words";
import { closeDialog } from "../state/overlays";
import { callHere } from "../state/place";
import { home } from "../state/session";
import { Button } from "../widgets/Button";
import { Dialog } from "../widgets/Dialog";
import { useTask } from "../widgets/useTask";

const MOST_SHOWN = 12;

export function ExportReport({ exported, canPreview }: { exported: ExportedGame; canPreview: boolean }) {
  const { entry, sizes, leftOut, warnings } = exported;
  const { busy, error, run } = useTask();
  const [url, setUrl] = useState<string | null>(null);
  const total = sizes.reduce((sum, { bytes }) => sum + bytes, 0);

  async function preview() {
    const isDesktop = home.value?.nativeDialogs ?? false;
    const { url } = await callHere("previewExport", { entry, open: isDesktop });
    setUrl(url);
    if (url && !isDesktop) window.open(url, "_blank", "noopener");
  }

  return (
    <Dialog
      title={`Exported ${formatBytes(total)}`}
      error={error}
      onSubmit={closeDialog}
      footer={
        <>
          {canPreview && (
            <Button icon={Play} busy={busy} onClick={() => run(preview)}>
              Preview
            </Button>
          )}
          <Button primary type="submit">
            Done
          </Button>
        </>
      }
    >
      <p class="hint export-entry">{entry}</p>
      <ul class="shares" aria-label="What takes the space">
        {sizes.slice(0, MOST_SHOWN).map(({ name, bytes }) => (
          <li key={name} class="line" style={{ "--filled": `${(100 * bytes) / total}%` }}>
            <span class="clip">{name}</span>
            {formatBytes(bytes)}
          </li>
        ))}
      </ul>
      {leftOut.length > 0 && (
        <details class="hint">
          <summary>{counted(leftOut.length, "unused file")} left out</summary>
          {leftOut.join(", ")}
        </details>
      )}
      {warnings.slice(0, MOST_SHOWN).map((warning) => (
        <p key={warning} class="hint">
          {warning}
        </p>
      ))}
      {url && <p role="status">Served at {url} until the next preview, or until Weft closes.</p>}
    </Dialog>
  );
}

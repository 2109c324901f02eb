import { formatBytes } from "../lib/words";

/** How many of some bytes have arrived. */
export function Meter({ label, received, size }: { label: string; received: number; size: number }) {
  return (
    <div class="arriving">
      <span class="clip">{label}</span>
      <span class="hint">{`${formatBytes(received)} of ${formatBytes(size)}`}</span>
      <progress aria-label={label} value={received} max={size} />
    </div>
  );
}

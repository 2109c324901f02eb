import { Layers2 } from "lucide-preact";

/** Names the sublayer or variant that a change or a conflict is in. */
export function InLayer({ layer }: { layer?: string }) {
  if (!layer) return null;
  const name = layer.replace("=", ": ");
  return (
    <span class="in-layer" data-tip={`In ${name}`}>
      <Layers2 role="img" aria-label="in" />
      <span class="clip">{name}</span>
    </span>
  );
}

import { Plus } from "lucide-preact";
import { create } from "../../actions/layer";
import { createSet, setActions } from "../../actions/variant";
import type { LayerReport } from "../../api/generated";
import { dropGap, rootLayer, sublayers, variantSets } from "../../state/layers";
import { canEdit, openPrefab } from "../../state/project";
import { Button, IconButton, performing } from "../../widgets/Button";
import { MoreButton } from "../../widgets/MoreButton";
import { Pending } from "../../widgets/Pending";
import { LayerRow } from "./LayerRow";

const STEPS: Record<string, number> = { ArrowUp: -1, ArrowDown: 1 };
const adding = () => (openPrefab.value ? createSet : create);

function step(event: KeyboardEvent) {
  const direction = STEPS[event.key];
  if (!direction || event.defaultPrevented) return;
  event.preventDefault();
  const rows = [...(event.currentTarget as HTMLElement).querySelectorAll(".layer")];
  const index = rows.findIndex((row) => row.contains(document.activeElement));
  rows[index + direction]?.querySelector("button")?.focus();
}

function Sublayers() {
  const count = sublayers.value.length;
  const dropBy = (index: number) =>
    dropGap.value === index ? "above" : dropGap.value === count && index === count - 1 ? "below" : undefined;
  return (
    <ul class="sublayers" aria-label="Sublayers">
      {sublayers.value.map((layer, index) => (
        <LayerRow key={layer.id} layer={layer} drop={dropBy(index)} />
      ))}
    </ul>
  );
}

function VariantSet({ set, variants }: { set: string; variants: LayerReport[] }) {
  const { add, remove } = setActions(() => set);
  return (
    <section class="variant-set" aria-label={`Variant set ${set}`}>
      <header>
        <h2 class="clip">{set}</h2>
        <IconButton icon={Plus} label={`Add a variant to ${set}`} {...performing(add)} />
        <MoreButton label={`Actions for the set ${set}`} groups={[[add, remove]]} />
      </header>
      <ul class="sublayers">
        {variants.map((variant) => (
          <LayerRow key={variant.id} layer={variant} />
        ))}
      </ul>
    </section>
  );
}

function advice(): string {
  if (openPrefab.value) {
    return variantSets.value.length > 0
      ? "Click a variant to see it and edit in it. What a variant sets wins over what is shared."
      : "Variants give a prefab several looks, such as colours or sizes, and each instance picks one.";
  }
  return sublayers.value.length > 0
    ? "Higher layers win, and the root wins over all. Click a layer to send your edits there."
    : "A layer keeps some of a scene, such as its lighting, in a file of its own that can be muted.";
}

export function Layers() {
  if (!rootLayer.value) return <Pending />;
  const isBare = sublayers.value.length + variantSets.value.length === 0;
  return (
    <div class="layers" onKeyDown={step}>
      <ul aria-label="Root layer">
        <LayerRow layer={rootLayer.value} />
      </ul>
      {sublayers.value.length > 0 && <Sublayers />}
      {variantSets.value.map((variantSet) => (
        <VariantSet key={variantSet.set} {...variantSet} />
      ))}
      {canEdit.value && (
        <footer>
          <p class="hint">{advice()}</p>
          {isBare && (
            <Button icon={Plus} {...performing(adding())}>
              {adding().label}
            </Button>
          )}
        </footer>
      )}
    </div>
  );
}

export function LayerTools() {
  return (
    <IconButton icon={Plus} label={openPrefab.value ? "Add a variant set" : "Add a layer"} {...performing(adding())} />
  );
}

const LAYERS = Array.from({ length: 16 }, (_, index) => index + 1);
const STEPS: Record<string, number> = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -8, ArrowDown: 8 };

export const bitOf = (layer: number) => 1 << (layer - 1);
export const layersIn = (mask: number) => LAYERS.filter((layer) => mask & bitOf(layer));

interface Props {
  label: string;
  /** A bit for each layer that is on. */
  mask: number;
  tip?: string;
  onPress: (layer: number, event: MouseEvent) => void;
}

function step(event: KeyboardEvent) {
  const buttons = [...(event.currentTarget as HTMLElement).children] as HTMLElement[];
  const by = STEPS[event.key];
  if (!by) return;
  event.preventDefault();
  buttons[buttons.indexOf(event.target as HTMLElement) + by]?.focus();
}

/** The 16 collision layers. It is one stop for Tab, and the arrows move within it. */
export function LayerGrid({ label, mask, tip, onPress }: Props) {
  return (
    <div class="layer-grid" role="toolbar" aria-label={label} onKeyDown={step}>
      {LAYERS.map((layer) => (
        <button
          key={layer}
          type="button"
          tabIndex={layer === 1 ? 0 : -1}
          aria-pressed={(mask & bitOf(layer)) !== 0}
          data-tip={tip}
          onClick={(event) => onPress(layer, event)}
        >
          {layer}
        </button>
      ))}
    </div>
  );
}

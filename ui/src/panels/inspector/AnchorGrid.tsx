import { humanize } from "../../lib/words";

/** As they lie in the grid: the nine points, and beside them those that stretch, and flow. */
const ANCHORS = [
  ["topLeft", "top", "topRight", "topEdge", "leftEdge"],
  ["left", "center", "right", "fill", "flow"],
  ["bottomLeft", "bottom", "bottomRight", "bottomEdge", "rightEdge"],
].flat();

interface Props {
  label: string;
  value: string | null;
  onPick: (anchor: string) => void;
}

export function AnchorGrid({ label, value, onPick }: Props) {
  return (
    <div class="anchor-grid" role="group" aria-label={label}>
      {ANCHORS.map((anchor) => (
        <button
          key={anchor}
          type="button"
          aria-label={humanize(anchor)}
          aria-pressed={anchor === value}
          data-tip={humanize(anchor)}
          data-anchor={anchor.toLowerCase()}
          onClick={() => onPick(anchor)}
        />
      ))}
    </div>
  );
}

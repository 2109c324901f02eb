import { Play, Square } from "lucide-preact";
import { useEffect } from "preact/hooks";
import type { AssetId } from "../../api/generated";
import { send } from "../../api/view";
import { auditioned } from "../../state/assets";
import { Button } from "../../widgets/Button";

function audition(asset: AssetId | null) {
  auditioned.value = asset;
  send({ type: "audition", asset });
}

/** The sound stops when this leaves the screen. */
export function Audition({ asset }: { asset: AssetId }) {
  const isHeard = auditioned.value === asset;
  useEffect(() => () => void (auditioned.peek() && audition(null)), []);
  return (
    <div class="asset-actions">
      <Button icon={isHeard ? Square : Play} onClick={() => audition(isHeard ? null : asset)}>
        {isHeard ? "Stop" : "Listen"}
      </Button>
    </div>
  );
}

import { Box } from "lucide-preact";
import type { AssetUse } from "../../api/generated";
import { assetById, assetItem, reveal } from "../../state/assets";
import { goTo } from "../../state/place";
import { sceneOrPrefab } from "../../state/project";
import { KIND_ICONS } from "../../widgets/Thumbnail";

const MOST_LISTED = 200;

function Use({ use, onJump }: { use: AssetUse; onJump?: () => void }) {
  const material = assetById.value.get(use.asset ?? "");
  const Icon = material ? KIND_ICONS.material : Box;

  function jump() {
    onJump?.();
    if (material) reveal(assetItem(material));
    else goTo(use);
  }

  return (
    <button type="button" class="item" data-tip={material ? use.label : `${use.label}\n${use.file}`} onClick={jump}>
      <Icon />
      <span class="item-label">{material?.name ?? use.label}</span>
      <span class="clip hint">{material ? "Material" : (sceneOrPrefab(use.scene)?.name ?? use.file)}</span>
    </button>
  );
}

/** The entities and materials that use an asset. Each leads to its own. */
export function Uses({ listed, total, onJump }: { listed: AssetUse[]; total: number; onJump?: () => void }) {
  const shown = listed.slice(0, MOST_LISTED);
  return (
    <ul class="uses" aria-label="Used by">
      {shown.map((use, index) => (
        <li key={index}>
          <Use use={use} onJump={onJump} />
        </li>
      ))}
      {total > shown.length && <li class="hint">And {(total - shown.length).toLocaleString("en")} more.</li>}
    </ul>
  );
}

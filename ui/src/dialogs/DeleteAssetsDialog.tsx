import { TriangleAlert } from "lucide-preact";
import { useEffect, useState } from "preact/hooks";
import { call, messageOf, type Target } from "../api/client";
import type { AssetId, AssetReport, AssetUse, Step } from "../api/generated";
import { counted } from "../lib/words";
import { Uses } from "../panels/assets/Uses";
import { describeItems, leaveFoldersOf } from "../state/assetEdits";
import { assetsOf, leaveAssets, type Item } from "../state/assets";
import { applyAt } from "../state/edits";
import { closeDialog } from "../state/overlays";
import { here } from "../state/place";
import { Button, Spinner } from "../widgets/Button";
import { Dialog } from "../widgets/Dialog";
import { useTask } from "../widgets/useTask";

interface Usage {
  checked: number;
  /** The assets that have any user, even one that is deleted with them. */
  used: AssetId[];
  /** The users that stay, of which `listed` may be only some. */
  total: number;
  listed: AssetUse[];
  error?: string;
}

function useUsage(assets: AssetReport[], target: Target): Usage {
  const [usage, setUsage] = useState<Usage>({ checked: 0, used: [], total: 0, listed: [] });
  useEffect(() => {
    const going = new Set(assets.map(({ id }) => id));
    let stopped = false;

    async function check() {
      for (const { id } of assets) {
        if (stopped) return;
        const { usedBy, uses } = await call("asset", { asset: id }, target);
        const staying = usedBy.filter(({ asset }) => asset === null || !going.has(asset));
        setUsage(({ checked, used, total, listed }) => ({
          checked: checked + 1,
          used: uses > 0 ? [...used, id] : used,
          total: total + uses - (usedBy.length - staying.length),
          listed: [...listed, ...staying],
        }));
      }
    }

    check().catch((error) => setUsage((usage) => ({ ...usage, error: messageOf(error) })));
    return () => void (stopped = true);
  }, []);
  return usage;
}

function Verdict({ usage, count }: { usage: Usage; count: number }) {
  const subject = count === 1 ? "it" : "them";
  if (usage.checked < count) {
    return (
      <p class="line" role="status">
        <Spinner />
        Looking for what uses {subject}… {count > 1 && `${usage.checked} of ${count}`}
      </p>
    );
  }
  if (usage.total === 0) return <p>Nothing in this workspace uses {subject}.</p>;
  return (
    <section class="labelled">
      <p class="line">
        <TriangleAlert class="warning" />
        {count === 1 ? "It is" : "They are"} used in {counted(usage.total, "place")}, which will have to do without.
      </p>
      <Uses listed={usage.listed} total={usage.total} onJump={closeDialog} />
    </section>
  );
}

export function DeleteAssetsDialog({ items }: { items: Item[] }) {
  const [target] = useState(here);
  const [assets] = useState(() => assetsOf(items));
  const usage = useUsage(assets, target);
  const { busy, error, run } = useTask();
  const ready = usage.checked === assets.length;
  const label = `Delete ${describeItems(items)}`;

  async function remove() {
    // Only what was seen to be in use is forced, so an asset that has gained its first user meanwhile is refused.
    const used = new Set(usage.used);
    const ops = assets.map(({ id }): Step => ({ op: "asset", action: "delete", asset: id, force: used.has(id) }));
    await applyAt(target, label, ...ops);
    leaveFoldersOf(items);
    leaveAssets();
    closeDialog();
  }

  return (
    <Dialog
      title={`${label}?`}
      error={error ?? usage.error}
      onSubmit={() => ready && run(remove)}
      footer={
        <>
          <p class="hint">Undo brings {assets.length === 1 ? "it" : "them"} back.</p>
          <Button data-first onClick={closeDialog}>
            Cancel
          </Button>
          <Button primary type="submit" busy={busy} disabled={!ready}>
            {usage.total > 0 ? "Delete anyway" : "Delete"}
          </Button>
        </>
      }
    >
      {items.some(({ asset }) => !asset) && <p>This deletes {counted(assets.length, "asset")}.</p>}
      {!usage.error && <Verdict usage={usage} count={assets.length} />}
    </Dialog>
  );
}

import { ArrowUpRight, ChevronDown, TriangleAlert } from "lucide-preact";
import type { AssetId, AssetKind } from "../../api/generated";
import { assetById, assetItem, reveal, type Item } from "../../state/assets";
import { IconButton } from "../../widgets/Button";
import { Popover } from "../../widgets/Popover";
import { KIND_ICONS, Thumbnail } from "../../widgets/Thumbnail";
import { useOpener } from "../../widgets/useOpener";
import { receiving } from "../assets/carry";
import { AssetPicker } from "./AssetPicker";

interface Props {
  label: string;
  /** Else any. */
  kind?: AssetKind;
  value: AssetId | null;
  /** What having none means. */
  none?: string;
  disabled: boolean;
  onPick: (asset: AssetId | null) => void;
}

/** Takes an asset of one kind, from a picker or from a drag, and leads to the one that it has. */
export function AssetField({ label, kind, value, none = "None", disabled, onPick }: Props) {
  const { anchor, close, button } = useOpener("dialog");
  const asset = assetById.value.get(value ?? "");
  const shown = asset?.name ?? (value === null ? none : "Missing asset");
  const StandIn = value === null ? KIND_ICONS[kind ?? "model"] : TriangleAlert;

  function receive([item, ...others]: Item[]) {
    const dropped = item?.asset;
    const fits = dropped && !disabled && (!kind || dropped.kind === kind) && others.length === 0;
    return fits ? () => onPick(dropped.id) : null;
  }

  return (
    <div
      class="asset-field"
      data-empty={value === null}
      data-missing={value !== null && !asset}
      {...receiving(receive)}
    >
      <button
        type="button"
        class="field picker"
        aria-label={`${label}: ${shown}`}
        data-tip={asset?.path}
        disabled={disabled}
        {...button}
      >
        {asset ? <Thumbnail key={asset.id} asset={asset} /> : <StandIn />}
        <span class="clip">{shown}</span>
        {!asset && <ChevronDown />}
      </button>
      {asset && (
        <IconButton icon={ArrowUpRight} label={`Open ${asset.name}`} onClick={() => reveal(assetItem(asset))} />
      )}
      {anchor && (
        <Popover role="dialog" label={label} anchor={anchor} onClose={close}>
          <AssetPicker kind={kind} value={value} onPick={onPick} onClose={close} />
        </Popover>
      )}
    </div>
  );
}

import { Ban, Plus } from "lucide-preact";
import { useState } from "preact/hooks";
import type { AssetId, AssetKind, AssetReport } from "../../api/generated";
import { matches } from "../../lib/words";
import { addMaterial } from "../../state/assetEdits";
import { assetItem, openFolder, reveal, sortedAssets } from "../../state/assets";
import { notifyError } from "../../state/toasts";
import { SearchList, type Option } from "../../widgets/SearchList";
import { Thumbnail } from "../../widgets/Thumbnail";

const MOST_LISTED = 40;

interface Props {
  kind?: AssetKind;
  value: AssetId | null;
  onPick: (asset: AssetId | null) => void;
  onClose: () => void;
}

/** Searches the assets of one kind, or else all. */
export function AssetPicker({ kind, value, onPick, onClose }: Props) {
  const [query, setQuery] = useState("");
  const noun = kind ?? "asset";
  const found = sortedAssets.value.filter(
    (asset) => (!kind || asset.kind === kind) && matches(`${asset.folder}/${asset.name}`, query),
  );

  function optionFor(asset: AssetReport | null): Option {
    const id = asset?.id ?? null;
    return {
      key: id ?? "none",
      label: asset?.name ?? "None",
      place: asset?.folder,
      picture: asset ? <Thumbnail asset={asset} /> : <Ban />,
      current: id === value,
      choose: () => onPick(id),
    };
  }

  async function create() {
    const added = await addMaterial(openFolder.value);
    if (!added) return;
    onPick(added.id);
    reveal(assetItem(added));
  }

  const creation: Option = {
    key: "new",
    label: "New material",
    picture: <Plus />,
    choose: () => void create().catch(notifyError),
  };
  const fixed = query.trim() ? [] : [optionFor(null), ...(kind === "material" ? [creation] : [])];
  const options = [...fixed, ...found.slice(0, MOST_LISTED).map(optionFor)];
  return (
    <SearchList noun={`${noun}s`} query={query} options={options} onQuery={setQuery} onClose={onClose}>
      {found.length > MOST_LISTED && <p class="hint">Type to search {found.length - MOST_LISTED} more.</p>}
      {found.length === 0 && query.trim() && <p class="hint">No {noun} has that name.</p>}
      {found.length === 0 && !query.trim() && kind !== "material" && (
        <p class="hint">No {noun}s yet. Drop one on the Assets panel.</p>
      )}
    </SearchList>
  );
}

import { Ban, Check, Plus, Search } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { AssetId, AssetKind, AssetReport } from "../../api/generated";
import { matches } from "../../lib/words";
import { addMaterial } from "../../state/assetEdits";
import { assetItem, openFolder, reveal, sortedAssets } from "../../state/assets";
import { notifyError } from "../../state/toasts";
import { Thumbnail } from "../../widgets/Thumbnail";

const MOST_LISTED = 40;

interface Option {
  key: string;
  label: string;
  folder?: string;
  picture: ComponentChildren;
  current: boolean;
  choose: () => void;
}

interface Props {
  kind: AssetKind;
  value: AssetId | null;
  onPick: (asset: AssetId | null) => void;
  onClose: () => void;
}

const scrollTo = (element: HTMLElement | null) => element?.scrollIntoView({ block: "nearest" });

/** Searches the assets of one kind. */
export function AssetPicker({ kind, value, onPick, onClose }: Props) {
  const input = useRef<HTMLInputElement>(null);
  const [query, setQuery] = useState("");
  const found = sortedAssets.value.filter(
    (asset) => asset.kind === kind && matches(`${asset.folder}/${asset.name}`, query),
  );

  function optionFor(asset: AssetReport | null): Option {
    const id = asset?.id ?? null;
    return {
      key: id ?? "none",
      label: asset?.name ?? "None",
      folder: asset?.folder,
      picture: asset ? <Thumbnail asset={asset} /> : <Ban />,
      current: id === value,
      choose: () => id === value || onPick(id),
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
    current: false,
    choose: () => void create().catch(notifyError),
  };
  const fixed = query.trim() ? [] : [optionFor(null), ...(kind === "material" ? [creation] : [])];
  const options = [...fixed, ...found.slice(0, MOST_LISTED).map(optionFor)];
  const [index, setIndex] = useState(() => options.findIndex(({ current }) => current));

  // The popover takes the focus in this same render.
  useLayoutEffect(() => queueMicrotask(() => input.current?.focus()), []);

  function choose(option: Option | undefined) {
    if (!option) return;
    onClose();
    option.choose();
  }

  function press(event: KeyboardEvent) {
    const count = Math.max(options.length, 1);
    if (event.isComposing) return;
    if (event.key === "ArrowDown") setIndex((index + 1) % count);
    else if (event.key === "ArrowUp") setIndex((Math.max(index, 0) + count - 1) % count);
    else if (event.key === "Enter") choose(options[index]);
    else return;
    event.preventDefault();
  }

  function type(event: { currentTarget: HTMLInputElement }) {
    setQuery(event.currentTarget.value);
    setIndex(0);
  }

  return (
    <div class="asset-picker">
      <div class="field search">
        <Search />
        <input
          ref={input}
          role="combobox"
          aria-label={`Search ${kind}s`}
          aria-expanded
          aria-controls="asset-options"
          aria-activedescendant={options[index] && `asset-option-${index}`}
          placeholder={`Search ${kind}s`}
          spellcheck={false}
          autocomplete="off"
          value={query}
          onInput={type}
          onKeyDown={press}
        />
      </div>
      <div id="asset-options" class="asset-options" role="listbox" aria-label={`The project's ${kind}s`} tabIndex={-1}>
        {options.map((option, position) => (
          <div
            key={option.key}
            ref={position === index ? scrollTo : null}
            id={`asset-option-${position}`}
            class="item"
            role="option"
            aria-label={option.label}
            aria-description={option.folder}
            aria-selected={position === index}
            onPointerMove={() => setIndex(position)}
            onClick={() => choose(option)}
          >
            <span class="option-picture">{option.picture}</span>
            <span class="item-label">
              {option.label} <span class="hint">{option.folder}</span>
            </span>
            {option.current && <Check />}
          </div>
        ))}
        {found.length > MOST_LISTED && <p class="hint">Type to search {found.length - MOST_LISTED} more.</p>}
        {found.length === 0 && query.trim() && <p class="hint">No {kind} has that name.</p>}
        {found.length === 0 && !query.trim() && kind !== "material" && (
          <p class="hint">No {kind}s yet. Drop one on the Assets panel.</p>
        )}
      </div>
    </div>
  );
}

import { ChevronRight, Search, X } from "lucide-preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { wantsSearch } from "../../actions/asset";
import type { AssetKind } from "../../api/generated";
import { folderName, lineage } from "../../lib/folders";
import { counted } from "../../lib/words";
import { filter, goToFolder, isFiltering, items, openFolder, select } from "../../state/assets";
import { IconButton } from "../../widgets/Button";
import { KIND_ICONS } from "../../widgets/Thumbnail";
import { receivingInto } from "./carry";

const KINDS: AssetKind[] = ["model", "material", "image", "sound", "font"];

function Breadcrumbs() {
  return (
    <nav class="crumbs" aria-label="Folder">
      {lineage(openFolder.value).map((folder, depth) => (
        <span key={folder} class="crumb">
          {depth > 0 && <ChevronRight />}
          <button
            type="button"
            class="clip"
            aria-current={folder === openFolder.value && "location"}
            onClick={() => goToFolder(folder)}
            {...receivingInto(folder)}
          >
            {folderName(folder)}
          </button>
        </span>
      ))}
    </nav>
  );
}

function SearchField() {
  const input = useRef<HTMLInputElement>(null);
  const { query } = filter.value;
  const search = (text: string) => (filter.value = { ...filter.value, query: text });

  useLayoutEffect(() => {
    if (!wantsSearch.value) return;
    wantsSearch.value = false;
    // The menu or palette that asked hands its focus back in this same render.
    queueMicrotask(() => {
      input.current?.focus();
      input.current?.select();
    });
  }, [wantsSearch.value]);

  function press(event: KeyboardEvent) {
    const [first] = items.value;
    if (event.isComposing) return;
    if (event.key === "Escape" && query) search("");
    else if ((event.key === "ArrowDown" || event.key === "Enter") && first) {
      select([first.key]);
      document.getElementById("asset-grid")?.focus();
    } else return;
    event.preventDefault();
  }

  return (
    <div class="field search">
      <Search />
      <input
        ref={input}
        role="searchbox"
        aria-label="Search assets"
        placeholder="Search"
        spellcheck={false}
        autocomplete="off"
        value={query}
        onInput={(event) => search(event.currentTarget.value)}
        onKeyDown={press}
      />
      {query && <IconButton icon={X} label="Clear the search" tabIndex={-1} onClick={() => search("")} />}
    </div>
  );
}

export function Bar() {
  const chosen = filter.value.kind;
  return (
    <div class="asset-bar">
      {isFiltering.value ? (
        <p class="found clip" role="status">
          {counted(items.value.length, chosen ?? "result")} <span class="hint">in all folders</span>
        </p>
      ) : (
        <Breadcrumbs />
      )}
      <div class="kinds" role="group" aria-label="Filter by kind">
        {KINDS.map((kind) => (
          <IconButton
            key={kind}
            icon={KIND_ICONS[kind]}
            label={`Only ${kind}s`}
            aria-pressed={kind === chosen}
            onClick={() => (filter.value = { ...filter.value, kind: kind === chosen ? null : kind })}
          />
        ))}
      </div>
      <SearchField />
    </div>
  );
}

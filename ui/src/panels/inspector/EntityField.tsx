import { ArrowUpRight, Ban, Box, ChevronDown, Crosshair, TriangleAlert } from "lucide-preact";
import { useState } from "preact/hooks";
import type { EntityId } from "../../api/generated";
import { send } from "../../api/view";
import { useEntityName } from "../../state/entityNames";
import { callHere } from "../../state/place";
import { useQuery } from "../../state/query";
import { IconButton } from "../../widgets/Button";
import { Popover } from "../../widgets/Popover";
import { SearchList, type Option } from "../../widgets/SearchList";
import { useOpener } from "../../widgets/useOpener";

interface Props {
  label: string;
  value: EntityId | null;
  /** What having none means. */
  none?: string;
  disabled: boolean;
  onPick: (entity: EntityId | null) => void;
}

function EntityPicker({ value, none = "None", onPick, onClose }: Props & { onClose: () => void }) {
  const [query, setQuery] = useState("");
  const ask = async () => ({ query, ...(await callHere("findEntities", { query, ids: [] })) });
  const { data, error } = useQuery("entities", ask, query);
  const found = (data?.entities ?? []).map(({ id, name, path }): Option => ({
    key: id,
    label: name,
    place: path.slice(0, path.lastIndexOf("/")),
    picture: <Box />,
    current: id === value,
    choose: () => onPick(id),
  }));
  const nothing = { key: "none", label: none, picture: <Ban />, current: value === null, choose: () => onPick(null) };
  // Enter must not choose from the answer to an earlier query.
  const options = data?.query !== query ? [] : query.trim() ? found : [nothing, ...found];
  return (
    <SearchList noun="entities" query={query} options={options} onQuery={setQuery} onClose={onClose}>
      {error && <p class="hint">{error}</p>}
      {data && data.total > found.length && <p class="hint">Type to search {data.total - found.length} more.</p>}
      {data?.total === 0 && <p class="hint">No entity of this scene has that name.</p>}
    </SearchList>
  );
}

/** Takes an entity of the open scene, and leads to the one that it has. */
export function EntityField(props: Props) {
  const { label, value, none = "None", disabled } = props;
  const { anchor, close, button } = useOpener("dialog");
  const name = useEntityName(value);
  const isMissing = value !== null && name === null;
  const shown = value === null ? none : isMissing ? "Missing entity" : (name ?? "…");
  return (
    <div class="asset-field" data-empty={value === null} data-missing={isMissing}>
      <button type="button" class="field picker" aria-label={`${label}: ${shown}`} disabled={disabled} {...button}>
        {isMissing ? <TriangleAlert /> : <Crosshair />}
        <span class="clip">{shown}</span>
        {!name && <ChevronDown />}
      </button>
      {value && name && (
        <IconButton
          icon={ArrowUpRight}
          label={`Select ${name}`}
          onClick={() => send({ type: "select", entity: value, mode: "replace" })}
        />
      )}
      {anchor && (
        <Popover role="dialog" label={label} anchor={anchor} onClose={close}>
          <EntityPicker {...props} onClose={close} />
        </Popover>
      )}
    </div>
  );
}

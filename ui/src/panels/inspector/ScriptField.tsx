import { Ban, ChevronDown, FileCode2, Plus, SquarePen, TriangleAlert } from "lucide-preact";
import { useState } from "preact/hooks";
import { NewScriptDialog } from "../../dialogs/NewScriptDialog";
import { matches } from "../../lib/words";
import { openDialog } from "../../state/overlays";
import { openScript, scriptName, scripts, scriptWithModule } from "../../state/scripts";
import { IconButton } from "../../widgets/Button";
import { Popover } from "../../widgets/Popover";
import { SearchList, type Option } from "../../widgets/SearchList";
import { useOpener } from "../../widgets/useOpener";

interface Props {
  label: string;
  /** A module, or empty. */
  value: string;
  disabled: boolean;
  onPick: (module: string) => void;
}

function ScriptPicker({ value, onPick, onClose }: Props & { onClose: () => void }) {
  const [query, setQuery] = useState("");
  const optionFor = (module: string): Option => ({
    key: module,
    label: scriptName(module) || "None",
    picture: module ? <FileCode2 /> : <Ban />,
    current: module === value,
    choose: () => onPick(module),
  });
  const create = () => openDialog(<NewScriptDialog attaching />);
  const creation: Option = { key: "new", label: "New script…", picture: <Plus />, choose: create };
  const found = scripts.value.map(({ module }) => module).filter((module) => matches(scriptName(module), query));
  const options = [...(query.trim() ? [] : [optionFor(""), creation]), ...found.map(optionFor)];
  return (
    <SearchList noun="scripts" query={query} options={options} onQuery={setQuery} onClose={onClose}>
      {options.length === 0 && <p class="hint">No script has that name.</p>}
    </SearchList>
  );
}

export function ScriptField(props: Props) {
  const { label, value, disabled } = props;
  const { anchor, close, button } = useOpener("dialog");
  const script = scriptWithModule(value);
  const isMissing = value !== "" && !script;
  const shown = value === "" ? "None" : `${scriptName(value)}${isMissing ? " (missing)" : ""}`;
  return (
    <div class="asset-field" data-empty={value === ""} data-missing={isMissing}>
      <button
        type="button"
        class="field picker"
        aria-label={`${label}: ${shown}`}
        data-tip={script?.file}
        disabled={disabled}
        {...button}
      >
        {isMissing ? <TriangleAlert /> : <FileCode2 />}
        <span class="clip">{shown}</span>
        {!script && <ChevronDown />}
      </button>
      {script && <IconButton icon={SquarePen} label={`Edit ${shown}`} onClick={() => openScript(script.id)} />}
      {anchor && (
        <Popover role="dialog" label={label} anchor={anchor} onClose={close}>
          <ScriptPicker {...props} onClose={close} />
        </Popover>
      )}
    </div>
  );
}

import { ChevronDown } from "lucide-preact";
import type { Action } from "../actions/action";
import { Menu } from "./Menu";
import { useOpener } from "./useOpener";

interface Props<Value> {
  label: string;
  value: Value;
  options: { value: Value; label: string }[];
  /** Shown when `value` is not among the options. */
  unknown?: string;
  onPick: (value: Value) => void;
}

/** A field that says `shown`, and opens a menu of `choices`. */
export function MenuButton({ label, shown, choices }: { label: string; shown: string; choices: Action[] }) {
  const { anchor, close, button } = useOpener("menu");
  return (
    <>
      <button type="button" class="field picker" aria-label={`${label}: ${shown}`} {...button}>
        <span class="clip">{shown}</span>
        <ChevronDown />
      </button>
      {anchor && <Menu label={label} anchor={anchor} groups={[choices]} onClose={close} />}
    </>
  );
}

export function Picker<Value>({ label, value, options, unknown, onPick }: Props<Value>) {
  const shown = options.find((option) => option.value === value)?.label ?? unknown ?? "";
  const choice = (option: (typeof options)[number]): Action => ({
    label: option.label,
    checked: () => option.value === value,
    run: () => option.value === value || onPick(option.value),
  });
  return <MenuButton label={label} shown={shown} choices={options.map(choice)} />;
}

import type { AssetId, EntityId, JsonValue } from "../../api/generated";
import type { Triple } from "../../lib/numbers";
import { counted, humanize } from "../../lib/words";
import { showPanel } from "../../state/layout";
import { ColorField } from "../../widgets/ColorField";
import { DraftInput } from "../../widgets/DraftInput";
import { MIXED, NumberField, type Editing, type Range } from "../../widgets/NumberField";
import { Picker } from "../../widgets/Picker";
import { AnchorGrid } from "./AnchorGrid";
import { AssetField } from "./AssetField";
import { EntityField } from "./EntityField";
import type { ControlKind } from "./kinds";
import { bitOf, LayerGrid } from "./LayerGrid";
import { LinesField } from "./LinesField";
import { ScriptField } from "./ScriptField";
import { Suggestions, type Source } from "./Suggestions";

const AXES = ["X", "Y", "Z"];

interface Axes {
  /** Of a vector that is mixed, the numbers that differ. Else all do. */
  mixedAxes?: number[];
}

export function VectorField(props: Editing<Triple> & Axes & { range: Range }) {
  const { label, value, range, mixed, mixedAxes, onPreview, onCommit, onCancel } = props;
  return (
    <div class="vector">
      {value.map((number, index) => {
        const withAxis = (changed: number) => value.map((old, at) => (at === index ? changed : old)) as Triple;
        return (
          <NumberField
            key={index}
            axis={AXES[index]}
            label={`${label} ${AXES[index]}`}
            value={number}
            range={range}
            mixed={mixed && (!mixedAxes?.length || mixedAxes.includes(index))}
            onPreview={(changed) => onPreview(withAxis(changed), index)}
            onCommit={(changed) => onCommit(withAxis(changed), index)}
            onCancel={onCancel}
          />
        );
      })}
    </div>
  );
}

type TextProps = Pick<Editing<string>, "label" | "value" | "mixed" | "onCommit"> & {
  suggestions?: Source;
  placeholder?: string;
};

function TextField({ label, value, mixed, suggestions, placeholder, onCommit }: TextProps) {
  function commit(text: string): boolean {
    if (mixed || text !== value) onCommit(text);
    return true;
  }

  return (
    <div class="field" data-tip={value || undefined}>
      <DraftInput
        aria-label={label}
        value={mixed ? "" : value}
        placeholder={mixed ? MIXED : placeholder}
        onCommit={commit}
      />
      {suggestions && <Suggestions source={suggestions} label={label} value={value} onPick={commit} />}
    </div>
  );
}

type Props = Editing<JsonValue> & Axes & { kind: ControlKind; disabled: boolean };

function Input({ kind, disabled, ...editing }: Props) {
  const { label, value, mixed = false, onCommit } = editing;
  const [agreed, none] = mixed ? [null, MIXED] : [value, "none" in kind ? kind.none : undefined];
  const picking = { label, disabled, onPick: onCommit };
  switch (kind.type) {
    case "bool":
      return (
        <input
          type="checkbox"
          aria-label={label}
          checked={agreed === true}
          indeterminate={mixed}
          onChange={() => onCommit(!agreed)}
        />
      );
    case "number":
      return <NumberField {...editing} value={value as number} range={kind} />;
    case "vector":
      return <VectorField {...editing} value={value as Triple} range={kind} />;
    case "color":
      return <ColorField {...editing} value={value as Triple} />;
    case "choice": {
      const options = kind.options.map((option) => ({ value: option, label: humanize(option) }));
      return <Picker label={label} value={agreed} unknown={MIXED} options={options} onPick={onCommit} />;
    }
    case "asset":
      return <AssetField {...picking} kind={kind.kind} none={none} value={agreed as AssetId | null} />;
    case "entity":
      return <EntityField {...picking} none={none} value={agreed as EntityId | null} />;
    case "script":
      return <ScriptField {...picking} value={value as string} />;
    case "layer":
      return (
        <LayerGrid
          label={label}
          mask={bitOf(value as number)}
          onPress={(layer) => layer === agreed || onCommit(layer)}
        />
      );
    case "mask": {
      const toggle = (layer: number, { altKey }: MouseEvent) =>
        onCommit((altKey ? 0 : (value as number)) ^ bitOf(layer));
      return <LayerGrid label={label} mask={value as number} tip="With Alt, only this layer" onPress={toggle} />;
    }
    case "properties":
      return null;
    case "text":
      return (
        <TextField
          mixed={mixed}
          label={label}
          value={value as string}
          suggestions={kind.suggestions}
          placeholder={kind.placeholder}
          onCommit={onCommit}
        />
      );
    case "lines":
      return <LinesField mixed={mixed} label={label} value={value as string} onCommit={onCommit} />;
    case "anchor":
      return <AnchorGrid label={label} value={agreed as string | null} onPick={onCommit} />;
    case "keys":
      return (
        <button
          type="button"
          class="field"
          data-tip="Show the timeline"
          onClick={() => showPanel("bottom", "timeline")}
        >
          {counted(Array.isArray(value) ? value.length : 0, "key")}
        </button>
      );
  }
}

/** Rust has checked `value` against `kind`. */
export function Control(props: Props) {
  // These disable their own pickers, because going to what they name is no edit.
  const isLink = ["asset", "entity", "script"].includes(props.kind.type);
  return (
    <fieldset disabled={props.disabled && !isLink}>
      <Input {...props} />
    </fieldset>
  );
}

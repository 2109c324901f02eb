import type { AssetId, FieldKind, JsonValue } from "../../api/generated";
import type { Triple } from "../../lib/numbers";
import { humanize } from "../../lib/words";
import { ColorField } from "../../widgets/ColorField";
import { DraftInput } from "../../widgets/DraftInput";
import { NumberField, type Editing, type Range } from "../../widgets/NumberField";
import { Picker } from "../../widgets/Picker";
import { AssetField } from "./AssetField";

const AXES = ["X", "Y", "Z"];

function VectorField({ label, value, range, onPreview, onCommit, onCancel }: Editing<Triple> & { range: Range }) {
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
            onPreview={(changed) => onPreview(withAxis(changed))}
            onCommit={(changed) => onCommit(withAxis(changed))}
            onCancel={onCancel}
          />
        );
      })}
    </div>
  );
}

function TextField({ label, value, onCommit }: Pick<Editing<string>, "label" | "value" | "onCommit">) {
  function commit(text: string): boolean {
    if (text !== value) onCommit(text);
    return true;
  }

  return (
    <div class="field" data-tip={value || undefined}>
      <DraftInput aria-label={label} value={value} onCommit={commit} />
    </div>
  );
}

/** Rust has checked `value` against `kind`. */
export function Control({ kind, ...editing }: Editing<JsonValue> & { kind: FieldKind }) {
  const { label, value, onCommit } = editing;
  switch (kind.type) {
    case "bool":
      return <input type="checkbox" aria-label={label} checked={value === true} onChange={() => onCommit(!value)} />;
    case "number":
      return <NumberField {...editing} value={value as number} range={kind} />;
    case "vector":
      return <VectorField {...editing} value={value as Triple} range={kind} />;
    case "color":
      return <ColorField {...editing} value={value as Triple} />;
    case "choice": {
      const options = kind.options.map((option) => ({ value: option, label: humanize(option) }));
      return <Picker label={label} value={value} options={options} onPick={onCommit} />;
    }
    case "asset":
      return <AssetField label={label} kind={kind.kind} value={value as AssetId | null} onPick={onCommit} />;
    case "text":
      return <TextField label={label} value={value as string} onCommit={onCommit} />;
  }
}

import type { FieldKind, JsonValue } from "../../api/generated";
import type { Triple } from "../../lib/numbers";
import { humanize } from "../../lib/words";
import { assets } from "../../state/project";
import { ColorField } from "../../widgets/ColorField";
import { NumberField, type Editing, type Range } from "../../widgets/NumberField";
import { Picker } from "../../widgets/Picker";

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
    case "asset": {
      const options = [
        { value: null, label: "None" },
        ...assets.value.map(({ id, name }) => ({ value: id, label: name })),
      ];
      return <Picker label={label} value={value} options={options} unknown="Missing asset" onPick={onCommit} />;
    }
  }
}

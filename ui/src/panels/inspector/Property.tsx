import { EqualNot, RotateCcw } from "lucide-preact";
import type { ComponentChildren } from "preact";
import type { JsonValue } from "../../api/generated";
import { fieldLabel } from "../../lib/words";
import type { Fields } from "../../state/assetEdits";
import { canEdit } from "../../state/project";
import { IconButton } from "../../widgets/Button";
import type { Editing } from "../../widgets/NumberField";
import { Control } from "./Control";
import type { FieldRow } from "./kinds";
import { whyIdle } from "./layout";

interface Props extends Omit<Editing<JsonValue>, "label" | "value"> {
  component: string;
  field: FieldRow;
  /** Of the whole component. */
  values: Fields;
  disabled?: boolean;
  override?: boolean;
  mixedAxes?: number[];
  /** Shown after the name. */
  badge?: ComponentChildren;
  /** Shown after the control. */
  children: ComponentChildren;
}

export const labelOf = ({ name, label }: FieldRow) => label ?? fieldLabel(name);

/** A row of the inspector, for an entity's field or an asset's. */
export function Property({ component, field, values, disabled, override, badge, children, ...editing }: Props) {
  const label = labelOf(field);
  const idle = whyIdle(component, field.name, values);
  const help = idle ? `${field.help}\nIt has no effect now. ${idle}` : field.help;
  return (
    <div
      class="property"
      role="group"
      aria-description={help}
      data-kind={field.kind.type}
      data-override={override}
      data-idle={idle !== undefined}
    >
      <div class="property-name line">
        <span class="clip" data-tip={help}>
          {label}
        </span>
        {editing.mixed && (
          <EqualNot role="img" aria-label="Mixed values" data-tip="The selected entities differ here" />
        )}
        {badge}
      </div>
      <Control
        kind={field.kind}
        label={label}
        value={values[field.name] ?? null}
        disabled={disabled ?? !canEdit.value}
        {...editing}
      />
      {children}
    </div>
  );
}

/** `reset` is given the name of the step. */
export function ResetButton({ field, reset }: { field: FieldRow; reset: (label: string) => void }) {
  const label = `Reset ${labelOf(field).toLowerCase()}`;
  return (
    <IconButton
      icon={RotateCcw}
      label={label}
      data-tip="Reset to the default"
      disabled={!canEdit.value}
      onClick={() => reset(label)}
    />
  );
}

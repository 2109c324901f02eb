import { RotateCcw } from "lucide-preact";
import type { ComponentChildren } from "preact";
import type { FieldSchema, JsonValue } from "../../api/generated";
import { humanize } from "../../lib/words";
import type { Fields } from "../../state/assetEdits";
import { canEdit } from "../../state/project";
import { IconButton } from "../../widgets/Button";
import type { Editing } from "../../widgets/NumberField";
import { Control } from "./Control";
import { whyIdle } from "./layout";

interface Props extends Omit<Editing<JsonValue>, "label" | "value"> {
  component: string;
  field: FieldSchema;
  /** Of the whole component. */
  values: Fields;
  override?: boolean;
  /** Shown after the name. */
  badge?: ComponentChildren;
  /** Shown after the control. */
  children: ComponentChildren;
}

/** A row of the inspector, for an entity's field or an asset's. */
export function Property({ component, field, values, override, badge, children, ...editing }: Props) {
  const label = humanize(field.name);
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
        {badge}
      </div>
      {/* An asset field disables its own picker, because opening its asset is no edit. */}
      <fieldset disabled={!canEdit.value && field.kind.type !== "asset"}>
        <Control kind={field.kind} label={label} value={values[field.name] ?? null} {...editing} />
      </fieldset>
      {children}
    </div>
  );
}

/** `reset` is given the name of the step. */
export function ResetButton({ field, reset }: { field: FieldSchema; reset: (label: string) => void }) {
  const label = `Reset ${humanize(field.name).toLowerCase()}`;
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

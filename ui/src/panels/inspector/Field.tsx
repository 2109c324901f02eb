import type { Adjustment, EntityReport, JsonValue } from "../../api/generated";
import { send } from "../../api/view";
import type { Fields } from "../../state/assetEdits";
import { adjust, apply, setField } from "../../state/edits";
import { canEditEntity, inspected } from "../../state/project";
import { UnkeptMark } from "../../widgets/UnkeptMark";
import { ConflictBadge } from "../conflicts/InInspector";
import { canKey, KeyButton } from "./KeyButton";
import type { FieldRow } from "./kinds";
import { Origin } from "./Origin";
import { isLayered, isOverride } from "./origins";
import { labelOf, Property, ResetButton } from "./Property";

interface Props {
  entity: EntityReport;
  component: string;
  field: FieldRow;
  /** Else the component's. */
  values?: Fields;
  /** What a `set` op takes to give the field this value. */
  dataFor?: (value: JsonValue) => Fields;
}

export function Field({ entity: report, component, field, values, dataFor }: Props) {
  const entity = report.id;
  const address = { entity, component, field: field.name };
  const name = `${component}.${field.name}`;
  const { explicit, conflicts, unkept, count, variety } = inspected.value;
  const conflict = conflicts.find((it) => it.field === name);
  const isUnkept = unkept.includes(name);
  // An offset from the old anchor would carry the element away from the new one.
  const besides: Fields = field.kind.type === "anchor" ? { x: 0, y: 0 } : {};
  const data = (value: JsonValue) => dataFor?.(value) ?? { [field.name]: value, ...besides };
  const reset = (label: string) => apply(label, { op: "clear", entity, component, fields: [field.name] });
  const common = {
    component,
    field,
    values: values ?? report.components[component] ?? {},
    disabled: !canEditEntity.value,
  };
  const cancel = () => send({ type: "cancel" });

  if (count > 1) {
    const setting = (whole: JsonValue, axis?: number): Adjustment => {
      const [field, value] = Object.entries(data(whole))[0]!;
      return { kind: "set", component, field, value, axis };
    };
    const mixed = variety.mixed.includes(name);
    return (
      <Property
        {...common}
        mixed={mixed}
        mixedAxes={[0, 1, 2].filter((axis) => variety.mixed.includes(`${name}.${axis}`))}
        onPreview={(value, axis) => send({ type: "adjust", adjustment: setting(value, axis), preview: true })}
        onCommit={(value, axis) => adjust(setting(value, axis))}
        onCancel={cancel}
      >
        {(mixed || explicit.includes(name)) && (
          <ResetButton field={field} reset={() => adjust({ kind: "reset", component, field: field.name })} />
        )}
      </Property>
    );
  }

  return (
    <Property
      {...common}
      override={isOverride(address)}
      badge={
        <>
          {isUnkept && <UnkeptMark />}
          {conflict && <ConflictBadge conflict={conflict} label={labelOf(field)} />}
        </>
      }
      onPreview={(value) => send({ type: "preview", entity, component, data: data(value) })}
      onCommit={(value) => setField(entity, component, field.name, data(value))}
      onCancel={cancel}
    >
      {canKey({ entity, component, field }) ? (
        <KeyButton entity={entity} component={component} field={field} />
      ) : isLayered() ? (
        <Origin address={address} />
      ) : (
        explicit.includes(name) && !inspected.value.spawned && <ResetButton field={field} reset={reset} />
      )}
    </Property>
  );
}

import type { EntityReport, JsonValue } from "../../api/generated";
import { send } from "../../api/view";
import type { Fields } from "../../state/assetEdits";
import { apply, setField } from "../../state/edits";
import { canEditEntity, inspected } from "../../state/project";
import { UnkeptMark } from "../../widgets/UnkeptMark";
import { ConflictBadge } from "../conflicts/InInspector";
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
  const { explicit, conflicts, unkept } = inspected.value;
  const conflict = conflicts.find((it) => it.field === name);
  const isUnkept = unkept.includes(name);
  const data = (value: JsonValue) => dataFor?.(value) ?? { [field.name]: value };
  const reset = (label: string) => apply(label, { op: "clear", entity, component, fields: [field.name] });
  return (
    <Property
      component={component}
      field={field}
      values={values ?? report.components[component] ?? {}}
      disabled={!canEditEntity.value}
      override={isOverride(address)}
      badge={
        <>
          {isUnkept && <UnkeptMark />}
          {conflict && <ConflictBadge conflict={conflict} label={labelOf(field)} />}
        </>
      }
      onPreview={(value) => send({ type: "preview", entity, component, data: data(value) })}
      onCommit={(value) => setField(entity, component, field.name, data(value))}
      onCancel={() => send({ type: "cancel" })}
    >
      {isLayered() ? (
        <Origin address={address} />
      ) : (
        explicit.includes(name) && !inspected.value.spawned && <ResetButton field={field} reset={reset} />
      )}
    </Property>
  );
}

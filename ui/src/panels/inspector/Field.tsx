import type { EntityReport, FieldSchema } from "../../api/generated";
import { send } from "../../api/view";
import { humanize } from "../../lib/words";
import { apply, setField } from "../../state/edits";
import { inspected } from "../../state/project";
import { ConflictBadge } from "../conflicts/InInspector";
import { Origin } from "./Origin";
import { isLayered, isOverride } from "./origins";
import { Property, ResetButton } from "./Property";

export function Field({
  entity: report,
  component,
  field,
}: {
  entity: EntityReport;
  component: string;
  field: FieldSchema;
}) {
  const entity = report.id;
  const address = { entity, component, field: field.name };
  const explicit = inspected.value.explicit.includes(`${component}.${field.name}`);
  const conflict = inspected.value.conflicts.find((it) => it.field === `${component}.${field.name}`);
  const reset = (label: string) => apply(label, { op: "clear", entity, component, fields: [field.name] });
  return (
    <Property
      component={component}
      field={field}
      values={report.components[component] ?? {}}
      override={isOverride(address)}
      badge={conflict && <ConflictBadge conflict={conflict} label={humanize(field.name)} />}
      onPreview={(value) => send({ type: "preview", entity, component, data: { [field.name]: value } })}
      onCommit={(value) => setField(entity, component, field.name, value)}
      onCancel={() => send({ type: "cancel" })}
    >
      {isLayered() ? <Origin address={address} /> : explicit && <ResetButton field={field} reset={reset} />}
    </Property>
  );
}

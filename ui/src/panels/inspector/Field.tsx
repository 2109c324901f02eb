import { RotateCcw } from "lucide-preact";
import type { EntityReport, FieldSchema } from "../../api/generated";
import { send } from "../../api/view";
import { humanize } from "../../lib/words";
import { apply, setField } from "../../state/edits";
import { canEdit, inspected } from "../../state/project";
import { IconButton } from "../../widgets/Button";
import { ConflictBadge } from "../conflicts/InInspector";
import { Control } from "./Control";
import { Origin } from "./Origin";
import { isLayered, isOverride } from "./origins";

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
  const label = humanize(field.name);
  const explicit = inspected.value.explicit.includes(`${component}.${field.name}`);
  const conflict = inspected.value.conflicts.find((it) => it.field === `${component}.${field.name}`);
  const reset = () => apply(`Reset ${label.toLowerCase()}`, { op: "clear", entity, component, fields: [field.name] });
  return (
    <div
      class="property"
      role="group"
      aria-description={field.help}
      data-kind={field.kind.type}
      data-override={isOverride(address)}
    >
      <div class="property-name line">
        <span class="clip" data-tip={field.help}>
          {label}
        </span>
        {conflict && <ConflictBadge conflict={conflict} label={label} />}
      </div>
      <fieldset disabled={!canEdit.value}>
        <Control
          kind={field.kind}
          label={label}
          value={report.components[component]?.[field.name] ?? null}
          onPreview={(value) => send({ type: "preview", entity, component, data: { [field.name]: value } })}
          onCommit={(value) => setField(entity, component, field.name, value)}
          onCancel={() => send({ type: "cancel" })}
        />
      </fieldset>
      {isLayered() && <Origin address={address} />}
      {!isLayered() && explicit && (
        <IconButton
          icon={RotateCcw}
          label={`Reset ${label.toLowerCase()}`}
          data-tip="Reset to the default"
          disabled={!canEdit.value}
          onClick={reset}
        />
      )}
    </div>
  );
}

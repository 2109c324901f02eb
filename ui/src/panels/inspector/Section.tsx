import { Minus } from "lucide-preact";
import type { ComponentSchema, EntityReport } from "../../api/generated";
import { humanize } from "../../lib/words";
import { apply } from "../../state/edits";
import { canEditEntity, inspected } from "../../state/project";
import { IconButton } from "../../widgets/Button";
import { UnkeptMark } from "../../widgets/UnkeptMark";
import { Field } from "./Field";
import { Fold } from "./Fold";
import { inOrder } from "./layout";
import { isLayered } from "./origins";
import { rowsFor } from "./physics";
import { ScriptProperties } from "./ScriptProperties";

const ALWAYS_PRESENT = "Transform";

export function Section({ entity, component }: { entity: EntityReport; component: ComponentSchema }) {
  const { name, help } = component;
  const title = humanize(name);
  const removal = `Remove ${title.toLowerCase()}`;
  const remove = () => apply(removal, { op: "remove", entity: entity.id, component: name });
  const removable = name !== ALWAYS_PRESENT && canEditEntity.value;
  const rows = inOrder(component).flatMap((field) => rowsFor(name, field, entity.components[name] ?? {}));
  return (
    <Fold
      name={name}
      title={title}
      help={help}
      aside={
        <>
          {inspected.value.unkept.includes(name) && <UnkeptMark />}
          {removable && <IconButton icon={Minus} label={removal} onClick={remove} />}
        </>
      }
    >
      <div class="properties" data-layered={isLayered()}>
        {rows.map((field) =>
          field.kind.type === "properties" ? (
            <ScriptProperties key={field.name} entity={entity} />
          ) : (
            <Field key={field.name} entity={entity} component={name} field={field} />
          ),
        )}
      </div>
    </Fold>
  );
}

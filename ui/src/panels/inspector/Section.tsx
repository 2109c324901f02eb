import { Minus } from "lucide-preact";
import type { ComponentSchema, EntityReport } from "../../api/generated";
import { humanize } from "../../lib/words";
import { apply } from "../../state/edits";
import { canEdit } from "../../state/project";
import { IconButton } from "../../widgets/Button";
import { Field } from "./Field";
import { Fold } from "./Fold";
import { inOrder } from "./layout";
import { isLayered } from "./origins";

const ALWAYS_PRESENT = "Transform";

export function Section({ entity, component }: { entity: EntityReport; component: ComponentSchema }) {
  const { name, help } = component;
  const title = humanize(name);
  const removal = `Remove ${title.toLowerCase()}`;
  const remove = () => apply(removal, { op: "remove", entity: entity.id, component: name });
  const removable = name !== ALWAYS_PRESENT && canEdit.value;
  return (
    <Fold
      name={name}
      title={title}
      help={help}
      aside={removable && <IconButton icon={Minus} label={removal} onClick={remove} />}
    >
      <div class="properties" data-layered={isLayered()}>
        {inOrder(component).map((field) => (
          <Field key={field.name} entity={entity} component={name} field={field} />
        ))}
      </div>
    </Fold>
  );
}

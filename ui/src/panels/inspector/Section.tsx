import { ChevronRight, Minus } from "lucide-preact";
import { useMemo } from "preact/hooks";
import type { ComponentSchema, EntityReport } from "../../api/generated";
import { humanize } from "../../lib/words";
import { apply } from "../../state/edits";
import { canEdit } from "../../state/project";
import { stored } from "../../state/stored";
import { IconButton } from "../../widgets/Button";
import { Field } from "./Field";
import { isLayered } from "./origins";

const ALWAYS_PRESENT = "Transform";

export function Section({ entity, component }: { entity: EntityReport; component: ComponentSchema }) {
  const { name, help, fields } = component;
  const open = useMemo(() => stored<boolean>(`section.${name}`, true), [name]);
  const title = humanize(name);
  const removal = `Remove ${title.toLowerCase()}`;
  const remove = () => apply(removal, { op: "remove", entity: entity.id, component: name });
  return (
    <section class="component" aria-label={title}>
      <header>
        <button
          type="button"
          class="component-title"
          aria-expanded={open.value}
          data-tip={help}
          onClick={() => (open.value = !open.value)}
        >
          {title}
          <ChevronRight />
        </button>
        {name !== ALWAYS_PRESENT && canEdit.value && <IconButton icon={Minus} label={removal} onClick={remove} />}
      </header>
      {open.value && (
        <div class="properties" data-layered={isLayered()}>
          {fields.map((field) => (
            <Field key={field.name} entity={entity} component={name} field={field} />
          ))}
        </div>
      )}
    </section>
  );
}

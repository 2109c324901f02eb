import { Power, PowerOff } from "lucide-preact";
import type { HiddenEntity } from "../../api/generated";
import { apply } from "../../state/edits";
import { canEdit } from "../../state/project";
import { IconButton } from "../../widgets/Button";

export function HiddenChildren({ hidden }: { hidden: HiddenEntity[] }) {
  if (hidden.length === 0) return null;
  return (
    <section class="component" aria-label="Inactive children">
      <header>
        <h2 class="component-title">Inactive children</h2>
      </header>
      <ul class="properties hidden-children">
        {hidden.map(({ id, name }) => (
          <li key={id} class="line">
            <PowerOff />
            <span class="clip">{name}</span>
            <IconButton
              icon={Power}
              label={`Activate ${name}`}
              disabled={!canEdit.value}
              onClick={() => apply(`Activate ${name}`, { op: "activate", entity: id, active: true })}
            />
          </li>
        ))}
      </ul>
    </section>
  );
}

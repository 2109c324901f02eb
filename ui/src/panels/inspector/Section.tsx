import { ClipboardPaste, Copy, Minus, Plus, RotateCcw } from "lucide-preact";
import type { Action } from "../../actions/action";
import type { ComponentSchema, EntityReport } from "../../api/generated";
import { send } from "../../api/view";
import { counted, humanize } from "../../lib/words";
import { adjust } from "../../state/edits";
import { canEditEntity, inspected } from "../../state/project";
import { IconButton } from "../../widgets/Button";
import { MoreButton } from "../../widgets/MoreButton";
import { UnkeptMark } from "../../widgets/UnkeptMark";
import { Field } from "./Field";
import { Fold } from "./Fold";
import { inOrder } from "./layout";
import { isLayered } from "./origins";
import { rowsFor } from "./rows";
import { ScriptProperties } from "./ScriptProperties";

const ALWAYS_PRESENT = "Transform";

const enabled = () => canEditEntity.value;

export function pasteComponent(): Action {
  const { copied } = inspected.value;
  return {
    label: copied ? `Paste ${humanize(copied).toLowerCase()}` : "Paste",
    icon: ClipboardPaste,
    enabled: () => enabled() && copied !== null,
    run: () => adjust({ kind: "paste" }),
  };
}

function actionsOf(component: string, isPartial: boolean): Action[][] {
  const spread = { label: "Add to all selected", icon: Plus, enabled, run: () => adjust({ kind: "add", component }) };
  return [
    [{ label: "Copy", icon: Copy, run: () => send({ type: "copyComponent", component }) }, pasteComponent()],
    [
      { label: "Reset", icon: RotateCcw, enabled, run: () => adjust({ kind: "reset", component }) },
      ...(isPartial ? [spread] : []),
    ],
  ];
}

export function Section({ entity, component }: { entity: EntityReport; component: ComponentSchema }) {
  const { name, help } = component;
  const title = humanize(name);
  const removal = `Remove ${title.toLowerCase()}`;
  const remove = () => adjust({ kind: "remove", component: name });
  const { count, variety, unkept, tiles } = inspected.value;
  const isPartial = variety.partial.includes(name);
  const removable = name !== ALWAYS_PRESENT && canEditEntity.value;
  const rows = inOrder(component).flatMap((field) => rowsFor(name, field, entity));
  return (
    <Fold
      name={name}
      title={title}
      help={help}
      aside={
        <>
          {unkept.includes(name) && <UnkeptMark />}
          {isPartial && (
            <span class="badge" data-tip="Edits here change those that have it">
              On some
            </span>
          )}
          {name === "TileLayer" && count === 1 && <span class="badge">{counted(tiles ?? 0, "tile")}</span>}
          <MoreButton label={`Actions for ${title.toLowerCase()}`} groups={actionsOf(name, isPartial)} />
          {removable && <IconButton icon={Minus} label={removal} onClick={remove} />}
        </>
      }
    >
      <div class="properties" data-layered={count === 1 && isLayered()}>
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

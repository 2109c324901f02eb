import { Diamond } from "lucide-preact";
import type { EntityId } from "../../api/generated";
import { canEdit } from "../../state/project";
import { editKeys, isSameTime, openTimeline, playhead, tracks } from "../../state/timeline";
import { IconButton } from "../../widgets/Button";
import type { FieldRow } from "./kinds";
import { labelOf } from "./Property";

const KEYED_KINDS = ["number", "vector", "color", "bool"];

interface Props {
  entity: EntityId;
  component: string;
  field: FieldRow;
}

/** Whether the open timeline could key it. A script's properties have a dot in their names. */
export function canKey({ component, field }: Props): boolean {
  const suits = KEYED_KINDS.includes(field.kind.type) && !field.name.includes(".") && component !== "Timeline";
  return suits && openTimeline.value !== undefined;
}

/** Adds a key at the playhead, or removes the one that is there. */
export function KeyButton({ entity, component, field }: Props) {
  const name = `${component}.${field.name}`;
  const track = tracks.value.find((it) => it.target === entity && it.field === name);
  const isHere = track?.keys.some(({ time }) => isSameTime(time, playhead.value)) ?? false;
  const label = `${isHere ? "Remove the key of" : "Key"} ${labelOf(field).toLowerCase()}`;
  return (
    <IconButton
      icon={Diamond}
      label={label}
      data-keyed={isHere ? "here" : track && "track"}
      disabled={!canEdit.value}
      onClick={() => editKeys(label, entity, name, { time: playhead.value, remove: isHere })}
    />
  );
}

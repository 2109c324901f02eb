import {
  Axis3d,
  Box,
  ChevronRight,
  Component,
  Group,
  Lightbulb,
  Package,
  Puzzle,
  Video,
  type LucideIcon,
} from "lucide-preact";
import type { EntityKind, Row } from "../../api/generated";
import { send } from "../../api/view";
import { rename } from "../../state/edits";
import { canEdit } from "../../state/project";
import { NameInput } from "../../widgets/NameInput";
import { UnkeptMark } from "../../widgets/UnkeptMark";
import { pressRow } from "./pressRow";
import { dropTarget, renaming, ROW_HEIGHT } from "./rows";

const ICONS: Record<EntityKind, LucideIcon> = {
  group: Group,
  shape: Box,
  model: Package,
  node: Axis3d,
  light: Lightbulb,
  camera: Video,
};

function describe({ instance, part, unloaded, disabled }: Row): string | undefined {
  if (disabled) return "Disabled by the game";
  if (instance) return `${unloaded ? "Unloaded instance" : "Instance"} of a prefab${part ? ", inside another" : ""}`;
  return part ? "Part of a prefab" : undefined;
}

const keepFromRow = (event: Event) => event.stopPropagation();

export function OutlinerRow({ row, index, focused }: { row: Row; index: number; focused: boolean }) {
  const Icon = row.instance ? Component : ICONS[row.kind];
  return (
    <div
      id={`row-${row.id}`}
      class="row"
      role="treeitem"
      aria-label={row.name}
      aria-description={describe(row)}
      aria-level={row.depth + 1}
      aria-selected={row.selected}
      aria-expanded={row.open ?? undefined}
      data-entity={row.id}
      data-instance={row.instance}
      data-part={row.part}
      data-unloaded={row.unloaded}
      data-disabled={row.disabled}
      data-focused={focused}
      data-drop={dropTarget.value === row.id}
      style={{ top: index * ROW_HEIGHT, height: ROW_HEIGHT, "--depth": row.depth }}
      onPointerDown={(event) => pressRow(event, row)}
      onDblClick={() => canEdit.value && !row.part && (renaming.value = row.id)}
    >
      {row.open === null ? (
        <span class="twisty" />
      ) : (
        <span
          class="twisty"
          onPointerDown={keepFromRow}
          onDblClick={keepFromRow}
          onClick={() => send({ type: "expand", entity: row.id, open: !row.open })}
        >
          <ChevronRight />
        </span>
      )}
      <Icon />
      {renaming.value === row.id ? (
        <NameInput subject={row.id} renaming={renaming} name={row.name} onRename={(name) => rename(row.id, name)} />
      ) : (
        <span class="clip">{row.name}</span>
      )}
      {row.unkept && <UnkeptMark />}
      {row.unloaded && <span class="badge">Unloaded</span>}
      {row.part && (
        <span class="part-mark" data-tip={describe(row)}>
          <Puzzle />
        </span>
      )}
    </div>
  );
}

import {
  AppWindow,
  Axis3d,
  Clapperboard,
  Diamond,
  Map,
  PanelTop,
  Sparkles,
  SquareMousePointer,
  Type,
  Volume2,
  Box,
  ChevronRight,
  Component,
  Eye,
  EyeOff,
  Grid2x2,
  Group,
  Lightbulb,
  ListTree,
  Lock,
  LockOpen,
  Package,
  Puzzle,
  Video,
  type LucideIcon,
} from "lucide-preact";
import { veil } from "../../actions/veil";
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
  tiles: Grid2x2,
  canvas: AppWindow,
  button: SquareMousePointer,
  text: Type,
  element: PanelTop,
  particles: Sparkles,
  sound: Volume2,
  timeline: Clapperboard,
  step: ListTree,
  track: Diamond,
  navMesh: Map,
};

function describe({ instance, part, unloaded, disabled, hidden, locked }: Row): string | undefined {
  if (hidden || locked) return hidden ? "Hidden" : "Locked";
  if (disabled) return "Disabled by the game";
  if (instance) return `${unloaded ? "Unloaded instance" : "Instance"} of a prefab${part ? ", inside another" : ""}`;
  return part ? "Part of a prefab" : undefined;
}

const keepFromRow = (event: Event) => event.stopPropagation();

/** For the pointer. The View menu does the same by keyboard. */
function Switch({ row, kind }: { row: Row; kind: "hide" | "lock" }) {
  const isOn = kind === "hide" ? row.hidden : row.locked;
  const [Icon, tip] =
    kind === "hide"
      ? isOn
        ? [EyeOff, "Show"]
        : [Eye, "Hide, for you alone"]
      : isOn
        ? [Lock, "Unlock"]
        : [LockOpen, "Lock, for you alone"];
  return (
    <span
      class="row-switch"
      data-kind={kind}
      data-on={isOn}
      data-tip={tip}
      onPointerDown={keepFromRow}
      onDblClick={keepFromRow}
      onClick={() => veil({ kind, entity: row.id })}
    >
      <Icon />
    </span>
  );
}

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
      data-faint={row.faint}
      data-drop={dropTarget.value?.target === row.id ? dropTarget.value.place : undefined}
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
      {row.watchers.map((color, position) => (
        <span
          key={position}
          class="watcher"
          data-tip="A teammate has this selected"
          style={{ backgroundColor: color }}
        />
      ))}
      <span class="row-gap" />
      {row.unloaded && <span class="badge">Unloaded</span>}
      {row.part && (
        <span class="part-mark" data-tip="Part of a prefab">
          <Puzzle />
        </span>
      )}
      {row.depth > 0 && renaming.value !== row.id && (
        <>
          <Switch row={row} kind="lock" />
          <Switch row={row} kind="hide" />
        </>
      )}
    </div>
  );
}

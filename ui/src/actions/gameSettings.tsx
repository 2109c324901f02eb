import { Gamepad2, Pencil, SlidersHorizontal, Trash2 } from "lucide-preact";
import { useState } from "preact/hooks";
import type { JsonValue, Step, TunableReport } from "../api/generated";
import { TextDialog } from "../dialogs/TextDialog";
import { sortedAssets } from "../state/assets";
import { apply } from "../state/edits";
import { gameSettings } from "../state/gameSettings";
import { showPanel } from "../state/layout";
import { openDialog } from "../state/overlays";
import { canEdit } from "../state/project";
import { Choices, type Choice } from "../widgets/Choices";
import type { Action } from "./action";

const MOST_NAME_BYTES = 64;

const KINDS = {
  number: { label: "Number", help: "A speed", first: 0 },
  bool: { label: "Switch", help: "On or off", first: false },
  string: { label: "Text", help: "A title", first: "" },
  vector: { label: "Vector", help: "X, Y and Z", first: [0, 0, 0] },
} satisfies Record<string, { label: string; help: string; first: JsonValue }>;

type Kind = keyof typeof KINDS | "asset";

const tunableNames = () => gameSettings.value?.tunables.map(({ name }) => name) ?? [];
const actionNames = () => gameSettings.value?.bindings.map(({ action }) => action) ?? [];

/** These edits go through the view, so that they can be made during play, and its refusals would miss the dialog. */
function applyNaming(name: string, taken: string[], label: string, ...ops: Step[]): Promise<void> {
  const isPlain = /^[\p{L}\p{N}_]+$/u.test(name) && new TextEncoder().encode(name).length <= MOST_NAME_BYTES;
  if (!isPlain) return Promise.reject(new Error(`A name is up to ${MOST_NAME_BYTES} letters, digits and _.`));
  if (taken.includes(name)) return Promise.reject(new Error(`${name} is taken. Choose another name.`));
  apply(label, ...ops);
  showPanel("right", "game");
  return Promise.resolve();
}

function NewTunableDialog() {
  const [kind, setKind] = useState<Kind>("number");
  const [asset] = sortedAssets.value;
  const choices = Object.entries(KINDS).map(([value, words]) => ({ value, ...words }) as Choice<Kind>);
  if (asset) choices.push({ value: "asset", label: "Asset", help: "A model" });
  const value = kind === "asset" ? { asset: asset?.id ?? null } : KINDS[kind].first;
  return (
    <TextDialog
      title="New tunable"
      label="Tunable name"
      help={`Any script reads it with world:tunable("name"), and sees each change as the game runs.`}
      verb="Add tunable"
      onSubmit={(name) => applyNaming(name, tunableNames(), `Add tunable ${name}`, { op: "tunable", name, value })}
    >
      <Choices label="Type" value={kind} choices={choices} onChange={setKind} />
    </TextDialog>
  );
}

export const addTunable: Action = {
  label: "New tunable…",
  icon: SlidersHorizontal,
  enabled: () => canEdit.value,
  run: () => openDialog(<NewTunableDialog />),
};

export function tunableActions({ name, value }: TunableReport): Action[] {
  const enabled = () => canEdit.value;
  const removal: Step = { op: "tunable", name, value: null };
  const rename = (to: string) =>
    to === name
      ? Promise.resolve()
      : applyNaming(to, tunableNames(), `Rename tunable ${name}`, removal, { op: "tunable", name: to, value });
  const dialog = (
    <TextDialog
      title={`Rename ${name}`}
      label="Tunable name"
      help="Scripts ask for it by name, so change them too."
      verb="Rename"
      initial={name}
      onSubmit={rename}
    />
  );
  return [
    { label: "Rename…", icon: Pencil, enabled, run: () => openDialog(dialog) },
    { label: "Delete", icon: Trash2, enabled, run: () => apply(`Delete tunable ${name}`, removal) },
  ];
}

export const addAction: Action = {
  label: "New input action…",
  icon: Gamepad2,
  enabled: () => canEdit.value,
  run: () =>
    openDialog(
      <TextDialog
        title="New input action"
        label="Action name"
        help={`Scripts read it with world:action("name"). Give it keys and buttons next.`}
        verb="Add action"
        onSubmit={(action) =>
          applyNaming(action, actionNames(), `Add action ${action}`, { op: "binding", action, controls: [] })
        }
      />,
    ),
};

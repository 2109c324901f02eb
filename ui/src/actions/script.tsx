import { FileCode2, FilePlus2, Link2, Maximize2, PanelRight, Pencil, Search, Trash2, X } from "lucide-preact";
import type { EntityId, ScriptEntry } from "../api/generated";
import { DeleteScriptDialog } from "../dialogs/DeleteScriptDialog";
import { NewScriptDialog } from "../dialogs/NewScriptDialog";
import { Palette } from "../dialogs/Palette";
import { TextDialog } from "../dialogs/TextDialog";
import { apply, applyAt } from "../state/edits";
import { docks, showPanel } from "../state/layout";
import { openDialog } from "../state/overlays";
import { here } from "../state/place";
import { canEdit, canEditEntity, inspected } from "../state/project";
import {
  closeScript,
  errand,
  openScript,
  paneShown,
  paneWanted,
  scriptName,
  scripts,
  shownScript,
  shownTab,
  tabs,
} from "../state/scripts";
import type { Action } from "./action";

export function openers(): Action[] {
  return scripts.value.map(({ id, module }) => ({
    label: scriptName(module),
    longLabel: `Open script ${scriptName(module)}`,
    icon: FileCode2,
    run: () => openScript(id),
  }));
}

export function attachScript(entity: EntityId, module: string) {
  apply(`Attach ${scriptName(module)}`, { op: "set", entity, component: "Script", data: { module } });
}

export const create: Action = {
  label: "New script…",
  icon: FilePlus2,
  enabled: () => canEdit.value,
  run: () => openDialog(<NewScriptDialog />),
};

export const choose: Action = {
  label: "Open script…",
  icon: FileCode2,
  shortcut: "Ctrl+Shift+O",
  whileTyping: true,
  duringGame: true,
  enabled: () => scripts.value.length > 0,
  run: () => openDialog(<Palette noun="script" actions={openers()} />),
};

export const show: Action = { label: "Show scripts", run: () => showPanel("bottom", "scripts") };

function askName({ module }: ScriptEntry) {
  const [target, name] = [here(), scriptName(module)];
  openDialog(
    <TextDialog
      title={`Rename ${name}`}
      label="Script name"
      help="Its file is renamed too, and the entities that run it go on doing so."
      verb="Rename"
      initial={name}
      onSubmit={(to) => applyAt(target, `Rename script ${name}`, { op: "script", action: "rename", module, to })}
    />,
  );
}

/** What can be done to the script that `subject` gives when asked. */
export function scriptActions(subject: () => ScriptEntry | undefined) {
  const enabled = () => canEdit.value && subject() !== undefined;
  const withScript = (run: (script: ScriptEntry) => unknown) => () => {
    const script = subject();
    return script && run(script);
  };
  return {
    attach: {
      get label() {
        return `Attach script to ${inspected.value.active?.name ?? "the selection"}`;
      },
      icon: Link2,
      enabled() {
        const { active } = inspected.value;
        return enabled() && canEditEntity.value && !!active && active.components.Script?.module !== subject()?.module;
      },
      run: withScript(({ module }) => inspected.value.active && attachScript(inspected.value.active.id, module)),
    },
    rename: { label: "Rename script…", icon: Pencil, enabled, run: withScript(askName) },
    remove: {
      label: "Delete script…",
      icon: Trash2,
      enabled,
      run: withScript((script) => openDialog(<DeleteScriptDialog script={script} />)),
    },
  } satisfies Record<string, Action>;
}

export const ofOpen = scriptActions(() => shownScript.value);

export const find: Action = {
  label: "Find in the script",
  icon: Search,
  shortcut: "Ctrl+F",
  enabled: () => shownScript.value !== undefined,
  run: () => shownScript.value && (errand.value = { script: shownScript.value.id, task: "find" }),
};

export const close: Action = {
  label: "Close script",
  icon: X,
  enabled: () => paneShown.value,
  run: () => shownTab.value && closeScript(shownTab.value),
};

export const togglePane: Action = {
  label: "Script editor",
  longLabel: "Show or hide the script editor",
  icon: PanelRight,
  shortcut: "Ctrl+\\",
  whileTyping: true,
  duringGame: true,
  enabled: () => tabs.value.length > 0,
  checked: () => paneShown.value,
  run: () => (!paneShown.value && shownTab.value ? openScript(shownTab.value) : (paneWanted.value = false)),
};

const isWide = () => docks.left.collapsed.value && docks.right.collapsed.value;

export const widen: Action = {
  label: "More room for the script",
  icon: Maximize2,
  enabled: () => paneShown.value,
  checked: isWide,
  run: () => (docks.left.collapsed.value = docks.right.collapsed.value = !isWide()),
};

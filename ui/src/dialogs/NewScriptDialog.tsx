import { useState } from "preact/hooks";
import { attachScript } from "../actions/script";
import type { Step } from "../api/generated";
import { freeName, humanize } from "../lib/words";
import { applyAt } from "../state/edits";
import { editTarget } from "../state/layers";
import { closeDialog } from "../state/overlays";
import { here } from "../state/place";
import { isPlaying } from "../state/play";
import { canEditEntity, inspected } from "../state/project";
import { openOnceListed, scriptHelp, scriptName, scripts } from "../state/scripts";
import { Button } from "../widgets/Button";
import { Choices } from "../widgets/Choices";
import { Dialog } from "../widgets/Dialog";
import { useTask } from "../widgets/useTask";

/** With `attaching`, it offers to replace the script that the selected entity has. */
export function NewScriptDialog({ attaching = false }: { attaching?: boolean }) {
  const { examples } = scriptHelp.value;
  const [target] = useState(here);
  const [entity] = useState(canEditEntity.value ? inspected.value.active : null);
  const [attach, setAttach] = useState(attaching || !entity?.components.Script?.module);
  const [chosen, setChosen] = useState<string | null>(null);
  const [typed, setTyped] = useState<string | null>(null);
  const { busy, error, run } = useTask();

  const example = chosen ?? examples[0]?.name;
  const taken = scripts.value.map(({ module }) => scriptName(module));
  const shown = typed ?? freeName(example ?? "Script", taken, "");
  const name = shown.trim().replace(/^scripts[./\\]|\.lua$/gi, "");

  async function create() {
    const [module, wearer] = [`scripts.${name}`, attach ? entity?.id : undefined];
    const op: Step = { op: "script", action: "add", module, example, layer: editTarget.value?.id };
    // During play the script is stored, and giving it to an entity is an edit to keep or drop like any other.
    const together = wearer !== undefined && !isPlaying.value;
    await applyAt(target, `Add script ${name}`, together ? { ...op, attach: [wearer] } : op);
    if (wearer && !together) attachScript(wearer, module);
    closeDialog();
    openOnceListed(module);
  }

  return (
    <Dialog
      title="New script"
      error={error}
      onSubmit={() => name && run(create)}
      footer={
        <>
          {entity && (
            <label class="line attach">
              <input type="checkbox" checked={attach} onChange={() => setAttach(!attach)} />
              <span class="clip">Attach to {entity.name}</span>
            </label>
          )}
          <Button onClick={closeDialog}>Cancel</Button>
          <Button primary type="submit" busy={busy} disabled={!name}>
            Create script
          </Button>
        </>
      }
    >
      <label class="labelled">
        <span>Script name</span>
        <input
          class="text"
          data-first
          spellcheck={false}
          autocomplete="off"
          value={shown}
          onInput={(event) => setTyped(event.currentTarget.value)}
        />
      </label>
      <div class="examples">
        <Choices
          label="Start from"
          value={example ?? ""}
          choices={examples.map(({ name, help }) => ({ value: name, label: humanize(name), help }))}
          onChange={setChosen}
        />
      </div>
    </Dialog>
  );
}

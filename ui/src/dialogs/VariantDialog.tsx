import { useState } from "preact/hooks";
import { call } from "../api/client";
import { applyAt } from "../state/edits";
import { editIn } from "../state/layers";
import { showPanel } from "../state/layout";
import { closeDialog } from "../state/overlays";
import { here } from "../state/place";
import { layers } from "../state/project";
import { Button } from "../widgets/Button";
import { Dialog } from "../widgets/Dialog";
import { useTask } from "../widgets/useTask";

/** Adds a variant to `set`, or else starts a new set with one. */
export function VariantDialog({ set: existing }: { set?: string }) {
  const [target] = useState(here);
  const [set, setSet] = useState(existing ?? "");
  const [name, setName] = useState("");
  const { busy, error, run } = useTask();
  const complete = set.trim() !== "" && name.trim() !== "";

  async function add() {
    const known = new Set(layers.value.map(({ id }) => id));
    const variant = { set: set.trim(), name: name.trim() };
    await applyAt(target, `Add variant ${variant.set}: ${variant.name}`, { op: "variant", action: "add", ...variant });
    // Rust may have respelt the names to suit USD.
    const added = (await call("listLayers", {}, target)).layers.find(({ id }) => !known.has(id));
    if (added) editIn(added.id);
    showPanel("left", "layers");
    closeDialog();
  }

  return (
    <Dialog
      title={existing ? `New variant of ${existing}` : "New variant set"}
      error={error}
      onSubmit={() => complete && run(add)}
      footer={
        <>
          <Button onClick={closeDialog}>Cancel</Button>
          <Button primary type="submit" busy={busy} disabled={!complete}>
            {existing ? "Create variant" : "Create set"}
          </Button>
        </>
      }
    >
      {!existing && (
        <label class="labelled">
          <span>Set name</span>
          <input
            class="text"
            data-first
            placeholder="Such as Colour"
            spellcheck={false}
            value={set}
            onInput={(event) => setSet(event.currentTarget.value)}
          />
        </label>
      )}
      <label class="labelled">
        <span>Variant name</span>
        <input
          class="text"
          data-first={existing ? true : undefined}
          placeholder={existing ? undefined : "Such as Red"}
          spellcheck={false}
          value={name}
          onInput={(event) => setName(event.currentTarget.value)}
        />
      </label>
      <p class="hint">Your next edits go to the new variant. Each instance shows one variant from each set.</p>
    </Dialog>
  );
}

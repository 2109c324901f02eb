import { signal } from "@preact/signals";
import { send } from "../api/view";
import type { Triple } from "../lib/numbers";
import { VectorField } from "../panels/inspector/Control";
import { closeDialog } from "../state/overlays";
import { finishTyping } from "../state/place";
import { Button } from "../widgets/Button";
import { Dialog } from "../widgets/Dialog";
import { NumberField, settingOf } from "../widgets/NumberField";

/** Both are as they were last used. */
const offset = signal<Triple>([1, 0, 0]);
const count = signal(1);

function repeat() {
  finishTyping();
  send({ type: "arrange", arrangement: { kind: "repeat", offset: offset.value, count: count.value } });
  closeDialog();
}

export function RepeatDialog() {
  return (
    <Dialog
      title="Duplicate with an offset"
      onSubmit={repeat}
      footer={
        <>
          <Button onClick={closeDialog}>Cancel</Button>
          <Button primary data-first type="submit">
            Duplicate
          </Button>
        </>
      }
    >
      <div class="labelled">
        <span>From each copy to the next, along the world's axes</span>
        <VectorField
          range={{ min: -1e6, max: 1e6, unit: "m" }}
          {...settingOf("Offset", offset.value, (value) => (offset.value = value))}
        />
      </div>
      <div class="labelled">
        <span>Copies</span>
        <NumberField
          range={{ min: 1, max: 10_000, unit: "", whole: true }}
          {...settingOf("Copies", count.value, (value) => (count.value = value))}
        />
      </div>
    </Dialog>
  );
}

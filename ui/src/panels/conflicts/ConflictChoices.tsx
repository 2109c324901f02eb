import { useState } from "preact/hooks";
import type { Choice, Conflict } from "../../api/generated";
import { fieldLabel } from "../../lib/words";
import { callHere } from "../../state/place";
import { canEdit } from "../../state/project";
import { notifyError } from "../../state/toasts";
import { Byline } from "../../widgets/Byline";
import { FieldValue } from "../../widgets/FieldValue";

/** The summary, with its field named as in the inspector. */
export function summaryOf({ field, summary }: Conflict): string {
  return field && summary.startsWith(field) ? fieldLabel(field) + summary.slice(field.length) : summary;
}

function Kept({ conflict, choice }: { conflict: Conflict; choice: Choice }) {
  if (conflict.kind === "text" && typeof choice.value === "string") {
    return <span class="passage">{choice.value.replace(/\n$/, "") || "(no lines)"}</span>;
  }
  const isValue = conflict.kind === "value" && conflict.field?.includes(".") && !choice.label.startsWith("Remove the");
  return isValue ? (
    <FieldValue field={conflict.field} value={choice.value} />
  ) : (
    <span class="value">{choice.label}</span>
  );
}

export function ChoiceFace({ conflict, choice }: { conflict: Conflict; choice: Choice }) {
  return (
    <>
      <Kept conflict={conflict} choice={choice} />
      {choice.author && <Byline author={choice.author} time={choice.time} />}
    </>
  );
}

/** One click settles the conflict. */
export function ConflictChoices({ conflict }: { conflict: Conflict }) {
  const [chosen, setChosen] = useState<number | null>(null);

  function settle(choice: number) {
    if (chosen !== null) return;
    setChosen(choice);
    callHere("resolveConflict", { id: conflict.id, choice }).catch((error) => {
      setChosen(null);
      notifyError(error);
    });
  }

  return (
    <div class="options" role="group" aria-label="Choose what to keep">
      {conflict.choices.map((choice, index) => (
        <button
          key={index}
          type="button"
          class="option"
          aria-busy={chosen === index}
          disabled={!canEdit.value}
          onClick={() => settle(index)}
        >
          <ChoiceFace conflict={conflict} choice={choice} />
          {choice.current && <span class="badge">Showing</span>}
        </button>
      ))}
    </div>
  );
}

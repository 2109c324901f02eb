import { ArrowRight, CornerDownRight, Minus, Pencil, Plus } from "lucide-preact";
import type { ChangeDetails, Difference, JsonValue } from "../../api/generated";
import { counted, fieldLabel, humanize } from "../../lib/words";
import { openScene, sceneOrPrefab } from "../../state/project";
import { FieldValue } from "../../widgets/FieldValue";
import { InLayer } from "../../widgets/InLayer";
import { TextChange } from "./TextChange";

const ICONS = { added: Plus, removed: Minus, moved: CornerDownRight, changed: Pencil };

function Fields({ kind, fields: all }: Difference) {
  if (kind === "removed") return null;
  const fields = all.filter(({ field }) => field !== "text");
  // The path of something new already gives its name and its parent.
  const listed = kind === "added" ? fields.filter(({ field }) => field.includes(".")) : fields;
  return (
    <dl class="field-changes">
      {listed.map(({ field, before, after }) => (
        <div key={field}>
          <dt class="clip" data-tip={field.split(".").map(humanize).join(": ")}>
            {fieldLabel(field)}
          </dt>
          <dd>
            {kind !== "added" && (
              <span class="before">
                <FieldValue field={field} value={before} />
                <ArrowRight role="img" aria-label="becomes" />
              </span>
            )}
            <FieldValue field={field} value={after} />
          </dd>
        </div>
      ))}
    </dl>
  );
}

function Lines({ fields }: Difference) {
  const change = fields.find(({ field }) => field === "text");
  const text = (value: JsonValue) => (typeof value === "string" ? value : "");
  return change ? <TextChange before={text(change.before)} after={text(change.after)} /> : null;
}

export function Differences({ changes, total, onPick }: ChangeDetails & { onPick: (difference: Difference) => void }) {
  return (
    <ul class="differences" aria-label="Changes">
      {changes.map((difference) => {
        const { kind, path, scene, entity, layer } = difference;
        const Icon = ICONS[kind];
        const elsewhere = entity && scene !== openScene.value && sceneOrPrefab(scene);
        return (
          <li key={`${scene} ${entity} ${layer} ${path}`} data-kind={kind}>
            <button
              type="button"
              class="entry"
              data-tip={path}
              disabled={!scene && !difference.script}
              onClick={() => onPick(difference)}
            >
              <span class="line">
                <Icon />
                <strong class="clip">{entity ? path.split("/").at(-1) : path}</strong>
                {elsewhere && <span class="hint clip">in {elsewhere.name}</span>}
                <InLayer layer={layer} />
                <span class="kind">{humanize(kind)}</span>
              </span>
            </button>
            <Fields {...difference} />
            <Lines {...difference} />
          </li>
        );
      })}
      {total > changes.length && <li class="hint note">And {counted(total - changes.length, "more change")}.</li>}
    </ul>
  );
}

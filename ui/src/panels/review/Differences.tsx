import { ArrowRight, CornerDownRight, Minus, Pencil, Plus } from "lucide-preact";
import type { ChangeDetails, Difference } from "../../api/generated";
import { counted, humanize } from "../../lib/words";
import { openScene, sceneOrPrefab } from "../../state/project";
import { fieldLabel, FieldValue } from "../../widgets/FieldValue";
import { InLayer } from "../../widgets/InLayer";

const ICONS = { added: Plus, removed: Minus, moved: CornerDownRight, changed: Pencil };

function Fields({ kind, fields }: Difference) {
  if (kind === "removed") return null;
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

export function Differences({ changes, total, onPick }: ChangeDetails & { onPick: (difference: Difference) => void }) {
  return (
    <ul class="differences" aria-label="Changes">
      {changes.map((difference) => {
        const { kind, path, scene, entity, layer } = difference;
        const Icon = ICONS[kind];
        const elsewhere = entity && scene !== openScene.value && sceneOrPrefab(scene);
        return (
          <li key={`${scene} ${entity} ${layer} ${path}`} data-kind={kind}>
            <button type="button" class="entry" data-tip={path} disabled={!scene} onClick={() => onPick(difference)}>
              <span class="line">
                <Icon />
                <strong class="clip">{entity ? path.split("/").at(-1) : path}</strong>
                {elsewhere && <span class="hint clip">in {elsewhere.name}</span>}
                <InLayer layer={layer} />
                <span class="kind">{humanize(kind)}</span>
              </span>
            </button>
            <Fields {...difference} />
          </li>
        );
      })}
      {total > changes.length && <li class="hint note">And {counted(total - changes.length, "more change")}.</li>}
    </ul>
  );
}

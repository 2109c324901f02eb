import { CircleAlert } from "lucide-preact";
import type { EntityReport, InspectedScript, JsonValue, PropertyKind } from "../../api/generated";
import type { Fields } from "../../state/assetEdits";
import { inspected } from "../../state/project";
import { openScript, scriptWithFile } from "../../state/scripts";
import { Field } from "./Field";
import { bare, controlFor, kindOfValue, wrapped } from "./kinds";

interface Props {
  entity: EntityReport;
  name: string;
  kind: PropertyKind;
  help: string;
  value: JsonValue;
  fallback?: JsonValue;
}

function Row({ entity, name, kind, help, value, fallback }: Props) {
  const field = { name: `properties.${name}`, help, kind: controlFor(kind, fallback) };
  return (
    <Field
      entity={entity}
      component="Script"
      field={field}
      values={{ [field.name]: bare(kind, value) }}
      dataFor={(value) => ({ properties: { [name]: wrapped(kind, value) } })}
    />
  );
}

function Problem({ script: { id, problem } }: { script: InspectedScript }) {
  if (!problem) return null;
  const culprit = scriptWithFile(problem.file)?.id ?? id;
  return (
    <p class="error" role="alert">
      <CircleAlert />
      <span>
        {culprit && problem.line !== null && (
          <button type="button" class="link" onClick={() => openScript(culprit, problem.line)}>
            Line {problem.line}
          </button>
        )}{" "}
        {problem.message}
      </span>
    </p>
  );
}

/** What the entity's script declares, and then any value that it has besides. */
export function ScriptProperties({ entity }: { entity: EntityReport }) {
  const { script } = inspected.value;
  const values = new Map(Object.entries((entity.components.Script?.properties ?? {}) as Fields));
  const declared = script?.properties ?? [];
  const others = [...values].filter(([name]) => !declared.some((property) => property.name === name));
  return (
    <>
      {script && <Problem script={script} />}
      {declared.map(({ name, kind, default: fallback }) => {
        const value = values.get(name) ?? null;
        // The script may have changed the type since the value was set.
        const fits = value !== null && kindOfValue(value) === (kind === "color" ? "vector" : kind);
        const help = `The script reads this as script.${name}.`;
        return <Row key={name} {...{ entity, name, kind, help, fallback }} value={fits ? value : fallback} />;
      })}
      {others.length > 0 && <p class="hint">Not declared by the script</p>}
      {others.map(([name, value]) => {
        const help = `The script can still read this as script.${name}. Resetting it removes it.`;
        return <Row key={name} {...{ entity, name, help, value }} kind={kindOfValue(value)} />;
      })}
    </>
  );
}

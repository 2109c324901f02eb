import { Crosshair } from "lucide-preact";
import type { JsonValue, StepReport } from "../../api/generated";
import { humanize } from "../../lib/words";
import { canEdit, prefabs, schema } from "../../state/project";
import { IconButton } from "../../widgets/Button";
import { settingOf } from "../../widgets/NumberField";
import { Control } from "../inspector/Control";
import type { ControlKind } from "../inspector/kinds";
import { setStep } from "./edits";
import { ENGINE_EVENTS, kindOf } from "./kinds";

function Blank({ step, name }: { step: StepReport; name: string }) {
  const declared = schema.value.find((it) => it.name === "Step")?.fields.find((it) => it.name === name)?.kind;
  if (!declared) return null;
  const { kind, other } = step.fields;
  const special: Record<string, ControlKind> = {
    event: {
      type: "text",
      placeholder: kind === "on" ? "start" : "event",
      suggestions: kind === "on" ? { groups: ENGINE_EVENTS } : undefined,
    },
    key: { type: "text", placeholder: "state" },
    value: { type: "text", placeholder: "value" },
    clip: { type: "text", placeholder: "clip" },
    prefab: { type: "text", placeholder: "prefab", suggestions: { groups: [prefabs.value.map(({ name }) => name)] } },
    target: { type: "entity", none: other ? "The other entity" : kind === "emit" ? "Everyone" : "This entity" },
  };
  const commit = (value: JsonValue) =>
    setStep(step, name === "target" ? { target: value, other: false } : { [name]: value });
  const value = name === "target" && other ? null : (step.fields[name] ?? null);
  return (
    <span class="blank" data-field={name}>
      <Control
        {...settingOf(humanize(name), value, commit)}
        kind={special[name] ?? declared}
        disabled={!canEdit.value}
      />
      {name === "target" && (
        <IconButton
          icon={Crosshair}
          label="Act on the entity that the event came from"
          aria-pressed={other === true}
          disabled={!canEdit.value}
          onClick={() => setStep(step, { other: !other })}
        />
      )}
    </span>
  );
}

export function Sentence({ step }: { step: StepReport }) {
  return kindOf(step.fields).sentence.map((part) =>
    part.startsWith("{") ? (
      <Blank key={part} step={step} name={part.slice(1, -1)} />
    ) : (
      <span key={part} class="hint">
        {part}
      </span>
    ),
  );
}

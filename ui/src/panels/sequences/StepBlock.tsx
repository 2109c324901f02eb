import { ArrowDown, ArrowUp, Copy, Plus, Trash2, TriangleAlert } from "lucide-preact";
import type { TargetedPointerEvent } from "preact";
import { useEffect, useRef } from "preact/hooks";
import type { Action } from "../../actions/action";
import type { StepReport } from "../../api/generated";
import { stepBreakpoints, toggleStepBreakpoint } from "../../state/breakpoints";
import { frame } from "../../state/debugger";
import { apply } from "../../state/edits";
import { canEdit } from "../../state/project";
import { Menu } from "../../widgets/Menu";
import { MoreButton } from "../../widgets/MoreButton";
import { useOpener } from "../../widgets/useOpener";
import { dragStep, dropSpot } from "./dragStep";
import { addStep, moveStep } from "./edits";
import { kindOf, KINDS } from "./kinds";
import { Sentence } from "./Sentence";

function Adder({ parent }: { parent: StepReport }) {
  const { anchor, close, button } = useOpener("menu");
  const follows = parent.steps.at(-1)?.fields.kind;
  const adders = Object.entries(KINDS).filter(([kind]) => kind !== "on" && (kind !== "else" || follows === "if"));
  const groups = ["flow", "state", "event", "action"].map((tone) =>
    adders
      .filter(([, it]) => it.tone === tone)
      .map(([kind, { label, icon }]) => ({ label, icon, run: () => addStep(parent, kind) })),
  );
  return (
    <li data-parent={parent.id} data-drop={dropSpot.value?.parent === parent.id && !dropSpot.value.before}>
      <button type="button" class="ghost" disabled={!canEdit.value} {...button}>
        <Plus />
        Add a step
      </button>
      {anchor && <Menu label="Add a step" anchor={anchor} groups={groups} onClose={close} />}
    </li>
  );
}

function actionsFor({ id }: StepReport, parent?: StepReport): Action[][] {
  const [siblings, enabled] = [parent?.steps ?? [], () => canEdit.value];
  const index = siblings.findIndex((it) => it.id === id);
  const shift = (label: string, icon: Action["icon"], past: number, before: number): Action => ({
    label,
    icon,
    enabled: () => canEdit.value && index + past in siblings,
    run: () => parent && moveStep(id, parent.id, siblings[index + before]?.id),
  });
  return [
    parent ? [shift("Move up", ArrowUp, -1, -1), shift("Move down", ArrowDown, 1, 2)] : [],
    [
      {
        label: "Duplicate",
        icon: Copy,
        enabled,
        run: () => apply("Duplicate a step", { op: "duplicate", entity: id }),
      },
      { label: "Delete", icon: Trash2, enabled, run: () => apply("Delete a step", { op: "delete", entity: id }) },
    ],
  ].filter((group) => group.length > 0);
}

export function StepBlock({ step, parent }: { step: StepReport; parent?: StepReport }) {
  const { label, icon: Icon, tone, holdsSteps } = kindOf(step.fields);
  const [row, isStopped] = [useRef<HTMLDivElement>(null), frame.value?.step === step.id];
  useEffect(() => void (isStopped && row.current?.scrollIntoView({ block: "nearest" })), [isStopped]);
  const drag = (event: TargetedPointerEvent<HTMLElement>) => parent && canEdit.value && dragStep(event, step.id);
  return (
    <li class="step" data-tone={tone}>
      <div
        ref={row}
        class="step-row"
        role="group"
        aria-label={label}
        aria-current={isStopped && "step"}
        data-parent={parent?.id}
        data-step={step.id}
        data-drop={dropSpot.value?.before === step.id}
      >
        <button
          type="button"
          class="step-break"
          aria-label="Breakpoint"
          data-tip="Stop the game at this step"
          aria-pressed={stepBreakpoints.value.includes(step.id)}
          onClick={() => toggleStepBreakpoint(step.id)}
        >
          <span class="breakpoint" />
        </button>
        <strong onPointerDown={drag}>
          <Icon />
          {label}
        </strong>
        <Sentence step={step} />
        {step.problem && (
          <span class="warning line">
            <TriangleAlert /> Does nothing: {step.problem}.
          </span>
        )}
        <MoreButton label="Actions for this step" groups={actionsFor(step, parent)} />
      </div>
      {holdsSteps && (
        <ol>
          {step.steps.map((inner) => (
            <StepBlock key={inner.id} step={inner} parent={step} />
          ))}
          <Adder parent={step} />
        </ol>
      )}
    </li>
  );
}

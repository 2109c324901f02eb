import { CircleCheck, TriangleAlert } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useLayoutEffect } from "preact/hooks";
import { isEnabled } from "../../actions/action";
import { askForReview, hasWorkToBring, merge, requestChanges, revert } from "../../actions/workspace";
import { call } from "../../api/client";
import type { Conflict, Difference, Lens, Side, WorkspaceReport } from "../../api/generated";
import { send } from "../../api/view";
import { counted } from "../../lib/words";
import { stopLooking } from "../../state/history";
import { goTo } from "../../state/place";
import { isEditor, lens, workspaceName } from "../../state/project";
import { useQuery } from "../../state/query";
import { chosenSides, keyOf, mergeUnderway, shownReview, workspaceNamed, type Subject } from "../../state/workspaces";
import { Button, performing } from "../../widgets/Button";
import { EmptyState } from "../../widgets/EmptyState";
import { InLayer } from "../../widgets/InLayer";
import { Pending } from "../../widgets/Pending";
import { Segments } from "../../widgets/Segments";
import { ChoiceFace, summaryOf } from "../conflicts/ConflictChoices";
import { Differences } from "./Differences";
import { MergedScript, needsReading } from "./MergedScript";

const MOST_LISTED = 300;
const SIDES: Side[] = ["ours", "theirs"];
const NO_CHOICES: Record<string, Side> = {};

type Stage = "before" | "after" | "merged";

interface ClashProps {
  conflict: Conflict;
  names: string[];
  side: Side | undefined;
  onShow: () => void;
  onChoose: (side: Side) => void;
}

function Clash({ conflict, names, side, onShow, onChoose }: ClashProps) {
  return (
    <li>
      <button type="button" class="entry" disabled={!conflict.scene && !conflict.script} onClick={onShow}>
        <span class="line">
          {side ? <CircleCheck class="good" /> : <TriangleAlert class="warning" />}
          <strong class="clip">{conflict.path}</strong>
          <InLayer layer={conflict.layer} />
        </span>
        <span class="excerpt">{summaryOf(conflict)}</span>
      </button>
      <div class="options" data-kind={conflict.kind} role="group" aria-label={`Side to keep for ${conflict.path}`}>
        {SIDES.map((option, index) => (
          <button
            key={option}
            type="button"
            class="option"
            aria-pressed={option === side}
            onClick={() => onChoose(option)}
          >
            <strong class="clip">Keep {names[index]}</strong>
            <ChoiceFace conflict={conflict} choice={conflict.choices[index]!} />
          </button>
        ))}
      </div>
    </li>
  );
}

function Verdicts({ report, into, open }: { report: WorkspaceReport; into: string; open: number }) {
  if (!isEditor.value) return null;
  if (isEnabled(revert)) {
    return (
      <footer>
        <Button icon={revert.icon} {...performing(revert)}>
          {revert.label}
        </Button>
      </footer>
    );
  }
  if (!hasWorkToBring()) return null;
  const canSubmit = shownReview.value?.way === "merge" && !report.archived && report.review?.state !== "open";
  return (
    <footer>
      {open > 0 && <p class="warning">Choose a side in {counted(open, "conflict")} first.</p>}
      {workspaceNamed(into)?.archived && <p class="warning">Unarchive {into} first.</p>}
      {canSubmit && <Button onClick={() => askForReview(report.name)}>Submit for review</Button>}
      {isEnabled(requestChanges) && <Button {...performing(requestChanges)}>Ask for changes</Button>}
      <Button primary busy={mergeUnderway.value} {...performing(merge)}>
        {merge.label}
      </Button>
    </footer>
  );
}

interface Props {
  subject: Subject;
  report: WorkspaceReport;
  children: ComponentChildren;
}

export function Comparing({ subject: { workspace, way }, report, children }: Props) {
  const parent = report.parent ?? "";
  const [into, from] = way === "merge" ? [parent, workspace] : [workspace, parent];
  const key = keyOf({ workspace, way });
  const choices = chosenSides.value[key] ?? NO_CHOICES;
  const ask = () => call("diffWorkspace", { way, limit: MOST_LISTED, settlement: { choices } }, { workspace });
  const { data: fresh, error } = useQuery("diff", ask, JSON.stringify(choices));
  const conflicts = fresh?.conflicts ?? [];
  const scripts = fresh?.scripts.filter(needsReading) ?? [];

  const stageOf = (lens: Lens | null): Stage | null => {
    if (lens?.kind === "merged") return "merged";
    if (lens?.kind !== "workspace") return null;
    return lens.workspace === into ? "before" : "after";
  };
  const stage = stageOf(lens.value);

  function look(stage: Stage, settled = choices) {
    const lens: Lens =
      stage === "merged"
        ? { kind: "merged", workspace, way, settlement: { choices: settled } }
        : { kind: "workspace", workspace: stage === "before" ? into : from };
    send({ type: "look", lens });
  }

  function choose(ids: string[], side: Side) {
    const settled = { ...choices, ...Object.fromEntries(ids.map((id) => [id, side])) };
    chosenSides.value = { ...chosenSides.value, [key]: settled };
    if (stage === "merged") look("merged", settled);
  }

  /** First turns to a side where the thing exists. */
  function show(thing: Difference | Conflict) {
    const present = lens.value ? null : workspaceName.value;
    const seen = stage ?? (present === into ? "before" : present === from ? "after" : null);
    if (thing.kind === "removed") {
      if (seen !== "before") look("before");
    } else if (seen === null || (thing.kind === "added" && seen === "before")) look("after");
    goTo(thing);
  }

  useLayoutEffect(() => {
    shownReview.value = fresh ? { workspace, way, comparison: fresh, choices } : null;
    return () => void (shownReview.value = null);
  }, [fresh, choices]);
  useLayoutEffect(() => () => void (stageOf(lens.peek()) && stopLooking()), []);

  const ids = conflicts.map(({ id }) => id);
  const names = [parent, workspace];
  const isEmpty = fresh?.total === 0 && conflicts.length === 0;
  return (
    <div class="sheet">
      <div class="sheet-body">
        <header>{children}</header>
        {!fresh && <Pending error={error} />}
        {isEmpty && (
          <EmptyState icon={CircleCheck} title={`${into} has everything in ${from}`}>
            <p>Edit in {from}, and the differences show here.</p>
          </EmptyState>
        )}
        {conflicts.length > 0 && (
          <>
            <h2>{counted(conflicts.length, "conflict")}</h2>
            {conflicts.length > 1 && (
              <Segments
                label="Side for every conflict"
                value={SIDES.find((side) => ids.every((id) => choices[id] === side)) ?? null}
                options={SIDES.map((side, index) => ({ value: side, label: `All from ${names[index]}` }))}
                onPick={(side) => choose(ids, side)}
              />
            )}
            <ul class="clashes" aria-label="Conflicts to settle">
              {conflicts.map((conflict) => (
                <Clash
                  key={conflict.id}
                  conflict={conflict}
                  names={names}
                  side={choices[conflict.id]}
                  onShow={() => show(conflict)}
                  onChoose={(side) => choose([conflict.id], side)}
                />
              ))}
            </ul>
          </>
        )}
        {scripts.length > 0 && (
          <>
            <h2>Scripts after the merge</h2>
            <ul class="merged-scripts" aria-label="Scripts after the merge">
              {scripts.map((script) => (
                <MergedScript key={script.script} script={script} names={names} />
              ))}
            </ul>
          </>
        )}
        {fresh && fresh.total > 0 && (
          <>
            <h2>{counted(fresh.total, "change")}</h2>
            <Differences changes={fresh.changes} total={fresh.total} onPick={show} />
          </>
        )}
      </div>
      {!isEmpty && (
        <Segments
          label="Show in the viewport"
          value={stage}
          options={[
            { value: "before", label: "Before", tip: `${into} as it is now` },
            { value: "after", label: "After", tip: `${from} as it is now` },
            { value: "merged", label: "Merged", tip: "Both together, with your choices. Nothing is changed." },
          ]}
          onPick={(picked) => (picked === stage ? stopLooking() : look(picked))}
        />
      )}
      <Verdicts report={report} into={into} open={ids.filter((id) => !(id in choices)).length} />
    </div>
  );
}

import { CircleDot, ListVideo, RefreshCw } from "lucide-preact";
import { record, runScenarios } from "../../actions/play";
import { call } from "../../api/client";
import { refetch, useQuery } from "../../state/query";
import { outcomes, queue, skipQueued } from "../../state/scenarios";
import { Button, IconButton, performing } from "../../widgets/Button";
import { Pending } from "../../widgets/Pending";
import { Scenario } from "./Scenario";

export function Scenarios() {
  const { data, error } = useQuery("scenarios", () => call("listScenarios", {}));
  if (!data) return <Pending error={error} />;
  if (data.scenarios.length === 0) {
    return (
      <div class="empty">
        <p>
          No scenarios yet. Play the game, then save your input as one, to replay it here or with <code>weft test</code>
          .
        </p>
        <Button icon={CircleDot} {...performing(record)}>
          {record.label}
        </Button>
      </div>
    );
  }
  const finished = data.scenarios.flatMap(({ file }) =>
    queue.value.includes(file) ? [] : (outcomes.value[file] ?? []),
  );
  const passed = finished.filter(({ report }) => report?.passed).length;
  return (
    <div class="sheet">
      <ul class="sheet-body scenarios" aria-label="Scenarios">
        {data.scenarios.map((entry) => (
          <Scenario key={entry.file} entry={entry} />
        ))}
      </ul>
      <div class="tally line" role="status" aria-label="Results">
        {passed > 0 && <span class="good">{passed} passed</span>}
        {finished.length > passed && <span class="danger">{finished.length - passed} failed</span>}
        {queue.value.length > 0 && <span class="hint">{queue.value.length} to go</span>}
        {queue.value.length > 1 && (
          <button type="button" class="link" onClick={skipQueued}>
            Stop after this one
          </button>
        )}
      </div>
    </div>
  );
}

export function ScenarioTools() {
  return (
    <>
      <IconButton icon={RefreshCw} label="Look for new files in Tests" onClick={refetch} />
      <IconButton icon={CircleDot} label="Save input as a scenario" {...performing(record)} />
      <IconButton icon={ListVideo} label={runScenarios.label} {...performing(runScenarios)} />
    </>
  );
}

import { CircleAlert, CircleCheck, RefreshCw, TriangleAlert } from "lucide-preact";
import type { Finding } from "../../api/generated";
import { counted } from "../../lib/words";
import { assetItem, reveal } from "../../state/assets";
import { faults } from "../../state/console";
import { showPanel } from "../../state/layout";
import { callHere, goTo } from "../../state/place";
import { assets, status } from "../../state/project";
import { refetch, useQuery } from "../../state/query";
import { openScript, scriptWithFile } from "../../state/scripts";
import { IconButton } from "../../widgets/Button";
import { EmptyState } from "../../widgets/EmptyState";
import { Pending } from "../../widgets/Pending";

const MOST_LISTED = 200;

/** Nothing for a file that only another program can mend. */
function wayTo({ file, line, scene, entity }: Finding): (() => void) | undefined {
  const [script, asset] = [scriptWithFile(file), assets.value.find(({ path }) => path === file)];
  if (entity) return () => (goTo({ scene, entity }), showPanel("right", "inspector"));
  if (script) return () => openScript(script.id, line);
  if (asset) return () => reveal(assetItem(asset));
  return file === "project.json" && status.value?.conflicts ? () => showPanel("bottom", "conflicts") : undefined;
}

function Problem({ kind, finding }: { kind: "error" | "warning"; finding: Finding }) {
  const { file, line, path, message } = finding;
  const [go, where] = [wayTo(finding), path ?? (line === null ? file : `${file}, line ${line}`)];
  const Icon = kind === "error" ? CircleAlert : TriangleAlert;
  return (
    <li class="finding">
      <Icon class={kind === "error" ? "danger" : "warning"} role="img" aria-label={kind} />
      {go ? (
        <button type="button" class="link" data-tip={file} onClick={go}>
          {where}
        </button>
      ) : (
        <strong>{where}</strong>
      )}
      <p class="problem">{message}</p>
    </li>
  );
}

/** All that validation finds in this workspace, and the errors of the last game. It checks only while it shows. */
export function Problems() {
  const files = status.value?.problems.join() ?? "";
  const { data, error } = useQuery("problems", () => callHere("validate", { limit: MOST_LISTED }), files);
  if (!data) return <Pending error={error} />;
  const inPlay = faults.value.map(({ message }) => ({ ...message, path: null, scene: null, entity: null }));
  const isKnown = (fault: Finding) => data.errors.some(({ file, line }) => file === fault.file && line === fault.line);
  const errors = [...data.errors, ...inPlay.filter((fault) => !isKnown(fault))];
  if (errors.length + data.warnings.length === 0) {
    return (
      <EmptyState icon={CircleCheck} title="No problems found">
        <p>Every scene, prefab, script and model can be read, and nothing that they use is missing.</p>
      </EmptyState>
    );
  }
  return (
    <ul class="console" aria-label="Problems" tabIndex={0}>
      {errors.map((finding, index) => (
        <Problem key={index} kind="error" finding={finding} />
      ))}
      {data.warnings.map((finding, index) => (
        <Problem key={~index} kind="warning" finding={finding} />
      ))}
      {data.omitted > 0 && (
        <li class="hint">{counted(data.omitted, "more problem")} will show once these are mended.</li>
      )}
    </ul>
  );
}

export function ProblemTools() {
  return <IconButton icon={RefreshCw} label="Check again" onClick={refetch} />;
}

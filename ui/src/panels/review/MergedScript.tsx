import { CircleAlert, CircleCheck } from "lucide-preact";
import { useState } from "preact/hooks";
import type { ScriptReview } from "../../api/generated";
import { Segments } from "../../widgets/Segments";
import { TextChange } from "./TextChange";

type Version = "ours" | "theirs" | "merged";

/** A script that both sides have changed, or that the merge would break. `names` are ours, and then theirs. */
export function MergedScript({ script, names }: { script: ScriptReview; names: string[] }) {
  const [version, setVersion] = useState<Version>("merged");
  const [problem] = script.problems;
  return (
    <li aria-label={script.file}>
      <p class="line">
        {problem ? <CircleAlert class="danger" /> : <CircleCheck class="good" />}
        <strong class="clip">{script.file}</strong>
        <span class="kind">{script.compiles ? "Compiles" : "Does not compile"}</span>
      </p>
      {problem && (
        <p class="error">
          {problem.line !== null && `Line ${problem.line}: `}
          {problem.message}
        </p>
      )}
      <Segments<Version>
        label={`Changes to ${script.file}`}
        value={version}
        options={[
          { value: "ours", label: names[0] ?? "" },
          { value: "theirs", label: names[1] ?? "" },
          { value: "merged", label: "Together", tip: "With your choices. An open conflict shows the incoming side." },
        ]}
        onPick={setVersion}
      />
      <TextChange before={script.base} after={script[version]} />
    </li>
  );
}

/** What only one side changed is in the list of changes already. */
export function needsReading({ base, ours, theirs, problems }: ScriptReview): boolean {
  return problems.length > 0 || (ours !== base && theirs !== base && ours !== theirs);
}

import { FileWarning } from "lucide-preact";
import { validate } from "../actions/file";
import { counted } from "../lib/words";
import { status } from "../state/project";
import { Button, performing } from "../widgets/Button";

/** How Rust ends the problem of a file that it cannot take in. */
const LEFT_ALONE = "; the file is left as it is";

/** Stays until the file is mended, because meanwhile the file and the scene drift apart. */
export function FileProblems() {
  const [first, ...more] = status.value?.problems.filter((problem) => problem.endsWith(LEFT_ALONE)) ?? [];
  if (!first) return null;
  return (
    <div class="file-problems" role="alert">
      <FileWarning />
      <div>
        <p class="problem">{first.slice(0, -LEFT_ALONE.length)}</p>
        <p class="hint">
          Weft leaves this file as it is, and shows the last good scene. Fix it and save it again.
          {more.length > 0 && ` ${counted(more.length, "other file has", "other files have")} a problem too.`}
        </p>
      </div>
      {more.length > 0 && <Button {...performing(validate)}>Show all</Button>}
    </div>
  );
}

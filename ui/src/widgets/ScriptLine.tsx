import { CircleAlert, TriangleAlert } from "lucide-preact";
import type { ScriptId, ScriptMessage } from "../api/generated";
import { secondsOf } from "../state/play";
import { openScript, scriptWithFile } from "../state/scripts";

interface Props {
  message: ScriptMessage;
  /** Else the one that has the message's file. */
  script?: ScriptId | null;
  count?: number;
}

/** Something that a script printed, or an error of one, with a link to its line. */
export function ScriptLine({ message: { kind, file, line, message, tick }, script, count = 1 }: Props) {
  const id = script ?? scriptWithFile(file)?.id;
  const where = `${file.replace(/^Scripts\//, "")}${line === null ? "" : `:${line}`}`;
  return (
    <li class="said" data-kind={kind}>
      <span class="said-icon">
        {kind === "error" && <CircleAlert role="img" aria-label="Error" />}
        {kind === "warning" && <TriangleAlert role="img" aria-label="Warning" />}
      </span>
      <time data-tip={`Tick ${tick}`}>{secondsOf(tick, 2)}</time>
      <p>{message}</p>
      {count > 1 && <span class="badge">×{count.toLocaleString("en")}</span>}
      {id ? (
        <button type="button" class="link" data-tip="Go to the line" onClick={() => openScript(id, line)}>
          {where}
        </button>
      ) : (
        <span class="hint">{where}</span>
      )}
    </li>
  );
}

import { Fragment } from "preact";
import { useMemo, useState } from "preact/hooks";
import { hunksOf, lineDiff, type DiffLine } from "../../lib/lineDiff";
import { counted } from "../../lib/words";

const CONTEXT_LINES = 2;
const FIRST_SHOWN = 30;
const MORE_SHOWN = 500;
const TAGS = { same: "span", added: "ins", removed: "del" } as const;

function Line({ kind, number, text }: DiffLine) {
  const Tag = TAGS[kind];
  return (
    <div data-change={kind}>
      <span class="line-number">{number}</span>
      <Tag style={{ "--indent": Math.max(text.search(/[^ ]/), 0) }}>{text}</Tag>
    </div>
  );
}

/** How a script's text differs, line by line. */
export function TextChange({ before, after }: { before: string; after: string }) {
  const [room, setRoom] = useState(FIRST_SHOWN);
  const hunks = useMemo(() => hunksOf(lineDiff(before, after), CONTEXT_LINES), [before, after]);
  const lines = hunks.flat();
  const starts = new Set(hunks.slice(1).map(([first]) => first));
  const count = (kind: DiffLine["kind"]) => lines.filter((line) => line.kind === kind).length;
  return (
    <figure class="text-change">
      <figcaption class="line">
        <span class="good" aria-label={`${counted(count("added"), "line")} added`}>
          +{count("added")}
        </span>
        <span class="danger" aria-label={`${counted(count("removed"), "line")} removed`}>
          −{count("removed")}
        </span>
      </figcaption>
      {lines.slice(0, room).map((line, index) => (
        <Fragment key={index}>
          {starts.has(line) && <hr />}
          <Line {...line} />
        </Fragment>
      ))}
      {lines.length > room && (
        <button type="button" class="link" onClick={() => setRoom(room + MORE_SHOWN)}>
          Show {counted(Math.min(lines.length - room, MORE_SHOWN), "more line")}
        </button>
      )}
    </figure>
  );
}

import { signal } from "@preact/signals";
import { CircleAlert, Eraser, Search, SquareTerminal } from "lucide-preact";
import { Fragment } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { clear } from "../../actions/play";
import { counted, matches } from "../../lib/words";
import { lines } from "../../state/console";
import { IconButton, performing } from "../../widgets/Button";
import { EmptyState } from "../../widgets/EmptyState";
import { ScriptLine } from "../../widgets/ScriptLine";

/** Within this many pixels of the end, the list follows new lines. */
const NEAR_END = 16;

const query = signal("");
const onlyProblems = signal(false);

function Lines() {
  const list = useRef<HTMLUListElement>(null);
  const following = useRef(true);
  useLayoutEffect(() => void (following.current && list.current?.scrollTo(0, list.current.scrollHeight)));

  function scrolled({ currentTarget: it }: { currentTarget: HTMLElement }) {
    following.current = it.scrollHeight - it.scrollTop - it.clientHeight < NEAR_END;
  }

  const shown = lines.value.filter(
    ({ message: { kind, file, message } }) =>
      !(onlyProblems.value && kind === "print") && matches(`${file} ${message}`, query.value),
  );
  return (
    <ul ref={list} class="console" aria-label="Console" tabIndex={0} onScroll={scrolled}>
      {shown.map(({ key, skipped, ...line }) => (
        <Fragment key={key}>
          {skipped > 0 && <li class="hint">{counted(skipped, "line")} came too fast to show.</li>}
          <ScriptLine {...line} />
        </Fragment>
      ))}
      {shown.length === 0 && <li class="hint">The filter hides {counted(lines.value.length, "line")}.</li>}
    </ul>
  );
}

export function Console() {
  if (lines.value.length > 0) return <Lines />;
  return (
    <EmptyState icon={SquareTerminal} title="Nothing printed">
      <p>
        Press Play. What scripts <code>print</code> shows here with their errors, each linked to its line.
      </p>
    </EmptyState>
  );
}

export function ConsoleTools() {
  return (
    <>
      <div class="field search console-filter">
        <Search />
        <input
          aria-label="Filter the console"
          placeholder="Filter"
          spellcheck={false}
          value={query.value}
          onInput={(event) => (query.value = event.currentTarget.value)}
        />
      </div>
      <IconButton
        icon={CircleAlert}
        label="Only errors and warnings"
        aria-pressed={onlyProblems.value}
        onClick={() => (onlyProblems.value = !onlyProblems.value)}
      />
      <IconButton icon={Eraser} label={clear.label} {...performing(clear)} />
    </>
  );
}

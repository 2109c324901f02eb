import { signal } from "@preact/signals";
import { X } from "lucide-preact";
import { useEffect, useState } from "preact/hooks";
import { messageOf } from "../../api/client";
import type { Variable } from "../../api/generated";
import { frame, frameIndex, probe, showFrame, stop } from "../../state/debugger";
import { scriptName } from "../../state/scripts";
import { IconButton } from "../../widgets/Button";
import { DraftInput } from "../../widgets/DraftInput";
import { Column, Listing, Value } from "./Values";

const watches = signal<string[]>([]);

function Watch({ expression }: { expression: string }) {
  const [value, setValue] = useState<Pick<Variable, "type" | "value" | "fields"> | null>(null);
  const [id, frame] = [stop.value?.id, frameIndex.value];
  useEffect(() => {
    if (id === undefined) return setValue(null);
    let isCurrent = true;
    void probe({ kind: "evaluate", stop: id, frame, expression })
      .then(
        ({ value }) => value,
        (error) => ({ type: "error", value: messageOf(error), fields: [] }),
      )
      .then((value) => isCurrent && setValue(value));
    return () => void (isCurrent = false);
  }, [id, frame]);
  const remove = () => (watches.value = watches.value.filter((it) => it !== expression));
  return (
    <Value of={{ type: "nil", value: "", fields: [], ...value, name: expression }}>
      <IconButton icon={X} label={`Stop watching ${expression}`} onClick={remove} />
    </Value>
  );
}

function addWatch(expression: string) {
  if (expression.trim()) watches.value = [...new Set([...watches.value, expression.trim()])];
  return true;
}

export function Stack() {
  const { locals = [], upvalues = [] } = frame.value ?? {};
  return (
    <>
      <Column title="Calls">
        {stop.value?.frames.map(({ name, module, line, step }, index) => (
          <button
            key={index}
            type="button"
            class="debug-row clip"
            aria-pressed={index === frameIndex.value}
            onClick={() => showFrame(index)}
          >
            {step ? "A step of a sequence" : (name ?? "update")}
            {!step && <span class="hint"> {`${scriptName(module)}:${line}`}</span>}
          </button>
        )) ?? <p class="hint">No script is stopped. Click left of a line's number to set a breakpoint.</p>}
      </Column>
      <Listing title="Variables" of={[...locals, ...upvalues]} none="" />
      <Column title="Watches">
        <ul class="variables watches">
          {watches.value.map((expression) => (
            <Watch key={expression} expression={expression} />
          ))}
        </ul>
        <div class="field">
          <DraftInput aria-label="Add a watch" placeholder="A Lua expression" value="" onCommit={addWatch} />
        </div>
      </Column>
    </>
  );
}

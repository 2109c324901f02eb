import { useState } from "preact/hooks";
import { messageOf } from "../../api/client";
import type { RuntimeQuery } from "../../api/generated";
import { probe } from "../../state/debugger";
import { schema } from "../../state/project";
import { DraftInput } from "../../widgets/DraftInput";
import { Picker } from "../../widgets/Picker";
import { usePolled } from "./useAudience";
import { Column, Listing, named } from "./Values";

const MOST_LISTED = 100;
const LISTING_MS = 1000;

const ask = (query: RuntimeQuery) => probe({ kind: "query", ...query }).catch(messageOf);

function Chosen({ id }: { id: string }) {
  const answer = usePolled(id, () => ask({ path: id, limit: 1 }));
  const entity = typeof answer === "object" ? answer.entities[0] : undefined;
  const details = typeof answer === "object" && entity ? answer.details?.entities[entity.path] : undefined;
  const { body, ...rest } = details ?? {};
  const running = entity && { position: entity.world.translation, ...body, ...rest };
  return (
    <>
      <Listing title="Now" of={named(running)} none={answer ? "It is gone." : ""} />
      <Listing title="Components" of={named(entity?.components)} none="" />
    </>
  );
}

export function Entities() {
  const [path, setPath] = useState("");
  const [component, setComponent] = useState("");
  const [chosen, setChosen] = useState<string | null>(null);
  const query = { path: path.trim() || null, component: component || null, limit: MOST_LISTED };
  const answer = usePolled(JSON.stringify(query), () => ask(query), LISTING_MS);
  const { entities, matches } = typeof answer === "object" ? answer : { entities: [], matches: 0 };
  const components = schema.value.map(({ name }) => ({ value: name, label: name }));
  return (
    <>
      <Column title="Entities">
        <div class="line">
          <div class="field">
            <DraftInput
              aria-label="Under the path"
              placeholder="/World"
              value={path}
              onCommit={(text) => (setPath(text), true)}
            />
          </div>
          <Picker
            label="With the component"
            value={component}
            options={[{ value: "", label: "Any component" }, ...components]}
            onPick={setComponent}
          />
        </div>
        {entities.map(({ id, path }) => (
          <button
            key={id}
            type="button"
            class="debug-row clip"
            aria-pressed={id === chosen}
            onClick={() => setChosen(id)}
          >
            {path}
          </button>
        ))}
        {typeof answer === "string" && <p class="hint">{answer}</p>}
        {matches > entities.length && <p class="hint">{matches - entities.length} more. Give a path or a component.</p>}
      </Column>
      {chosen ? (
        <Chosen id={chosen} />
      ) : (
        <Listing title="Now" of={[]} none="Choose an entity to see its body and its state." />
      )}
    </>
  );
}

import { Search } from "lucide-preact";
import { useState } from "preact/hooks";
import { isEnabled, longLabelOf, perform, type Action } from "../actions/action";
import { closeDialog } from "../state/overlays";
import { Modal } from "../widgets/Dialog";
import { ActionFace } from "../widgets/Menu";

const reveal = (element: HTMLElement | null) => element?.scrollIntoView({ block: "nearest" });

/** What can be done now comes first, and then what starts with the query. */
function search(actions: Action[], query: string): Action[] {
  const words = query.toLowerCase().trim().split(/\s+/);
  const text = (action: Action) => longLabelOf(action).toLowerCase();
  const rank = (action: Action) => (isEnabled(action) ? 0 : 2) + (text(action).startsWith(words.join(" ")) ? 0 : 1);
  const found = actions.filter((action) => words.every((word) => text(action).includes(word)));
  return found.sort((first, second) => rank(first) - rank(second));
}

export function Palette({ actions, noun = "command" }: { actions: Action[]; noun?: string }) {
  const [query, setQuery] = useState("");
  const [index, setIndex] = useState(0);
  const found = search(actions, query);

  function choose(action: Action | undefined) {
    if (!action || !isEnabled(action)) return;
    closeDialog();
    perform(action);
  }

  function press(event: KeyboardEvent) {
    const count = Math.max(found.length, 1);
    if (event.key === "ArrowDown") setIndex((index + 1) % count);
    else if (event.key === "ArrowUp") setIndex((index + count - 1) % count);
    else if (event.key === "Enter") choose(found[index]);
    else return;
    event.preventDefault();
  }

  function type(event: { currentTarget: HTMLInputElement }) {
    setQuery(event.currentTarget.value);
    setIndex(0);
  }

  return (
    <Modal label="Command palette" kind="palette">
      <div class="palette-search">
        <Search />
        <input
          data-first
          role="combobox"
          aria-label={`Find a ${noun}`}
          aria-expanded
          aria-controls="commands"
          aria-activedescendant={`command-${index}`}
          placeholder={`Find a ${noun}…`}
          spellcheck={false}
          value={query}
          onInput={type}
          onKeyDown={press}
        />
      </div>
      <div id="commands" class="palette-list" role="listbox" aria-label="Commands" tabIndex={-1}>
        {found.map((action, position) => (
          <div
            key={position}
            ref={position === index ? reveal : null}
            id={`command-${position}`}
            class="item"
            role="option"
            aria-selected={position === index}
            aria-disabled={!isEnabled(action)}
            onPointerMove={() => setIndex(position)}
            onClick={() => choose(action)}
          >
            <ActionFace action={action} label={longLabelOf(action)} />
          </div>
        ))}
        {found.length === 0 && <p class="hint">No {noun} has that name.</p>}
      </div>
    </Modal>
  );
}

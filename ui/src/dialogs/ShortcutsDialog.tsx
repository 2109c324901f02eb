import { RotateCcw, Search } from "lucide-preact";
import { useState } from "preact/hooks";
import { longLabelOf, type Action } from "../actions/action";
import { chordsOf, isRebound, rebind, shortcutOf } from "../actions/keymap";
import { chordOf, chordText } from "../lib/chords";
import { matches } from "../lib/words";
import { closeDialog } from "../state/overlays";
import { Button, IconButton } from "../widgets/Button";
import { Dialog } from "../widgets/Dialog";

const HELP = "Click a shortcut and press the new keys. Backspace takes it away.";

function Shortcut({ action, onChord }: { action: Action; onChord: (chord?: string) => void }) {
  const [isListening, setListening] = useState(false);
  const [label, shown] = [longLabelOf(action), shortcutOf(action)];

  function press(event: KeyboardEvent) {
    const chord = chordOf(event);
    if (!isListening || !chord || event.key === "Tab") return;
    event.preventDefault();
    setListening(false);
    if (chord !== "Escape") onChord(chord === "Backspace" ? "" : chord);
  }

  return (
    <li class="line">
      <span class="clip">{label}</span>
      {isRebound(action) && (
        <IconButton icon={RotateCcw} label={`Reset the shortcut of ${label}`} onClick={() => onChord()} />
      )}
      <button
        type="button"
        class="field"
        aria-label={`Shortcut of ${label}: ${shown ?? "none"}`}
        aria-pressed={isListening}
        onClick={(event) => (event.currentTarget.focus(), setListening(true))}
        onBlur={() => setListening(false)}
        onKeyDown={press}
      >
        {isListening ? "Press keys…" : shown}
      </button>
    </li>
  );
}

export function ShortcutsDialog({ actions }: { actions: Action[] }) {
  const [query, setQuery] = useState("");
  const [note, setNote] = useState(HELP);
  const found = actions.filter((action) => matches(`${longLabelOf(action)} ${shortcutOf(action) ?? ""}`, query));

  function give(action: Action, chord?: string) {
    const wanted = chord ?? action.shortcut ?? "";
    // Actions that have one key from the start are never enabled together.
    const isRival = (other: Action) => other !== action && (isRebound(other) || wanted !== action.shortcut);
    const losers = actions.filter((other) => chordsOf(other).includes(wanted) && isRival(other));
    losers.forEach((loser) => rebind(loser, chordsOf(loser).find((other) => other !== wanted) ?? ""));
    rebind(action, chord);
    setNote(losers.length > 0 ? `${chordText(wanted)} was taken from: ${losers.map(longLabelOf).join(", ")}.` : HELP);
  }

  return (
    <Dialog
      title="Keyboard shortcuts"
      footer={
        <>
          <p class="hint" role="status">
            {note}
          </p>
          <Button
            disabled={!actions.some(isRebound)}
            onClick={() => actions.filter(isRebound).forEach((it) => rebind(it))}
          >
            Reset all
          </Button>
          <Button primary onClick={closeDialog}>
            Done
          </Button>
        </>
      }
    >
      <div class="field search">
        <Search />
        <input
          data-first
          aria-label="Find a command or a key"
          placeholder="Find a command or a key"
          spellcheck={false}
          value={query}
          onInput={(event) => setQuery(event.currentTarget.value)}
        />
      </div>
      <ul class="shortcuts" aria-label="Shortcuts">
        {found.map((action) => (
          <Shortcut key={actions.indexOf(action)} action={action} onChord={(chord) => give(action, chord)} />
        ))}
        {found.length === 0 && <li class="hint">No command has that name or key.</li>}
      </ul>
    </Dialog>
  );
}

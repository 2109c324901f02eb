type Keystroke = Pick<KeyboardEvent, "key" | "code" | "ctrlKey" | "metaKey" | "altKey" | "shiftKey">;

const MODIFIERS = ["Control", "Meta", "Alt", "AltGraph", "Shift"];

/** A digit goes by its place, and so does a letter where the layout or Option gives it no Latin one. */
function keyOf({ key, code }: Keystroke): string {
  const [, digit, letter] = /^(?:Digit|Numpad)(\d)$|^Key([A-Z])$/.exec(code) ?? [];
  const isLatin = /^[ -~]$/.test(key);
  if (digit) return digit;
  if (letter && !isLatin) return letter;
  return key === " " ? "Space" : isLatin ? key.toUpperCase() : key;
}

/** Such as "Ctrl+Shift+D", or null while only modifiers are down. */
export function chordOf(stroke: Keystroke): string | null {
  if (MODIFIERS.includes(stroke.key)) return null;
  const key = keyOf(stroke);
  // Some layouts need Shift to type a slash at all.
  const isShifted = stroke.shiftKey && !/^[^A-Z\d]$/.test(key);
  const modifiers = [(stroke.ctrlKey || stroke.metaKey) && "Ctrl", stroke.altKey && "Alt", isShifted && "Shift"];
  return [...modifiers.filter(Boolean), key].join("+");
}

export function chordText(chord: string): string {
  const short = chord.replace("Escape", "Esc").replace("Delete", "Del").replace("Arrow", "");
  if (!navigator.userAgent.includes("Mac OS")) return short;
  return short.replace("Ctrl+", "⌘").replace("Alt+", "⌥").replace("Shift+", "⇧");
}

import { StreamLanguage, type StringStream } from "@codemirror/language";
import { tags } from "@lezer/highlight";
import { KEYWORDS } from "../../lib/luaHelp";

const ATOMS = /^(true|false|nil)$/;
const OPENERS = /^(function|if|do|repeat|[({[])$/;
const CLOSERS = /^(end|until|[)}\]])$/;

interface State {
  /** What ends the long string or comment that is open. */
  long: { closer: string; style: string } | null;
  /** The indentation of the line on which each open block or bracket began. */
  open: number[];
}

function readLong(stream: StringStream, state: State, long: NonNullable<State["long"]>): string {
  const isClosed = stream.skipTo(long.closer) && stream.match(long.closer);
  if (!isClosed) stream.skipToEnd();
  state.long = isClosed ? null : long;
  return long.style;
}

function styleOfWord(stream: StringStream): string {
  const word = stream.current();
  if (ATOMS.test(word)) return "atom";
  if (KEYWORDS.includes(word)) return "keyword";
  if (stream.match(/^\s*[({"']/, false)) return "call";
  return /^(weft|furry|world)$/.test(word) ? "link" : "variableName";
}

function token(stream: StringStream, state: State): string | null {
  if (state.long) return readLong(stream, state, state.long);
  if (stream.eatSpace()) return null;
  if (stream.match(/^(--)?\[=*\[/)) {
    const opener = stream.current();
    const closer = opener.replace("--", "").replaceAll("[", "]");
    return readLong(stream, state, { closer, style: opener.startsWith("--") ? "comment" : "string" });
  }
  if (stream.match(/^--.*/)) return "comment";
  if (stream.match(/^(["'])(\\.|(?!\1).)*\1?/)) return "string";
  if (stream.match(/^(0x[\da-f.]+(p[-+]?\d+)?|(\d+\.?\d*|\.\d+)(e[-+]?\d+)?)/i)) return "number";
  const isWord = stream.match(/^[a-z_]\w*/i);
  if (!isWord && !stream.match(/^\.{2,3}/)) stream.next();
  if (OPENERS.test(stream.current())) state.open.push(stream.indentation());
  if (CLOSERS.test(stream.current())) state.open.pop();
  return isWord ? styleOfWord(stream) : "punctuation";
}

/** However many blocks and brackets a line opens, the next is one step further in. */
export const lua = StreamLanguage.define<State>({
  name: "lua",
  startState: () => ({ long: null, open: [] }),
  token,
  tokenTable: { call: tags.function(tags.variableName) },
  indent({ long, open }, textAfter, { unit }) {
    if (long) return null;
    const closes = /^\s*((end|until|else|elseif)\b|[)}\]])/.test(textAfter);
    return open.length === 0 ? 0 : open.at(-1)! + (closes ? 0 : unit);
  },
  languageData: {
    commentTokens: { line: "--" },
    // One more letter is matched too, so that `ending` goes back to where it was.
    indentOnInput: /^\s*((end|until|else|elseif)\w?|[)}\]])$/,
  },
});

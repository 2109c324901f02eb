import { StreamLanguage, type StringStream } from "@codemirror/language";

const KEYWORDS =
  /^(def|over|class|variantSet|custom|uniform|varying|rel|add|append|prepend|delete|reorder|references|payload|inherits|specializes|subLayers|variantSets|variants)$/;
const ATOMS = /^(true|false|None|inf|nan)$/;
const TYPES =
  /^(bool|uchar|u?int(64|[234])?|(half|float|double)[234]?|timecode|string|token|asset|dictionary|opaque|matrix[234]d|frame4d|quat[hfd]|(point|normal|vector|color|texCoord)[234][hfd])$/;

interface State {
  /** What ends the string or comment that is open. */
  closer: string | null;
  afterSpecifier: boolean;
}

function readUntilClosed(stream: StringStream, state: State, closer: string): string {
  const isComment = closer === "*/";
  state.closer = closer;
  while (state.closer && !stream.eol()) {
    if (stream.match(closer)) state.closer = null;
    else if (stream.next() === "\\" && !isComment) stream.next();
  }
  if (closer.length === 1) state.closer = null;
  return isComment ? "comment" : "string";
}

function token(stream: StringStream, state: State): string | null {
  if (state.closer) return readUntilClosed(stream, state, state.closer);
  if (stream.eatSpace()) return null;
  const { afterSpecifier } = state;
  state.afterSpecifier = false;
  if (stream.match(/^(#|\/\/).*/)) return "comment";
  if (stream.match("/*")) return readUntilClosed(stream, state, "*/");
  if (stream.match(/^("""|'''|"|')/)) return readUntilClosed(stream, state, stream.current());
  if (stream.match(/^(@@@.*?@@@|@[^@]*@|<[^>]*>)/)) return "link";
  if (stream.match(/^-?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?/i)) return "number";
  if (!stream.match(/^[\p{L}_][\p{L}\p{N}_:]*/u)) {
    stream.next();
    return "punctuation";
  }
  const word = stream.current();
  state.afterSpecifier = /^(def|over|class)$/.test(word);
  if (KEYWORDS.test(word)) return "keyword";
  if (ATOMS.test(word)) return "atom";
  return afterSpecifier || TYPES.test(word) ? "typeName" : null;
}

export const usda = StreamLanguage.define<State>({
  name: "usda",
  startState: () => ({ closer: null, afterSpecifier: false }),
  token,
  languageData: { commentTokens: { line: "#" } },
});

// What can be typed at a place in a script. There is no type checker here: a value's class is guessed from its name.

import type { ApiEntry } from "../api/generated";

const list = (words: string) => words.split(" ");

export const KEYWORDS = list(
  "and break do else elseif end false for function goto if in local nil not or repeat return then true until while",
);
export const GLOBALS = list(
  "assert error getmetatable ipairs next pairs pcall select setmetatable tonumber tostring type xpcall",
);
export const LIBRARIES = new Map([
  [
    "math",
    list("abs acos asin atan ceil cos deg exp floor fmod huge log max min pi rad random sin sqrt tan tointeger"),
  ],
  ["string", list("byte char find format gmatch gsub len lower match rep reverse sub upper")],
  ["table", list("concat insert move pack remove sort unpack")],
  ["coroutine", list("close create resume running status wrap yield")],
]);

export type Subject = "module" | "tunable" | "action" | "control" | "component" | "event" | "propertyType";

/** What comes before the opening quote of a string that names each kind of thing. */
const SUBJECTS: [RegExp, Subject][] = [
  [/\brequire\s*\(?\s*$/, "module"],
  [/:tunable\s*\(\s*$/, "tunable"],
  [/:action\s*\(\s*$/, "action"],
  [/:key_down\s*\(\s*$/, "control"],
  [/:events\s*\(\s*$/, "event"],
  [/\btype\s*=\s*$/, "propertyType"],
  [/\b(reads|writes|all|any|none)\s*=\s*\{[^{}]*$/, "component"],
  [/:view\s*\([^()]*$/, "component"],
  [/:(get|set|has_component)\s*\([^(),]*,\s*$/, "component"],
];

export type Place = { typed: string } & (
  { kind: "word" } | { kind: "member"; owner: string; isMethod: boolean } | { kind: "string"; subject: Subject }
);

/** Where the cursor is, given its line up to there. Null in a comment, a number, or a string that names nothing. */
export function placeAfter(line: string): Place | null {
  const code = /^(?:"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|-(?!-)|[^"'-])*/.exec(line)![0];
  const rest = line.slice(code.length);
  if (rest.startsWith("--")) return null;
  if (rest !== "") {
    const subject = SUBJECTS.find(([before]) => before.test(code))?.[1];
    return subject ? { kind: "string", subject, typed: rest.slice(1) } : null;
  }
  const [, owner = "", sign, typed = ""] = /(?:(\w*)(\.\.|[.:]))?(\w*)$/.exec(code)!;
  if (/^\d/.test(owner) || /^\d/.test(typed)) return null;
  return sign === "." || sign === ":"
    ? { kind: "member", owner, isMethod: sign === ":", typed }
    : { kind: "word", typed };
}

const OWNERS = new Map([
  ["furry", "weft"],
  ["e", "entity"],
  ["parent", "entity"],
  ["source", "entity"],
  ["target", "entity"],
  ["transform", "runtimetransform"],
]);

/** What may follow `owner.` or `owner:`. For a name that suggests no class, it is the members of all but the world. */
export function membersOf(entries: ApiEntry[], owner: string, isMethod: boolean): ApiEntry[] {
  const plain = owner.toLowerCase().replaceAll("_", "");
  const ofClass = entries.filter((entry) => entry.owner && entry.owner.toLowerCase() === (OWNERS.get(plain) ?? plain));
  const likely = ofClass.length > 0 ? ofClass : entries.filter((it) => !["", "weft", "World"].includes(it.owner));
  const fitting = likely.filter(({ kind }) => (kind === "method") === isMethod);
  return fitting.filter(({ name }, index) => fitting.findIndex((other) => other.name === name) === index);
}

/** The entry for the word that `line` ends with. */
export function entryAt(entries: ApiEntry[], line: string): ApiEntry | undefined {
  const place = placeAfter(line);
  if (place?.kind === "word") return entries.find(({ owner, name }) => owner === "" && name === place.typed);
  if (place?.kind !== "member" || LIBRARIES.has(place.owner)) return undefined;
  return membersOf(entries, place.owner, place.isMethod).find(({ name }) => name === place.typed);
}

/** Read from the text, so that a property completes before the script compiles. */
export function declaredProperties(text: string): string[] {
  return [
    ...text.matchAll(/(\w+)\s*=\s*\{\s*(?:type\s*=\s*)?["'](?:number|bool|string|vector|color|entity|asset)["']/g),
  ].map((match) => match[1]!);
}

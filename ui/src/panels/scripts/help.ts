import { snippetCompletion, type Completion, type CompletionContext } from "@codemirror/autocomplete";
import { syntaxTree } from "@codemirror/language";
import type { EditorState } from "@codemirror/state";
import { hoverTooltip } from "@codemirror/view";
import type { ApiEntry } from "../../api/generated";
import * as lua from "../../lib/luaHelp";
import { gameSettings } from "../../state/gameSettings";
import { schema } from "../../state/project";
import { scriptHelp, scripts } from "../../state/scripts";

/** Only so much of a line, and of the text round the cursor, is read at each key. */
const MOST_OF_LINE = 400;
const MOST_NEARBY = 50_000;

const RUNTIME_COMPONENTS = ["RuntimeTransform", "RuntimePhysicsControl", "RuntimeLifetime", "RuntimeGroups"];

const NAMES: Record<lua.Subject, () => string[]> = {
  module: () => scripts.value.map(({ module }) => module),
  tunable: () => gameSettings.value?.tunables.map(({ name }) => name) ?? [],
  action: () => gameSettings.value?.bindings.map(({ action }) => action) ?? [],
  control: () => gameSettings.value?.controls ?? [],
  component: () => [...schema.value.map(({ name }) => name), ...RUNTIME_COMPONENTS],
  event: () => ["collision.enter", "collision.exit", "trigger.enter", "trigger.exit"],
  propertyType: () => ["number", "bool", "string", "vector", "color", "entity", "asset"],
};

function element(tag: string, ...children: (Node | string)[]): HTMLElement {
  const made = document.createElement(tag);
  made.append(...children);
  return made;
}

function card({ signature, help }: ApiEntry): HTMLElement {
  const prose = help.split("`").map((part, index) => (index % 2 === 1 ? element("code", part) : part));
  const made = element("div", element("pre", signature), element("p", ...prose));
  made.className = "api-help";
  return made;
}

/** A call comes with the parameters that it needs, and Tab steps through them. */
function offer(entry: ApiEntry, isCalledAlready: boolean): Completion {
  const { name: label, kind, parameters } = entry;
  const info = () => card(entry);
  if (kind === "field") return { label, type: "property", info };
  const completion = { label, type: kind, info, detail: `(${parameters.join(", ")})` };
  const needed = parameters.filter((name) => !name.endsWith("?")).map((name) => `\${${name}}`);
  const inside = needed.length === 0 && parameters.length > 0 ? "${}" : needed.join(", ");
  return isCalledAlready ? completion : snippetCompletion(`${label}(${inside})\${}`, completion);
}

const plainly = (labels: Iterable<string>, type: string): Completion[] => [...labels].map((label) => ({ label, type }));

function optionsAt(place: lua.Place, { state, pos }: CompletionContext): Completion[] {
  const { entries } = scriptHelp.value;
  const isCalledAlready = /^\w*\(/.test(state.sliceDoc(pos, pos + MOST_OF_LINE));
  const offers = (found: ApiEntry[]) => found.map((entry) => offer(entry, isCalledAlready));
  const nearby = () =>
    `${state.sliceDoc(Math.max(pos - MOST_NEARBY, 0), pos - place.typed.length)} ${state.sliceDoc(pos, pos + MOST_NEARBY)}`;
  switch (place.kind) {
    case "string":
      return plainly(NAMES[place.subject](), "constant");
    case "member": {
      const library = lua.LIBRARIES.get(place.owner);
      if (library) return plainly(library, "function");
      const properties = place.owner === "script" ? lua.declaredProperties(nearby()) : [];
      return [...plainly(properties, "property"), ...offers(lua.membersOf(entries, place.owner, place.isMethod))];
    }
    case "word": {
      const globals = offers(entries.filter(({ owner }) => owner === ""));
      const known = [...plainly(lua.KEYWORDS, "keyword"), ...plainly(lua.GLOBALS, "function"), ...globals];
      const code = nearby().replace(/--.*|"[^"\n]*"|'[^'\n]*'|[.:]\w+/g, " ");
      const words = new Set(["weft", ...lua.LIBRARIES.keys(), ...(code.match(/\b[a-z_]\w+/gi) ?? [])]);
      known.forEach(({ label }) => words.delete(label));
      return [...known, ...plainly(words, "variable")];
    }
  }
}

function lineBefore(state: EditorState, position: number): string | null {
  const { from } = state.doc.lineAt(position);
  // A long comment may have begun on an earlier line.
  const isComment = syntaxTree(state).resolveInner(position, -1).name === "comment";
  return isComment || position - from > MOST_OF_LINE ? null : state.sliceDoc(from, position);
}

export function completeLua(context: CompletionContext) {
  const line = lineBefore(context.state, context.pos);
  const place = line === null ? null : lua.placeAfter(line);
  if (!place) return null;
  const options = optionsAt(place, context);
  // Enter after a whole word, such as `end`, starts a line.
  const isIdle = place.kind === "word" && (place.typed.length < 2 || options.some((it) => it.label === place.typed));
  return isIdle && !context.explicit ? null : { from: context.pos - place.typed.length, options };
}

export const apiHover = hoverTooltip(({ state }, position) => {
  const word = state.wordAt(position);
  const line = word && lineBefore(state, word.to);
  const entry = line && lua.entryAt(scriptHelp.value.entries, line);
  return entry ? { pos: word.from, end: word.to, above: true, create: () => ({ dom: card(entry) }) } : null;
});

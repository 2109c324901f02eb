// The only module that the page loads late: CodeMirror is larger than all the rest.

import { defaultKeymap, history, historyKeymap, indentWithTab } from "@codemirror/commands";
import { bracketMatching, indentUnit } from "@codemirror/language";
import { lintGutter, setDiagnostics } from "@codemirror/lint";
import { highlightSelectionMatches, openSearchPanel, search, searchKeymap } from "@codemirror/search";
import { Annotation, Compartment, EditorState } from "@codemirror/state";
import { EditorView, highlightActiveLine, highlightActiveLineGutter, keymap, lineNumbers } from "@codemirror/view";
import { changedSpan } from "../../lib/changedSpan";
import { clamp } from "../../lib/numbers";
import type { Problem } from "../../state/source";
import { usda } from "./usda";

export interface CodeOptions {
  parent: HTMLElement;
  label: string;
  text: string;
  cursor: number;
  onType: (text: string, before: () => string) => void;
  onApply: () => void;
}

export type CodeView = ReturnType<typeof createCodeView>;

const PHRASES = {
  next: "Next",
  previous: "Previous",
  "match case": "Match case",
  regexp: "Regex",
  "by word": "Whole words",
  replace: "Replace",
  "replace all": "Replace all",
  close: "Close the search",
};

const fromProject = Annotation.define<true>();

export function createCodeView({ parent, label, text, cursor, onType, onApply }: CodeOptions) {
  const [undoing, locking] = [new Compartment(), new Compartment()];
  let shown = text;

  function apply() {
    onApply();
    return true;
  }

  const anchor = Math.min(cursor, text.length);
  const view = new EditorView({
    parent,
    doc: text,
    selection: { anchor },
    scrollTo: EditorView.scrollIntoView(anchor, { y: "center" }),
    extensions: [
      usda,
      lintGutter(),
      lineNumbers(),
      highlightActiveLine(),
      highlightActiveLineGutter(),
      highlightSelectionMatches(),
      bracketMatching(),
      search({ top: true }),
      EditorState.phrases.of(PHRASES),
      indentUnit.of("    "),
      undoing.of(history()),
      locking.of([]),
      keymap.of([
        ...["Mod-Enter", "Mod-s"].map((key) => ({ key, run: apply, scope: "editor search-panel" })),
        ...defaultKeymap,
        ...historyKeymap,
        ...searchKeymap,
        indentWithTab,
      ]),
      EditorView.contentAttributes.of({
        "aria-label": label,
        "aria-description": "Escape, then Tab, leaves the text.",
      }),
      EditorView.updateListener.of(({ docChanged, transactions, state, startState }) => {
        if (!docChanged || transactions.some((it) => it.annotation(fromProject))) return;
        shown = state.doc.toString();
        onType(shown, () => startState.doc.toString());
      }),
    ],
  });

  const lineAt = (line: number) => view.state.doc.line(clamp(line, 1, view.state.doc.lines));

  return {
    /** Keeps the cursor and the scroll. Undo does not reach back past this, or it would take out others' edits. */
    setText(text: string) {
      if (text === shown) return;
      const changes = changedSpan(view.state.doc.toString(), text);
      shown = text;
      view.dispatch({ changes, annotations: fromProject.of(true), effects: undoing.reconfigure([]) });
      view.dispatch({ effects: undoing.reconfigure(history()) });
    },
    setReadOnly(readOnly: boolean) {
      view.dispatch({ effects: locking.reconfigure(EditorState.readOnly.of(readOnly)) });
    },
    mark(problem: Problem | null) {
      if (!problem?.line) return view.dispatch(setDiagnostics(view.state, []));
      const { from, to, text } = lineAt(problem.line);
      const start = from + Math.max(text.search(/\S/), 0);
      view.dispatch(setDiagnostics(view.state, [{ from: start, to, severity: "error", message: problem.message }]));
    },
    goToLine(line: number) {
      const anchor = lineAt(line).to;
      view.dispatch({ selection: { anchor }, effects: EditorView.scrollIntoView(anchor, { y: "center" }) });
      view.focus();
    },
    find: () => void openSearchPanel(view),
    cursor: () => view.state.selection.main.head,
    destroy: () => view.destroy(),
  };
}

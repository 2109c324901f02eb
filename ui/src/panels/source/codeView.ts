import { defaultKeymap, history, historyKeymap, indentWithTab } from "@codemirror/commands";
import { indentUnit } from "@codemirror/language";
import { setDiagnostics } from "@codemirror/lint";
import { openSearchPanel, searchKeymap } from "@codemirror/search";
import { Annotation, Compartment, EditorState } from "@codemirror/state";
import { EditorView, keymap } from "@codemirror/view";
import { changedSpan } from "../../lib/changedSpan";
import type { Problem } from "../../state/source";
import { basics, diagnosticAt, goToLine } from "./basics";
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
      basics(label),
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
      EditorView.updateListener.of(({ docChanged, transactions, state, startState }) => {
        if (!docChanged || transactions.some((it) => it.annotation(fromProject))) return;
        shown = state.doc.toString();
        onType(shown, () => startState.doc.toString());
      }),
    ],
  });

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
      const diagnostics = problem?.line ? [diagnosticAt(view.state, problem.line, problem.message)] : [];
      view.dispatch(setDiagnostics(view.state, diagnostics));
    },
    goToLine: (line: number) => goToLine(view, line),
    find: () => void openSearchPanel(view),
    cursor: () => view.state.selection.main.head,
    destroy: () => view.destroy(),
  };
}

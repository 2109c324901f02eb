// What the editors of scripts and of layers share. Both are loaded late: CodeMirror is larger than all the rest.

import { bracketMatching, HighlightStyle, syntaxHighlighting } from "@codemirror/language";
import { lintGutter, type Diagnostic } from "@codemirror/lint";
import { highlightSelectionMatches, search } from "@codemirror/search";
import { EditorState, type Extension } from "@codemirror/state";
import { EditorView, highlightActiveLine, highlightActiveLineGutter, lineNumbers } from "@codemirror/view";
import { tags } from "@lezer/highlight";
import { clamp } from "../../lib/numbers";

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

/** The colours are design tokens, so they follow the theme. */
const colours = HighlightStyle.define([
  { tag: tags.keyword, color: "var(--accent-text)" },
  { tag: [tags.typeName, tags.function(tags.variableName)], color: "var(--axis-z)" },
  { tag: tags.string, color: "var(--good)" },
  { tag: [tags.number, tags.atom], color: "var(--warning)" },
  { tag: tags.link, color: "var(--code-path)" },
  { tag: tags.comment, color: "var(--text-faint)", fontStyle: "italic" },
  { tag: tags.punctuation, color: "var(--text-quiet)" },
]);

export function basics(label: string): Extension {
  return [
    syntaxHighlighting(colours),
    lintGutter(),
    lineNumbers(),
    highlightActiveLine(),
    highlightActiveLineGutter(),
    highlightSelectionMatches(),
    bracketMatching(),
    search({ top: true }),
    EditorState.phrases.of(PHRASES),
    EditorView.contentAttributes.of({
      tabindex: "0",
      "aria-label": label,
      "aria-description": "Escape, then Tab, leaves the text.",
    }),
  ];
}

const lineAt = ({ doc }: EditorState, line: number) => doc.line(clamp(line, 1, doc.lines));

export function diagnosticAt(
  state: EditorState,
  line: number,
  message: string,
  severity: Diagnostic["severity"] = "error",
): Diagnostic {
  const { from, to, text } = lineAt(state, line);
  return { from: from + Math.max(text.search(/\S/), 0), to, severity, message };
}

export function goToLine(view: EditorView, line: number) {
  const anchor = lineAt(view.state, line).to;
  view.dispatch({ selection: { anchor }, effects: EditorView.scrollIntoView(anchor, { y: "center" }) });
  view.focus();
}

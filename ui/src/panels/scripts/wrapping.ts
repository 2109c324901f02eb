import { countColumn, RangeSetBuilder, type Extension } from "@codemirror/state";
import { Decoration, EditorView } from "@codemirror/view";

function indents({ state, viewport }: EditorView) {
  const builder = new RangeSetBuilder<Decoration>();
  const last = state.doc.lineAt(viewport.to).number;
  for (let number = state.doc.lineAt(viewport.from).number; number <= last; number++) {
    const { from, text } = state.doc.line(number);
    const columns = countColumn(text, state.tabSize, Math.max(text.search(/\S/), 0));
    builder.add(from, from, Decoration.line({ attributes: { style: `--indent: ${columns}` } }));
  }
  return builder.finish();
}

/** Wraps long lines, and tells CSS each line's indentation, so that the rest of a line hangs beneath it. */
export const wrapping: Extension = [EditorView.lineWrapping, EditorView.decorations.of(indents)];

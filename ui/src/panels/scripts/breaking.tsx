import { RangeSet, StateEffect, StateField, type Extension } from "@codemirror/state";
import { Decoration, EditorView, gutter, GutterMarker, type ViewUpdate } from "@codemirror/view";
import type { LineBreakpoint, ScriptId } from "../../api/generated";
import { TextDialog } from "../../dialogs/TextDialog";
import { lineBreakpoints } from "../../state/breakpoints";
import { frame, report, stop } from "../../state/debugger";
import { openDialog } from "../../state/overlays";
import { scripts } from "../../state/scripts";

interface Marks {
  lines: LineBreakpoint[];
  /** False while the game runs another version of the script. */
  areBound: boolean;
  stoppedAt: number | null;
}

class Dot extends GutterMarker {
  constructor(
    private readonly condition: string | null,
    private readonly isBound: boolean,
  ) {
    super();
  }

  override eq(other: Dot) {
    return other.condition === this.condition && other.isBound === this.isBound;
  }

  override toDOM() {
    const dot = Object.assign(document.createElement("span"), { className: "breakpoint" });
    const when = this.condition ? `Stops if ${this.condition}` : "Stops here. Right-click for a condition.";
    const tip = this.isBound ? when : "It stops nothing until the game runs this version.";
    Object.assign(dot.dataset, { bound: this.isBound, conditional: this.condition !== null, tip });
    return dot;
  }
}

const setMarks = StateEffect.define<Marks>();
const stopped = Decoration.line({ class: "cm-stopped" });

const marks = StateField.define({
  create: () => ({ dots: RangeSet.empty as RangeSet<GutterMarker>, line: Decoration.none }),
  update({ dots, line }, { changes, effects, newDoc }) {
    const wanted = effects.find((effect) => effect.is(setMarks))?.value;
    if (!wanted) return { dots: dots.map(changes), line: line.map(changes) };
    const start = (line: number) => newDoc.line(Math.min(line, newDoc.lines)).from;
    return {
      dots: RangeSet.of<GutterMarker>(
        wanted.lines.map(({ line, condition }) => new Dot(condition, wanted.areBound).range(start(line))),
        true,
      ),
      line: wanted.stoppedAt === null ? Decoration.none : Decoration.set(stopped.range(start(wanted.stoppedAt))),
    };
  },
  provide: (field) => EditorView.decorations.from(field, ({ line }) => line),
});

/** One script's breakpoints, which keep to their lines as it is edited, and the line that it is stopped at. */
export class Breaking {
  readonly extension: Extension = [
    marks,
    gutter({
      class: "cm-breakpoints",
      markers: (view) => view.state.field(marks).dots,
      renderEmptyElements: true,
      domEventHandlers: {
        click: (view, { from }) => this.toggle(view.state.doc.lineAt(from).number),
        contextmenu: (view, { from }) => this.askCondition(view.state.doc.lineAt(from).number),
      },
    }),
    EditorView.updateListener.of((update) => update.docChanged && this.moveWith(update)),
  ];

  constructor(
    private readonly script: ScriptId,
    private readonly view: EditorView,
  ) {}

  /** Call it in an effect. */
  show() {
    const module = scripts.value.find(({ id }) => id === this.script)?.module ?? "";
    const [lines, shown] = [lineBreakpoints.value[this.script]?.lines ?? [], frame.value];
    const isSameText = stop.value?.sources[module] === this.view.state.doc.toString();
    const areBound = report.value === null || module in report.value.breakpoints;
    this.view.dispatch({
      effects: setMarks.of({ lines, areBound, stoppedAt: isSameText && shown?.module === module ? shown.line : null }),
    });
  }

  /** For when the editor has been given its text. */
  follow() {
    this.set(this.lines());
  }

  toggle(line = this.cursorLine()): true {
    const others = this.lines().filter((it) => it.line !== line);
    this.set(others.length < this.lines().length ? others : [...others, { line, condition: null }]);
    return true;
  }

  askCondition(line = this.cursorLine()): true {
    const set = (condition: string) =>
      this.set([...this.lines().filter((it) => it.line !== line), { line, condition }]);
    openDialog(
      <TextDialog
        title={`Stop at line ${line} only if…`}
        label="Condition"
        help="A Lua expression, such as count > 3. It sees the variables of that line."
        initial={this.lines().find((it) => it.line === line)?.condition ?? ""}
        verb="Set breakpoint"
        onSubmit={(condition) => Promise.resolve(condition).then(set)}
      />,
    );
    return true;
  }

  private moveWith({ changes, startState: { doc }, state }: ViewUpdate) {
    const moved = this.lines().map(({ line, condition }) => {
      const { from, text } = doc.line(Math.min(line, doc.lines));
      return { line: state.doc.lineAt(changes.mapPos(from + Math.max(text.search(/\S/), 0), 1)).number, condition };
    });
    if (moved.length > 0 || stop.peek()) this.set([...new Map(moved.map((it) => [it.line, it])).values()]);
  }

  private cursorLine() {
    return this.view.state.doc.lineAt(this.view.state.selection.main.head).number;
  }

  private lines() {
    return lineBreakpoints.peek()[this.script]?.lines ?? [];
  }

  private set(lines: LineBreakpoint[]) {
    lineBreakpoints.value = {
      ...lineBreakpoints.peek(),
      [this.script]: { text: this.view.state.doc.toString(), lines },
    };
  }
}

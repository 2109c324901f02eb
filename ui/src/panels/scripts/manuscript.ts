import { autocompletion, acceptCompletion, closeBrackets, closeBracketsKeymap } from "@codemirror/autocomplete";
import { defaultKeymap, indentWithTab } from "@codemirror/commands";
import { indentOnInput, indentUnit } from "@codemirror/language";
import { setDiagnostics } from "@codemirror/lint";
import { openSearchPanel, searchKeymap } from "@codemirror/search";
import { Compartment, EditorState, Prec, type Extension } from "@codemirror/state";
import { EditorView, keymap, tooltips, type ViewUpdate } from "@codemirror/view";
import { effect, signal, untracked } from "@preact/signals";
import { yCollab, yUndoManagerKeymap } from "y-codemirror.next";
import * as Y from "yjs";
import type { Caret, ScriptId, ScriptMessage, Typist } from "../../api/generated";
import { send } from "../../api/view";
import { faults, forgetFaults } from "../../state/console";
import { connected } from "../../state/project";
import { problems, scriptListeners, scripts, type errand, type ScriptEvent } from "../../state/scripts";
import { notify } from "../../state/toasts";
import { basics, diagnosticAt, goToLine } from "../source/basics";
import { Breaking } from "./breaking";
import { caretOf, remoteCarets, showTypists } from "./carets";
import { apiHover, completeLua } from "./help";
import { lua } from "./lua";
import { wrapping } from "./wrapping";

type Opening = Extract<ScriptEvent, { type: "scriptOpened" }>;
type Task = NonNullable<typeof errand.value>["task"];

/** The origin of what Rust sends, which must not be sent back, and which this person's undo leaves alone. */
const ELSEWHERE = Symbol("elsewhere");

const editing: Extension = [
  lua,
  basics("Script"),
  indentUnit.of("  "),
  indentOnInput(),
  closeBrackets(),
  autocompletion({ override: [completeLua], icons: false }),
  apiHover,
  tooltips({ position: "fixed" }),
  wrapping,
  // Yjs counts every character, so CodeMirror must not take a carriage return for a part of a line's end.
  EditorState.lineSeparator.of("\n"),
  EditorView.clipboardInputFilter.of((text) => text.replace(/\r\n?/g, "\n")),
  keymap.of([
    // There is nothing to save, and a browser would offer to save the page.
    { key: "Mod-s", run: () => true, scope: "editor search-panel" },
    { key: "Tab", run: acceptCompletion },
    ...yUndoManagerKeymap,
    ...closeBracketsKeymap,
    ...defaultKeymap,
    ...searchKeymap,
    indentWithTab,
  ]),
];

/** One open script: a Yjs document that Rust keeps in step with everyone's, and the editor that shows it. */
export class Manuscript {
  readonly standing = signal<"opening" | "writable" | "readOnly" | "absent">("opening");
  readonly typists = signal<Typist[]>([]);
  private readonly view = new EditorView();
  private readonly locking = new Compartment();
  private text: Y.Text | null = null;
  /** As JSON. Typing does not change it, because it holds on to the character that follows. */
  private toldCaret = "null";

  private readonly breaking: Breaking;

  constructor(private readonly script: ScriptId) {
    this.breaking = new Breaking(script, this.view);
  }

  /** Shows the script in `parent` until the returned function is called. */
  open(parent: HTMLElement): () => void {
    const { script, view } = this;
    parent.append(view.dom);
    scriptListeners.set(script, (event) => this.take(event));
    const stops = [
      effect(() => void (connected.value && send({ type: "openScript", script }))),
      effect(() => view.dispatch({ effects: this.locking.reconfigure(this.lock()) })),
      effect(() => this.mark(this.troubles())),
      effect(() => this.breaking.show()),
    ];
    return () => {
      stops.forEach((stop) => stop());
      scriptListeners.delete(script);
      send({ type: "closeScript", script });
      this.setProblems([]);
      view.destroy();
      this.text?.doc?.destroy();
    };
  }

  run(task: Task) {
    if (task === "focus") this.view.focus();
    else if (task === "find") openSearchPanel(this.view);
    else if (task === "breakpoint") this.breaking.toggle();
    else if (task === "condition") this.breaking.askCondition();
    else goToLine(this.view, task.line);
  }

  withdrawCaret() {
    this.tellCaret(null);
  }

  private take(event: ScriptEvent) {
    switch (event.type) {
      case "scriptOpened":
        return this.start(event);
      case "scriptUpdate":
        return void (this.text?.doc && Y.applyUpdate(this.text.doc, Uint8Array.from(event.update), ELSEWHERE));
      case "scriptTypists":
        this.typists.value = event.typists;
        return this.view.dispatch({ effects: showTypists.of(event.typists) });
      case "scriptProblems":
        return this.setProblems(event.problems);
      case "scriptAbsent":
        this.standing.value = "absent";
        return this.setProblems([]);
    }
  }

  private start({ script, epoch, state, writable }: Opening) {
    const { view } = this;
    const doc = new Y.Doc({ gc: false });
    Y.applyUpdate(doc, Uint8Array.from(state), ELSEWHERE);
    doc.on("update", (update: Uint8Array, origin: unknown) => {
      if (origin === ELSEWHERE || send({ type: "scriptUpdate", script, epoch, update: Array.from(update) })) return;
      notify("error", "Your last typing was not saved, because the connection to Weft is lost.");
    });

    const [former, text] = [this.text, doc.getText("source")];
    const undoManager = new Y.UndoManager(text, { trackedOrigins: new Set() });
    const anchor = Math.min(view.state.selection.main.head, text.length);
    this.text = text;
    this.toldCaret = "null";
    this.typists.value = [];
    this.standing.value = writable ? "writable" : "readOnly";
    view.setState(
      EditorState.create({
        doc: text.toJSON(),
        selection: { anchor },
        extensions: [
          this.breaking.extension,
          editing,
          this.locking.of(this.lock()),
          yCollab(text, null, { undoManager }),
          remoteCarets(text),
          EditorView.updateListener.of((update) => this.updated(update)),
        ],
      }),
    );
    former?.doc?.destroy();
    this.breaking.follow();
    this.setProblems([]);
    view.dispatch({ effects: EditorView.scrollIntoView(anchor) });
  }

  private lock(): Extension {
    const isLocked = !connected.value || this.standing.value !== "writable";
    // Yjs's undo goes round CodeMirror, and so round `readOnly`.
    const keys = yUndoManagerKeymap.map((binding) => ({ ...binding, run: () => true }));
    return isLocked ? [EditorState.readOnly.of(true), Prec.high(keymap.of(keys))] : [];
  }

  private updated({ docChanged, selectionSet, focusChanged, view }: ViewUpdate) {
    if (docChanged) queueMicrotask(() => this.edited());
    if (this.text && view.hasFocus && (docChanged || selectionSet || focusChanged)) {
      this.tellCaret(caretOf(this.text, view.state.selection.main));
    }
  }

  /** Rust says nothing of a problem that stays the same, even if its line was typed anew and lost its mark. */
  private edited() {
    forgetFaults(this.script);
    if (this.troubles().length > 0) this.mark(this.troubles());
  }

  private tellCaret(caret: Caret | null) {
    const told = JSON.stringify(caret);
    if (told !== this.toldCaret) send({ type: "scriptCaret", script: this.script, caret });
    this.toldCaret = told;
  }

  private setProblems(found: ScriptMessage[]) {
    problems.value = { ...problems.peek(), [this.script]: found };
  }

  private troubles(): ScriptMessage[] {
    const ofText = problems.value[this.script] ?? [];
    const ofGame = faults.value.filter(({ script }) => script === this.script).map(({ message }) => message);
    return ofText.some(({ kind }) => kind === "error") ? ofText : [...ofText, ...ofGame];
  }

  private mark(troubles: ScriptMessage[]) {
    const { state } = this.view;
    const own = untracked(() => scripts.value.find(({ id }) => id === this.script)?.file);
    const diagnostics = troubles.map(({ kind, file, line, message }) =>
      file === own || file === ""
        ? diagnosticAt(state, line ?? 1, message, kind === "error" ? "error" : "warning")
        : diagnosticAt(state, 1, `${file}${line === null ? "" : `:${line}`}: ${message}`),
    );
    this.view.dispatch(setDiagnostics(state, diagnostics));
  }
}

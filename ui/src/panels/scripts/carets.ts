import { StateEffect, type Extension, type Range } from "@codemirror/state";
import { Decoration, ViewPlugin, WidgetType, type ViewUpdate } from "@codemirror/view";
import * as Y from "yjs";
import type { Caret, Person, Typist } from "../../api/generated";
import { inkOn } from "../../lib/color";

export const showTypists = StateEffect.define<Typist[]>();

export function caretOf(text: Y.Text, { anchor, head }: { anchor: number; head: number }): Caret {
  const encode = (index: number) =>
    Array.from(Y.encodeRelativePosition(Y.createRelativePositionFromTypeIndex(text, index)));
  return { anchor: encode(anchor), head: encode(head) };
}

/** Null if it is beside typing that has not come yet, or is no position at all: the bytes are a peer's. */
function indexOf(text: Y.Text, bytes: number[]): number | null {
  try {
    const relative = Y.decodeRelativePosition(Uint8Array.from(bytes));
    if (relative.tname !== null && relative.tname !== "source") return null;
    const position = Y.createAbsolutePositionFromRelativePosition(relative, text.doc!, false);
    return position?.type === text ? Math.min(position.index, text.length) : null;
  } catch {
    return null;
  }
}

/** The name is drawn by CSS from an attribute, so that it is no part of the text to copy, search or read aloud. */
class Flag extends WidgetType {
  constructor(private readonly person: Person) {
    super();
  }

  override eq({ person }: Flag): boolean {
    return person.name === this.person.name && person.color === this.person.color;
  }

  toDOM(): HTMLElement {
    const flag = document.createElement("span");
    flag.className = "caret";
    flag.dataset.name = this.person.name;
    flag.style.setProperty("--person", this.person.color);
    flag.style.setProperty("--ink", inkOn(this.person.color));
    return flag;
  }
}

function decorate(text: Y.Text, { person, caret }: Typist): Range<Decoration>[] {
  const head = indexOf(text, caret.head);
  if (head === null) return [];
  const anchor = indexOf(text, caret.anchor) ?? head;
  const flag = Decoration.widget({ widget: new Flag(person), side: head > anchor ? -1 : 1 }).range(head);
  if (anchor === head) return [flag];
  const tint = Decoration.mark({ attributes: { style: `background-color: ${person.color}40` } });
  return [flag, tint.range(Math.min(anchor, head), Math.max(anchor, head))];
}

/** Others' cursors and selections. It must come after the extension that writes to `text`. */
export function remoteCarets(text: Y.Text): Extension {
  class Carets {
    decorations = Decoration.none;
    private typists: Typist[] = [];

    update({ docChanged, transactions }: ViewUpdate) {
      const told = transactions.flatMap(({ effects }) => effects).findLast((effect) => effect.is(showTypists));
      if (told) this.typists = told.value;
      if (!told && !docChanged) return;
      const ranges = this.typists.flatMap((typist) => decorate(text, typist));
      this.decorations = Decoration.set(ranges, true);
    }
  }
  return ViewPlugin.fromClass(Carets, { decorations: (carets) => carets.decorations });
}

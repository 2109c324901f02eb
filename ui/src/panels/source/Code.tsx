import { signal } from "@preact/signals";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { perform } from "../../actions/action";
import { apply } from "../../actions/source";
import { typeIn, type Problem, type SourceFile } from "../../state/source";
import { Pending } from "../../widgets/Pending";
import type { CodeView, createCodeView } from "./codeView";

/** The text editor, while one is on screen. */
export const codeView = signal<CodeView | null>(null);

const cursors = new Map<string, number>();

interface Props {
  file: SourceFile;
  text: string;
  readOnly: boolean;
  problem: Problem | null;
}

function Loaded({ create, file, text, readOnly, problem }: Props & { create: typeof createCodeView }) {
  const parent = useRef<HTMLDivElement>(null);
  const own = useRef<CodeView | null>(null);

  useLayoutEffect(() => {
    const view = create({
      parent: parent.current!,
      label: "Layer source",
      text,
      cursor: cursors.get(file.key) ?? 0,
      onType: (typed, before) => typeIn(file, typed, before),
      onApply: () => perform(apply),
    });
    codeView.value = own.current = view;
    return () => {
      cursors.set(file.key, view.cursor());
      view.destroy();
      if (codeView.peek() === view) codeView.value = null;
    };
  }, []);
  useLayoutEffect(() => own.current?.setText(text));
  useLayoutEffect(() => own.current?.setReadOnly(readOnly), [readOnly]);
  useLayoutEffect(() => own.current?.mark(problem), [problem]);

  return <div ref={parent} class="code" />;
}

export function Code(props: Props) {
  const [chunk, setChunk] = useState<{ create?: typeof createCodeView; error?: string }>({});
  useEffect(() => {
    import("./codeView").then(
      ({ createCodeView }) => setChunk({ create: createCodeView }),
      () => setChunk({ error: "The text editor did not load. Check that Weft is running, then reload this page." }),
    );
  }, []);
  if (chunk.error) return <p class="empty">{chunk.error}</p>;
  return chunk.create ? <Loaded key={props.file.key} create={chunk.create} {...props} /> : <Pending />;
}

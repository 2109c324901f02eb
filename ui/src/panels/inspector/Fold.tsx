import { ChevronRight } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useMemo } from "preact/hooks";
import { stored } from "../../state/stored";

interface Props {
  /** What the page remembers its state by. */
  name: string;
  title: string;
  help?: string;
  /** Shown at the end of the heading. */
  aside?: ComponentChildren;
  children: ComponentChildren;
}

/** A part of the inspector that folds away. */
export function Fold({ name, title, help, aside, children }: Props) {
  const open = useMemo(() => stored<boolean>(`section.${name}`, true), [name]);
  return (
    <section class="component" aria-label={title}>
      <header>
        <button
          type="button"
          class="component-title"
          aria-expanded={open.value}
          data-tip={help}
          onClick={() => (open.value = !open.value)}
        >
          {title}
          <ChevronRight />
        </button>
        {aside}
      </header>
      {open.value && children}
    </section>
  );
}

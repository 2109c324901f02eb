import { Check, Search } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useId, useLayoutEffect, useRef, useState } from "preact/hooks";

export interface Option {
  key: string;
  label: string;
  /** Where it is, shown after the label. */
  place?: string;
  picture: ComponentChildren;
  current?: boolean;
  choose: () => void;
}

interface Props {
  /** What is listed, in the plural. */
  noun: string;
  query: string;
  options: Option[];
  onQuery: (query: string) => void;
  onClose: () => void;
  /** Shown after the options. */
  children: ComponentChildren;
}

const scrollTo = (element: HTMLElement | null) => element?.scrollIntoView({ block: "nearest" });

/** The inside of a picker's popover: a search field, and what it finds. */
export function SearchList({ noun, query, options, onQuery, onClose, children }: Props) {
  const id = useId();
  const input = useRef<HTMLInputElement>(null);
  const [moved, setMoved] = useState<number | null>(null);
  const index = moved ?? options.findIndex(({ current }) => current);

  // The popover takes the focus in this same render.
  useLayoutEffect(() => queueMicrotask(() => input.current?.focus()), []);

  function choose(option: Option | undefined) {
    if (!option) return;
    onClose();
    if (!option.current) option.choose();
  }

  function press(event: KeyboardEvent) {
    const count = Math.max(options.length, 1);
    if (event.isComposing) return;
    if (event.key === "ArrowDown") setMoved((index + 1) % count);
    else if (event.key === "ArrowUp") setMoved((Math.max(index, 0) + count - 1) % count);
    else if (event.key === "Enter") choose(options[index]);
    else return;
    event.preventDefault();
  }

  function type(event: { currentTarget: HTMLInputElement }) {
    onQuery(event.currentTarget.value);
    setMoved(0);
  }

  return (
    <div class="asset-picker">
      <div class="field search">
        <Search />
        <input
          ref={input}
          role="combobox"
          aria-label={`Search ${noun}`}
          aria-expanded
          aria-controls={id}
          aria-activedescendant={options[index] && `${id}-${index}`}
          placeholder={`Search ${noun}`}
          spellcheck={false}
          autocomplete="off"
          value={query}
          onInput={type}
          onKeyDown={press}
        />
      </div>
      <div id={id} class="asset-options" role="listbox" aria-label={`The project's ${noun}`} tabIndex={-1}>
        {options.map((option, position) => (
          <div
            key={option.key}
            ref={position === index ? scrollTo : null}
            id={`${id}-${position}`}
            class="item"
            role="option"
            aria-label={option.label}
            aria-description={option.place}
            aria-selected={position === index}
            onPointerMove={() => setMoved(position)}
            onClick={() => choose(option)}
          >
            <span class="option-picture">{option.picture}</span>
            <span class="item-label">
              {option.label} <span class="hint">{option.place}</span>
            </span>
            {option.current && <Check />}
          </div>
        ))}
        {children}
      </div>
    </div>
  );
}

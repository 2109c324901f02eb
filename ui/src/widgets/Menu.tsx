import { Check, ChevronRight } from "lucide-preact";
import { Fragment, type ComponentChildren } from "preact";
import { useRef, useState } from "preact/hooks";
import { isEnabled, isSubmenu, perform, type Action, type Entry, type Submenu } from "../actions/action";
import { shortcutOf } from "../actions/keymap";
import { Popover, type Anchor } from "./Popover";

export interface MenuContent {
  label: string;
  anchor: Anchor;
  groups: Entry[][];
}

interface Props extends MenuContent {
  /** Shown above the actions. */
  heading?: ComponentChildren;
  onClose: () => void;
  /** The left or right arrow was pressed. */
  onSideways?: (step: number) => void;
  /** For a menu inside another, where closing only goes back to that. */
  onChosen?: () => void;
}

export function ActionFace({ action, label = action.label }: { action: Action; label?: string }) {
  const Icon = action.checked?.() ? Check : action.icon;
  const shortcut = shortcutOf(action);
  return (
    <>
      <span class="item-icon">{Icon && <Icon />}</span>
      <span class="item-label">{label}</span>
      {shortcut && <kbd aria-hidden>{shortcut}</kbd>}
    </>
  );
}

function itemFor(key: string, items: HTMLElement[]): HTMLElement | undefined {
  const index = items.indexOf(document.activeElement as HTMLElement);
  if (key === "ArrowDown") return items[(index + 1) % items.length];
  if (key === "ArrowUp") return items.at(Math.max(index, 0) - 1);
  if (key === "Home") return items[0];
  if (key === "End") return items.at(-1);
  if (!/^\S$/.test(key)) return undefined;
  const fromNext = [...items.slice(index + 1), ...items];
  return fromNext.find((item) => item.textContent?.toLowerCase().startsWith(key.toLowerCase()));
}

/** Arrows, Home, End and letters move among the buttons inside the element that listens. */
export function moveFocus(event: KeyboardEvent) {
  const list = event.currentTarget as HTMLElement;
  const isOwn = (item: Element) => item.closest(".popover") === list.closest(".popover");
  const item = itemFor(event.key, [...list.querySelectorAll<HTMLElement>("button:enabled")].filter(isOwn));
  if (item) event.preventDefault();
  item?.focus();
}

export function ActionItem({ action, inMenu, onChosen }: { action: Action; inMenu?: boolean; onChosen?: () => void }) {
  function choose() {
    onChosen?.();
    perform(action);
  }

  const role = action.checked ? "menuitemcheckbox" : "menuitem";
  return (
    <button
      type="button"
      class="item"
      role={inMenu ? role : undefined}
      aria-checked={action.checked?.()}
      tabIndex={inMenu ? -1 : undefined}
      disabled={!isEnabled(action)}
      onPointerMove={(event) => event.currentTarget.closest(".popover") && event.currentTarget.focus()}
      onClick={choose}
    >
      <ActionFace action={action} />
    </button>
  );
}

/** Time enough for the pointer to cross other items on its way to an open submenu. */
const CROSSING_MS = 200;

function SubmenuItem({ submenu, onChosen }: { submenu: Submenu; onChosen: () => void }) {
  const { label, icon: Icon, groups } = submenu;
  const [anchor, setAnchor] = useState<HTMLElement | null>(null);
  const holder = useRef<HTMLDivElement>(null);
  const close = () => setAnchor(null);

  function press(event: KeyboardEvent) {
    if (event.key !== "ArrowRight") return;
    event.stopPropagation();
    setAnchor(event.currentTarget as HTMLElement);
  }

  /** Does it once the pointer has stayed on the item and its menu, or has stayed off them. */
  function onceSettled(isOver: boolean, act: () => void) {
    setTimeout(() => holder.current?.matches(":hover") === isOver && act(), isOver ? CROSSING_MS / 2 : CROSSING_MS);
  }

  return (
    <div ref={holder} role="none" onPointerLeave={() => onceSettled(false, close)}>
      <button
        type="button"
        class="item"
        role="menuitem"
        tabIndex={-1}
        aria-haspopup="menu"
        aria-expanded={anchor !== null}
        onPointerEnter={({ currentTarget: item }) => onceSettled(true, () => setAnchor(item))}
        onPointerMove={(event) => anchor ?? event.currentTarget.focus()}
        onClick={(event) => setAnchor(event.currentTarget)}
        onKeyDown={press}
      >
        <span class="item-icon">{Icon && <Icon />}</span>
        <span class="item-label">{label}</span>
        <ChevronRight />
      </button>
      {anchor && (
        <Menu {...{ label, anchor, groups, onChosen }} onClose={close} onSideways={(step) => step < 0 && close()} />
      )}
    </div>
  );
}

export function Menu({ label, anchor, heading, groups, onClose, onSideways, onChosen }: Props) {
  function press(event: KeyboardEvent) {
    if (event.key === "ArrowLeft") onSideways?.(-1);
    if (event.key === "ArrowRight") onSideways?.(1);
    moveFocus(event);
  }

  return (
    <Popover role="menu" label={label} anchor={anchor} beside={Boolean(onChosen)} onClose={onClose} onKeyDown={press}>
      {heading}
      {groups.map((group, index) => (
        <Fragment key={index}>
          {(index > 0 || heading) && <hr />}
          {group.map((entry, position) =>
            isSubmenu(entry) ? (
              <SubmenuItem key={position} submenu={entry} onChosen={onChosen ?? onClose} />
            ) : (
              <ActionItem key={position} action={entry} inMenu onChosen={onChosen ?? onClose} />
            ),
          )}
        </Fragment>
      ))}
    </Popover>
  );
}

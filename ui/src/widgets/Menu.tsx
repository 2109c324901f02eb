import { Check } from "lucide-preact";
import { Fragment, type ComponentChildren } from "preact";
import { isEnabled, perform, shortcutText, type Action } from "../actions/action";
import { Popover, type Anchor } from "./Popover";

export interface MenuContent {
  label: string;
  anchor: Anchor;
  groups: Action[][];
}

interface Props extends MenuContent {
  /** Shown above the actions. */
  heading?: ComponentChildren;
  onClose: () => void;
  /** The left or right arrow was pressed. */
  onSideways?: (step: number) => void;
}

export function ActionFace({ action, label = action.label }: { action: Action; label?: string }) {
  const Icon = action.checked?.() ? Check : action.icon;
  return (
    <>
      <span class="item-icon">{Icon && <Icon />}</span>
      <span class="item-label">{label}</span>
      {action.shortcut && <kbd aria-hidden>{shortcutText(action.shortcut)}</kbd>}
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
  const items = (event.currentTarget as HTMLElement).querySelectorAll<HTMLElement>("button:enabled");
  const item = itemFor(event.key, [...items]);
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

export function Menu({ label, anchor, heading, groups, onClose, onSideways }: Props) {
  function press(event: KeyboardEvent) {
    if (event.key === "ArrowLeft") onSideways?.(-1);
    if (event.key === "ArrowRight") onSideways?.(1);
    moveFocus(event);
  }

  return (
    <Popover role="menu" label={label} anchor={anchor} onClose={onClose} onKeyDown={press}>
      {heading}
      {groups.map((group, index) => (
        <Fragment key={index}>
          {(index > 0 || heading) && <hr />}
          {group.map((action, position) => (
            <ActionItem key={position} action={action} inMenu onChosen={onClose} />
          ))}
        </Fragment>
      ))}
    </Popover>
  );
}

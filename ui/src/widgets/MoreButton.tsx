import { Ellipsis } from "lucide-preact";
import type { Action } from "../actions/action";
import { contextMenu } from "../state/overlays";
import { IconButton } from "./Button";
import { Menu } from "./Menu";
import { useOpener } from "./useOpener";

export interface More {
  label: string;
  groups: Action[][];
}

export function MoreButton({ label, groups }: More) {
  const { anchor, close, button } = useOpener("menu");
  return (
    <>
      <IconButton icon={Ellipsis} label={label} data-tip={undefined} data-more {...button} />
      {anchor && <Menu label={label} anchor={anchor} groups={groups} onClose={close} />}
    </>
  );
}

/** Opens the same menu for a right click, or for the menu key. */
export function openMore(event: MouseEvent, { label, groups }: More) {
  event.preventDefault();
  const byKeyboard = event.button !== 2;
  const anchor = byKeyboard
    ? (event.target as Element).getBoundingClientRect()
    : new DOMRect(event.clientX, event.clientY);
  contextMenu.value = { label, anchor, groups };
}

import { signal } from "@preact/signals";
import type { VNode } from "preact";
import type { AssetReport } from "../api/generated";
import type { MenuContent } from "../widgets/Menu";

export const dialog = signal<VNode | null>(null);
export const contextMenu = signal<MenuContent | null>(null);

/** What is being dragged between panels, and where the pointer is. */
export const carried = signal<{ label: string; asset?: AssetReport | null; x: number; y: number } | null>(null);

/** The asset folder that files from outside are being held over. */
export const dropFolder = signal<string | null>(null);

/** `content` draws a `Dialog` or a `Modal`, and replaces any that is open. */
export function openDialog(content: VNode) {
  dialog.value = content;
}

export function closeDialog() {
  dialog.value = null;
}

import { Inbox, MessageCircle, MessageCirclePlus, MessagesSquare, X } from "lucide-preact";
import { commenting } from "../state/comments";
import { showPanel } from "../state/layout";
import { canComment, connected, inspected, noViewport } from "../state/project";
import type { Action } from "./action";

export const tool: Action = {
  label: "Comment in the viewport",
  icon: MessageCirclePlus,
  shortcut: "C",
  enabled: () => canComment.value && noViewport.value === null,
  run: () => (commenting.value = commenting.value ? null : "aiming"),
};

export const onSelection: Action = {
  label: "Comment on the selection",
  icon: MessageCircle,
  shortcut: "Shift+C",
  enabled: () => canComment.value && inspected.value.active !== null,
  run: () => (commenting.value = { at: null }),
};

export const stop: Action = {
  label: "Stop commenting",
  icon: X,
  shortcut: "Escape",
  whileTyping: true,
  enabled: () => commenting.value !== null,
  run: () => (commenting.value = null),
};

export const show: Action = { label: "Show comments", icon: MessagesSquare, run: () => showPanel("left", "comments") };

export const inbox: Action = {
  label: "Open the inbox",
  icon: Inbox,
  shortcut: "I",
  enabled: () => connected.value,
  run: () => document.getElementById("inbox")?.click(),
};

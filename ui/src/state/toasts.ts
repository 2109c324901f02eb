import { signal } from "@preact/signals";
import { messageOf } from "../api/client";

export interface Toast {
  id: number;
  level: "info" | "warning" | "error";
  message: string;
}

const MOST_SHOWN = 4;
let lastId = 0;

export const toasts = signal<Toast[]>([]);

export function notify(level: Toast["level"], message: string) {
  const others = toasts.value.filter((toast) => toast.message !== message);
  toasts.value = [...others, { id: ++lastId, level, message }].slice(-MOST_SHOWN);
}

export function notifyError(error: unknown) {
  notify("error", messageOf(error));
}

export function dismiss(id: number) {
  toasts.value = toasts.value.filter((toast) => toast.id !== id);
}

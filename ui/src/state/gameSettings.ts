import { computed, signal } from "@preact/signals";
import type { GameSettingsReport, JsonValue } from "../api/generated";
import { apply } from "./edits";

export const reportedSettings = signal<GameSettingsReport | null>(null);
/** The settings as they will be once the edits just sent have landed. Rust's next word replaces them. */
export const expectedSettings = signal<GameSettingsReport | null>(null);
export const gameSettings = computed(() => expectedSettings.value ?? reportedSettings.value);

export function setTunable(name: string, value: JsonValue) {
  const settings = gameSettings.value;
  if (!settings || !apply(`Set tunable ${name}`, { op: "tunable", name, value })) return;
  const tunables = settings.tunables.map((it) => (it.name === name ? { ...it, value } : it));
  expectedSettings.value = { ...settings, tunables };
}

export function bind(action: string, controls: string[]) {
  const settings = gameSettings.value;
  if (!settings || !apply(`Bind ${action}`, { op: "binding", action, controls })) return;
  const bindings = settings.bindings.map((it) => (it.action === action ? { ...it, controls } : it));
  expectedSettings.value = { ...settings, bindings };
}

import { computed, signal } from "@preact/signals";
import type { EntityId, KeyOp, Scrubbing, TimelineEntry, TrackReport } from "../api/generated";
import { send } from "../api/view";
import { fieldLabel } from "../lib/words";
import { apply } from "./edits";

export const TICKS_PER_SECOND = 60;

const CLOSED: Scrubbing = { timeline: null, seconds: 0, playing: false, recording: false, cuts: false };

export const timelines = signal<TimelineEntry[]>([]);
export const tracks = signal<TrackReport[]>([]);
export const scrubbing = signal(CLOSED);

const openId = computed(() => scrubbing.value.timeline);
export const openTimeline = computed(() => timelines.value.find(({ id }) => id === openId.value));
/** The playhead's time, which is that of a key made there. */
export const playhead = computed(() => onTick(scrubbing.value.seconds));

export const onTick = (seconds: number) => Math.round(seconds * TICKS_PER_SECOND) / TICKS_PER_SECOND;
export const isSameTime = (one: number, other: number) => onTick(one) === onTick(other);

export function scrub(change: Partial<Scrubbing>) {
  scrubbing.value = { ...scrubbing.peek(), ...change };
  send({ type: "scrub", ...scrubbing.peek() });
}

export function closeTimeline() {
  scrub(CLOSED);
}

export function forgetTimelines() {
  [timelines.value, tracks.value, scrubbing.value] = [[], [], CLOSED];
}

/** Such as "Intensity", for `Light.intensity`. */
export function trackLabel(field: string): string {
  return field === "cut" ? "Camera cut" : fieldLabel(field.slice(field.indexOf(".") + 1));
}

export type KeyChange = Omit<KeyOp, "timeline" | "entity" | "field">;

/** Changes keys of one field in the open timeline. */
export function editKeys(label: string, entity: EntityId, field: string, ...changes: KeyChange[]) {
  const timeline = openId.value;
  if (timeline) apply(label, ...changes.map((change) => ({ op: "key" as const, timeline, entity, field, ...change })));
}

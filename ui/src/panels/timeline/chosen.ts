import { computed, signal } from "@preact/signals";
import type { EntityId, KeyReport, TrackReport } from "../../api/generated";
import { editKeys, isSameTime, scrub, tracks, type KeyChange } from "../../state/timeline";

const address = signal<{ track: EntityId; time: number } | null>(null);

export interface Chosen {
  track: TrackReport;
  key: KeyReport;
}

/** The key that the panel's bar edits. */
export const chosen = computed((): Chosen | null => {
  const { track: id, time = 0 } = address.value ?? {};
  const track = tracks.value.find((it) => it.id === id);
  const key = track?.keys.find((it) => isSameTime(it.time, time));
  return track && key ? { track, key } : null;
});

export function choose(track: TrackReport, time: number) {
  address.value = { track: track.id, time };
  scrub({ seconds: time, playing: false });
}

export function changeKey(label: string, { track, key }: Chosen, change: Omit<KeyChange, "time">) {
  if (track.target) editKeys(label, track.target, track.field, { time: key.time, ...change });
}

export function moveKey(subject: Chosen, to: number) {
  if (!isSameTime(to, subject.key.time)) changeKey("Move key", subject, { to });
  choose(subject.track, to);
}

export const removeKey = (subject: Chosen) => changeKey("Remove key", subject, { remove: true });

import { signal } from "@preact/signals";
import type { LongEdit } from "../api/generated";

/** An edit that holds up all others, whoever is making it. */
export const longEdit = signal<LongEdit | null>(null);

import { signal } from "@preact/signals";
import type { SequenceOwner } from "../api/generated";

/** The selected entity, or the one whose step is selected. */
export const sequenceOwner = signal<SequenceOwner | null>(null);

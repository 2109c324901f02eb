import { signal } from "@preact/signals";
import type { AgentAtWork, CameraReport, Teammate, VeilReport } from "../api/generated";

const NO_VEILS: VeilReport = { hidden: 0, locked: 0, isolated: 0 };

export const sight = signal<CameraReport | null>(null);
export const veils = signal(NO_VEILS);
/** Every other window that is on the project. */
export const teammates = signal<Teammate[]>([]);
/** The window whose camera this one takes. */
export const agents = signal<AgentAtWork[]>([]);
export const following = signal<number | null>(null);

export function forgetSight() {
  sight.value = following.value = null;
  veils.value = NO_VEILS;
  teammates.value = [];
  agents.value = [];
}

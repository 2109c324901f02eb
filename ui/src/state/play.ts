import { batch, computed, effect, signal } from "@preact/signals";
import type { PlayCamera, PlayReport } from "../api/generated";
import { send } from "../api/view";
import { connected } from "./project";
import { stored } from "./stored";

const TICKS_PER_SECOND = 60;

export const secondsOf = (ticks: number, decimals: number) => (ticks / TICKS_PER_SECOND).toFixed(decimals);

/** It changes ten times a second, so most of the page reads the signals below. */
export const game = signal<PlayReport | null>(null);
export const camera = stored<PlayCamera>("play.camera", "game");
export const holding = signal(false);
/** Whether this view has a game, running or stopped, whose input can be saved. */
export const hasPlayed = signal(false);

export const isPlaying = computed(() => game.value !== null);
export const isPaused = computed(() => game.value?.paused === true);
export const hasUnkept = computed(() => game.value?.unkept === true);
export const heldChanges = computed(() => game.value?.held ?? 0);
/** Whether the viewport shows a camera of the game, and so gives it the mouse. */
export const throughGame = computed(() => camera.value === "game" && game.value?.throughGame === true);
export const wantsPointer = computed(() => throughGame.value && !isPaused.value && game.value?.pointerLocked === true);
/** The labels of what undo and redo would do to the edits made during play. */
export const playSteps = {
  undo: computed(() => game.value?.undo),
  redo: computed(() => game.value?.redo),
};

/** Whether keys go to the game, if one runs. */
export const viewportFocused = signal(false);
export const pointerCaptured = signal(false);

/** Keeps each connection told of the chosen camera until the returned function is called. */
export function reportCamera(): () => void {
  return effect(() => void (connected.value && send({ type: "playThrough", camera: camera.value })));
}

/** A game ends with the connection that started it. */
export function forgetGame() {
  batch(() => {
    game.value = null;
    holding.value = false;
    hasPlayed.value = false;
  });
}

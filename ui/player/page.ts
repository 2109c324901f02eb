import { fileOf, type Manifest } from "./loading";

const byId = <Kind extends HTMLElement>(id: string) => document.getElementById(id) as Kind;

export const [stage, cover, start, controls] = [byId("stage"), byId("cover"), byId("start"), byId("controls")];
export const [pause, restart, fullScreen] = [byId("pause"), byId("restart"), byId("fullScreen")];
export const scene = byId<HTMLSelectElement>("scene");
export const progress = byId<HTMLProgressElement>("progress");

export function setTitle(title: string) {
  if (byId("title").textContent !== title) document.title = byId("title").textContent = title;
}

/** How the link to the editor stands. Empty while all is well. */
export function setStatus(words: string) {
  byId("status").textContent = words;
}

export function introduce({ title, icon, window: { size, keepsAspect }, scenes, firstScene }: Manifest) {
  setTitle(title);
  byId("credits").hidden = restart.hidden = false;
  if (keepsAspect) stage.style.setProperty("--aspect", String(size[0] / size[1]));
  const option = (file: string) => new Option(file.replace(/^Scenes\/|\.usda$/g, ""), file, false, file === firstScene);
  scene.append(...Object.keys(scenes).map(option));
  scene.hidden = scene.length < 2;
  if (!icon) return;
  Object.assign(byId<HTMLImageElement>("icon"), { src: fileOf(icon), hidden: false });
  document.querySelector("link[rel=icon]")?.setAttribute("href", fileOf(icon));
}

/** Covers the game, with one button to go on by. */
export function offer(label: string) {
  [start.textContent, start.hidden, progress.hidden, cover.hidden] = [label, false, true, false];
  start.focus();
}

export function fail(error: unknown) {
  const message = error instanceof Error ? error.message : String(error);
  const hasTrapped = error instanceof WebAssembly.RuntimeError;
  byId("message").textContent = hasTrapped
    ? `The game has stopped (${message}). Reload the page.`
    : message.charAt(0).toUpperCase() + message.slice(1).replace(/\.?$/, ".");
  [start.hidden, progress.hidden, controls.hidden, cover.hidden] = [true, true, true, false];
}

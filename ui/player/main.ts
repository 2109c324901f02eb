import { openDisplay, type Engine, type Player } from "./engine";
import { listen } from "./input";
import { follow } from "./live";
import { load } from "./loading";
import * as page from "./page";
import { Saving } from "./saving";
import { Speakers } from "./speakers";

/** More costs much on a phone, and shows little. */
const MOST_PIXELS_PER_POINT = 2;
const LONGEST_SIDE = 4096;

interface Source {
  engine: Engine;
  player: Player;
  hasControls: boolean;
  /** A live game has none. */
  saving?: Saving;
  /** Called after the game has advanced. */
  settle: () => void;
}

/** An invite or a room's ticket after the # makes it a live player. Else it is the game that was exported with it. */
async function open(): Promise<Source> {
  if (/^#weft\w{100}/i.test(location.hash)) {
    const [engine, player, settle] = await follow(location.hash.slice(1));
    return { engine, player, hasControls: true, settle };
  }
  const [engine, player, manifest] = await load(page.introduce, (fraction) => (page.progress.value = fraction));
  const saving = new Saving(manifest.id);
  return { engine, player, hasControls: manifest.window.controls, saving, settle: () => saving.follow(player) };
}

async function main() {
  if (location.protocol === "file:")
    throw new Error("A browser runs this game only from a web server, and not from a file.");
  const { engine, player, hasControls, saving, settle } = await open();
  const [display, canvas] = await openDisplay(engine, new URLSearchParams(location.search).get("backend"));
  let speakers: Speakers | undefined;
  let [isPaused, isStale, last] = [true, true, performance.now()];

  function setPaused(paused: boolean, label = "Resume") {
    [isPaused, isStale, last] = [paused, true, performance.now()];
    player.set_paused(paused);
    speakers?.setPaused(paused);
    page.pause.textContent = paused ? "Play" : "Pause";
    if (paused) return page.offer(label);
    page.cover.hidden = true;
    canvas.focus();
  }

  function restart(scene?: string) {
    if (!saving) return location.reload();
    player.restart(scene);
    saving.restore(player);
    display.clear();
  }

  function play() {
    if (player.has_quit()) restart();
    if ("AudioContext" in window) speakers ??= new Speakers();
    setPaused(false);
  }

  function replay() {
    restart(page.scene.value);
    play();
  }

  function draw() {
    const { width, height } = canvas.getBoundingClientRect();
    const scale = Math.min(devicePixelRatio, MOST_PIXELS_PER_POINT, LONGEST_SIDE / Math.max(width, height));
    if (isStale || !isPaused) display.draw(player, Math.round(width * scale), Math.round(height * scale));
    isStale = false;
  }

  function frame() {
    const now = performance.now();
    const seconds = (now - last) / 1000;
    last = now;
    player.resize(canvas.clientWidth, canvas.clientHeight);
    player.advance(seconds);
    settle();
    speakers?.feed(player, seconds);
    if (document.pointerLockElement && (isPaused || !player.wants_pointer())) document.exitPointerLock();
    if (player.has_quit() && !isPaused) setPaused(true, "Play again");
    draw();
    requestAnimationFrame(guarded(frame));
  }

  page.stage.append(canvas);
  page.controls.hidden = !hasControls;
  page.fullScreen.hidden = !document.fullscreenEnabled;
  saving?.restore(player);
  listen(canvas, player);
  page.start.onclick = guarded(play);
  page.pause.onclick = guarded(() => (isPaused ? play() : setPaused(true)));
  page.restart.onclick = page.scene.onchange = guarded(replay);
  page.fullScreen.onclick = () => {
    (document.fullscreenElement ? document.exitFullscreen() : document.body.requestFullscreen()).catch(console.warn);
    canvas.focus();
  };
  document.addEventListener("visibilitychange", () => document.hidden && !isPaused && setPaused(true));
  new ResizeObserver(() => (isStale = true)).observe(canvas);
  const runScenario = (text: string): unknown => JSON.parse(player.run_scenario(text));
  Object.assign(window, { weft: { runScenario, ticks: () => player.ticks() } });

  setPaused(true, "Start");
  frame();
}

function guarded(action: () => void) {
  return () => {
    try {
      action();
    } catch (error) {
      page.fail(error);
    }
  };
}

main().catch(page.fail);

/** What `engine/web` gives a page. */
export interface Engine {
  default(options: { module_or_path: Uint8Array }): Promise<{ start_libc(): void }>;
  Files: new () => { add(file: string, bytes: Uint8Array): void };
  report_panics(): void;
  Player: {
    new (files: InstanceType<Engine["Files"]>): Player;
    following(workspace?: string, scene?: string, version?: string): Player;
    visiting(name: string): Player;
  };
  Display: { open(canvas: HTMLCanvasElement, usesWebGpu: boolean): Promise<Display> };
}

export interface Display {
  draw(player: Player, width: number, height: number): void;
  clear(): void;
}

export interface Player {
  restart(scene?: string): void;
  advance(seconds: number): void;
  mix(rate: number, count: number): Float32Array;
  set_paused(isPaused: boolean): void;
  has_quit(): boolean;
  wants_pointer(): boolean;
  ticks(): number;
  take_saved(): string | undefined;
  restore_saved(text: string): void;
  run_scenario(text: string): string;
  control(name: string, amount: number): void;
  point(x: number, y: number, width: number, height: number): void;
  move_mouse(right: number, down: number): void;
  touch(finger: number, isDown: boolean, x: number, y: number, width: number, height: number): void;
  type_text(text: string): void;
  scroll(notches: number): void;
  resize(width: number, height: number): void;
  release_all(): void;
  connect(): void;
  disconnect(): void;
  hear(message: Uint8Array): void;
  take_outgoing(): Uint8Array<ArrayBuffer> | undefined;
  ready_title(): string | undefined;
}

const BACKENDS: Record<string, string> = { webgpu: "WebGPU", webgl2: "WebGL2" };
/** A browser whose graphics process is stuck never answers. */
const OPENING_MS = 10_000;

/** Tries WebGPU and then WebGL2, or only the one that is asked for. */
export async function openDisplay(engine: Engine, asked: string | null): Promise<[Display, HTMLCanvasElement]> {
  const forced = asked?.toLowerCase().replace(/^webgl$/, "webgl2");
  if (forced && !Object.hasOwn(BACKENDS, forced))
    throw new Error(`There is no backend "${asked}". Use webgpu or webgl2.`);
  const tried = forced ? [forced] : Object.keys(BACKENDS);
  for (const backend of tried) {
    if (backend === "webgpu" && !("gpu" in navigator)) continue;
    const canvas = Object.assign(document.createElement("canvas"), { tabIndex: 0 });
    canvas.dataset.backend = backend;
    const opening = engine.Display.open(canvas, backend === "webgpu").catch(console.warn);
    const display = await Promise.race([opening, new Promise<void>((giveUp) => setTimeout(giveUp, OPENING_MS))]);
    if (display) return [display, canvas];
  }
  const names = tried.map((backend) => BACKENDS[backend]).join(" or ");
  throw new Error(
    `This browser cannot draw with ${names}.${forced ? " Take ?backend= off the address to try the other." : ""}`,
  );
}

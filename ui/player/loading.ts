import type { Engine, Player } from "./engine";

interface Blob {
  hash: string;
  bytes: number;
}

/** What the page reads of it. The engine checks it all. */
export interface Manifest {
  id: string;
  title: string;
  icon: Blob | null;
  window: { size: [number, number]; keepsAspect: boolean; controls: boolean };
  firstScene: string;
  scenes: Record<string, Blob>;
  prefabs: Record<string, Blob>;
  assets: Record<string, Blob>;
  shared: Blob;
}

const MANIFEST = "content/manifest.json";
const FORMAT = 1;
/** Near enough for a loading bar. A server that compresses it does not say. */
const ENGINE_BYTES = 10e6;

export const fileOf = ({ hash }: Blob) => `content/${hash.slice(0, 20)}.bin`;

async function download(file: string, arrived: (bytes: number) => void, cache?: RequestCache): Promise<Uint8Array> {
  const response = await fetch(file, { cache }).catch(() => null);
  if (!response?.ok || !response.body)
    throw new Error(`${file} could not be downloaded. Check the connection, and reload.`);
  const [reader, chunks] = [response.body.getReader(), [] as BlobPart[]];
  for (let read = await reader.read(); !read.done; read = await reader.read()) {
    chunks.push(read.value);
    arrived(read.value.length);
  }
  return new Uint8Array(await new window.Blob(chunks).arrayBuffer());
}

function parse(bytes: Uint8Array): [Manifest | null, Blob[]] {
  try {
    const manifest = JSON.parse(new TextDecoder().decode(bytes)) as Manifest & { format: number };
    const { scenes, prefabs, assets, shared, format } = manifest;
    return format === FORMAT
      ? [manifest, [shared, ...[scenes, prefabs, assets].flatMap((it) => Object.values(it))]]
      : [null, []];
  } catch {
    // The engine says what is wrong with it.
    return [null, []];
  }
}

async function startEngine(arrived: (bytes: number) => void): Promise<Engine> {
  const [engine, module] = await Promise.all([
    import(/* @vite-ignore */ new URL("engine.js", document.baseURI).href) as Promise<Engine>,
    download("engine_bg.wasm", arrived, "no-cache"),
  ]);
  (await engine.default({ module_or_path: module })).start_libc();
  engine.report_panics();
  return engine;
}

export function loadEngine(progress: (fraction: number) => void): Promise<Engine> {
  let done = 0;
  return startEngine((bytes) => progress(Math.min((done += bytes) / ENGINE_BYTES, 1)));
}

export async function load(
  introduce: (manifest: Manifest) => void,
  progress: (fraction: number) => void,
): Promise<[Engine, Player, Manifest]> {
  const listed = await download(MANIFEST, () => undefined, "no-cache");
  const [manifest, blobs] = parse(listed);
  if (manifest) introduce(manifest);

  const sizes = new Map(blobs.map((blob) => [fileOf(blob), blob.bytes]));
  const total = [...sizes.values()].reduce((sum, bytes) => sum + bytes, ENGINE_BYTES);
  let done = 0;
  const arrived = (bytes: number) => progress(Math.min((done += bytes) / total, 1));
  const [engine, ...contents] = await Promise.all([
    startEngine(arrived),
    ...[...sizes.keys()].map(async (file) => [file, await download(file, arrived)] as const),
  ]);

  const files = new engine.Files();
  for (const [file, bytes] of [[MANIFEST, listed] as const, ...contents]) files.add(file, bytes);
  const player = new engine.Player(files);
  if (!manifest) throw new Error(`${MANIFEST} is damaged.`);
  return [engine, player, manifest];
}

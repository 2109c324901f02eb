import type { AssetReport, JsonValue } from "./generated";
import { token } from "./token";

/** A browser keeps six connections to a host, and commands must not wait behind pictures. */
const MOST_AT_ONCE = 2;

const waiting: (() => void)[] = [];
let loading = 0;
/** The browser has these in its cache, so they need no turn. */
const seen = new Set<string>();

/** `data` holds material fields to lay over the stored ones. */
export function thumbnailAddress(
  { id, look }: Pick<AssetReport, "id" | "look">,
  size: number,
  data?: Record<string, JsonValue>,
): string {
  const query = new URLSearchParams({ token: token ?? "", size: String(size), look });
  if (data) query.set("data", JSON.stringify(data));
  return `/api/thumbnail/${id}?${query}`;
}

async function inTurn(work: () => Promise<void>) {
  if (loading < MOST_AT_ONCE) loading++;
  else await new Promise<void>((resolve) => waiting.push(resolve));
  await work();
  const next = waiting.shift();
  if (next) next();
  else loading--;
}

/**
 * Gives a function that says what `image` should show, or null for nothing more. There is one request at a time, for
 * the latest address, and the last picture stays until it is answered. An `urgent` image waits behind no other.
 */
export function feedImage(image: HTMLImageElement, urgent: boolean): (address: string | null) => void {
  let wanted: string | null = null;
  let asked: string | null = null;
  let running = false;

  async function load() {
    const address = wanted;
    if (address === null || address === asked) return;
    asked = address;
    const arrived = await new Promise<boolean>((resolve) => {
      image.onload = () => resolve(true);
      image.onerror = () => resolve(false);
      image.src = address;
    });
    image.dataset.state = arrived ? "shown" : "failed";
    if (arrived && !urgent) seen.add(address);
  }

  async function run() {
    running = true;
    while (wanted !== null && wanted !== asked) await (urgent || seen.has(wanted) ? load() : inTurn(load));
    running = false;
  }

  return (address) => {
    wanted = address;
    if (!running) void run();
  };
}

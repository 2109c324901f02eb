import type { ViewEvent, ViewInput } from "./generated";
import { token } from "./token";

export interface ViewListener {
  opened: () => void;
  event: (event: ViewEvent) => void;
  frame: (frame: ImageData) => void;
  /** The next attempt to connect waits for this. */
  closed: () => Promise<void>;
}

const FRAME_HEADER_BYTES = 8;
const RETRY_STEP_MS = 250;
const LONGEST_RETRY_MS = 2000;

let socket: WebSocket | null = null;

/** These inputs describe the page and not a moment, so every new connection needs them. */
const STANDING_TYPES: ViewInput["type"][] = ["display", "underlay", "resize", "search", "outline"];
const standing = new Map<ViewInput["type"], ViewInput>();

/** Gives false if there is no connection to take the input. */
export function send(input: ViewInput): boolean {
  if (STANDING_TYPES.includes(input.type)) standing.set(input.type, input);
  if (socket?.readyState !== WebSocket.OPEN) return false;
  socket.send(JSON.stringify(input));
  return true;
}

function decodeFrame(bytes: ArrayBuffer): ImageData {
  const header = new DataView(bytes);
  const pixels = new Uint8ClampedArray(bytes, FRAME_HEADER_BYTES);
  return new ImageData(pixels, header.getUint32(0, true), header.getUint32(4, true));
}

/** Keeps a connection to the open project until the returned function is called. */
export function connect(listener: ViewListener): () => void {
  const stopped = new AbortController();
  const { signal } = stopped;
  let failures = 0;

  function receive({ data }: MessageEvent<string | ArrayBuffer>) {
    if (typeof data === "string") {
      failures = 0;
      listener.event(JSON.parse(data) as ViewEvent);
      return;
    }
    try {
      listener.frame(decodeFrame(data));
    } finally {
      send({ type: "shown" });
    }
  }

  function greet() {
    // In this order, the first frame is already the right one in the right place.
    STANDING_TYPES.flatMap((type) => standing.get(type) ?? []).forEach(send);
    listener.opened();
  }

  async function retry() {
    await listener.closed();
    setTimeout(open, Math.min(RETRY_STEP_MS * failures++, LONGEST_RETRY_MS));
  }

  function open() {
    if (signal.aborted) return;
    socket = new WebSocket(`ws://${location.host}/api/view?token=${encodeURIComponent(token ?? "")}`);
    socket.binaryType = "arraybuffer";
    socket.addEventListener("open", greet, { signal });
    socket.addEventListener("message", receive, { signal });
    socket.addEventListener("close", () => void retry(), { signal });
  }

  open();
  return () => {
    stopped.abort();
    socket?.close();
    socket = null;
  };
}

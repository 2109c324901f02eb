import type { Engine, Player } from "./engine";
import { loadEngine } from "./loading";
import * as page from "./page";

const KEY = "weft-player/key";
const RETRY_MS = 1000;
const RETRY_WHEN_REFUSED_MS = 5000;

/** Who this browser plays as. */
function personalKey(): number[] {
  const fresh = [...crypto.getRandomValues(new Uint8Array(32))];
  try {
    localStorage.setItem(KEY, localStorage.getItem(KEY) ?? JSON.stringify(fresh));
    return JSON.parse(localStorage.getItem(KEY) ?? "") as number[];
  } catch {
    return fresh;
  }
}

/** Who the other players of a room see. */
function playerName(query: URLSearchParams): string {
  return query.get("name") ?? `Guest ${personalKey()[0] ?? 0}`;
}

/** Follows an invite's editor, or plays in a ticket's room, through any number of lost links. It settles once the scene is here. */
export async function follow(ticket: string): Promise<[Engine, Player, flush: () => void]> {
  const engine = await loadEngine((fraction) => (page.progress.value = fraction));
  const query = new URLSearchParams(location.search);
  const player = /^weftroom/i.test(ticket)
    ? engine.Player.visiting(playerName(query))
    : engine.Player.following(...["workspace", "scene", "at"].map((name) => query.get(name) ?? undefined));
  const server = query.get("relay")?.replace(/\/*$/, "/") ?? document.baseURI;
  const hello = JSON.stringify({ ticket, key: personalKey() });
  let socket: WebSocket;

  function flush() {
    if (socket.readyState !== WebSocket.OPEN) return;
    for (let message = player.take_outgoing(); message; message = player.take_outgoing()) socket.send(message);
  }

  function dial(ready: () => void) {
    let ending = { words: "Offline. This page cannot reach its server.", refused: false };
    socket = new WebSocket(new URL("link", server).href.replace(/^http/, "ws"));
    socket.binaryType = "arraybuffer";
    socket.onopen = () => {
      socket.send(hello);
      player.connect();
      flush();
    };
    socket.onmessage = ({ data }: MessageEvent<string | ArrayBuffer>) => {
      if (typeof data === "string") return void (ending = JSON.parse(data) as typeof ending);
      try {
        player.hear(new Uint8Array(data));
      } catch (error) {
        socket.onclose = null;
        socket.close();
        return page.fail(error);
      }
      flush();
      const title = player.ready_title();
      page.setStatus(title === undefined ? "Syncing." : "");
      if (title === undefined) return;
      page.setTitle(title);
      ready();
    };
    socket.onclose = () => {
      player.disconnect();
      page.setStatus(ending.words);
      setTimeout(() => dial(ready), ending.refused ? RETRY_WHEN_REFUSED_MS : RETRY_MS);
    };
  }

  page.setStatus("Connecting.");
  await new Promise<void>(dial);
  return [engine, player, flush];
}

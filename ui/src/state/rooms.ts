import { signal } from "@preact/signals";
import { call } from "../api/client";
import type { RoomEntry } from "../api/generated";
import { status } from "./project";
import { notify } from "./toasts";

const POLL_MS = 5000;

export const rooms = signal<RoomEntry[]>([]);

/** Also tells of each room that a teammate has opened since the last call. */
export async function refreshRooms() {
  const found = await call("listRooms", {}).catch(() => ({ rooms: [] }));
  const isNew = ({ ticket, remote }: RoomEntry) => remote && !rooms.value.some((known) => known.ticket === ticket);
  for (const { host } of found.rooms.filter(isNew)) {
    notify("info", `${host.name} has opened a room. Choose Play > Play together to join.`);
  }
  rooms.value = found.rooms;
}

setInterval(() => {
  if (rooms.value.length > 0 || status.value?.peers.length) void refreshRooms();
}, POLL_MS);

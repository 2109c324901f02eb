import { Copy, Globe, Play } from "lucide-preact";
import { useState } from "preact/hooks";
import { call } from "../api/client";
import type { RoomEntry } from "../api/generated";
import { copyText } from "../lib/clipboard";
import { closeDialog } from "../state/overlays";
import { refreshRooms, rooms } from "../state/rooms";
import { notify } from "../state/toasts";
import { Button, IconButton } from "../widgets/Button";
import { Dialog } from "../widgets/Dialog";
import { useTask } from "../widgets/useTask";

function Room({ room, run }: { room: RoomEntry; run: (task: () => Promise<unknown>) => void }) {
  const { ticket, host, workspace, refusal, remote } = room;
  const copy = async () => notify("info", (await copyText(ticket)) ? "Copied the room's ticket." : ticket);
  return (
    <li class="offer">
      <div>
        <strong>{remote ? `${host.name}'s room` : "Your room"}</strong>
        <p class="hint">It follows {workspace}.</p>
        {refusal && <p class="error">It runs an earlier revision, because {refusal}</p>}
      </div>
      <IconButton icon={Copy} label="Copy the ticket" onClick={() => void copy()} />
      <IconButton
        icon={Globe}
        label="Join in a browser"
        onClick={() => run(() => call("serveWebPlayer", { ticket, open: true }))}
      />
      {remote && <Button onClick={() => run(() => call("playTogether", { ticket }).then(closeDialog))}>Join</Button>}
    </li>
  );
}

export function RoomDialog() {
  const [ticket, setTicket] = useState("");
  const { busy, error, run } = useTask();
  const typed = ticket.trim();
  const play = () =>
    call("playTogether", { ticket: typed || null }).then(() => (typed ? closeDialog() : refreshRooms()));
  return (
    <Dialog
      title="Play together"
      error={error}
      onSubmit={() => run(play)}
      footer={
        <>
          <Button onClick={closeDialog}>Close</Button>
          <Button primary type="submit" icon={Play} busy={busy}>
            {typed ? "Join" : "Host a room"}
          </Button>
        </>
      }
    >
      <p class="hint">
        A room is one run of the game for several players. Yours takes the team's edits as it runs, and closes with its
        window. Teammates see it here, and anyone with its ticket can join.
      </p>
      <ul class="offers" aria-label="Open rooms">
        {rooms.value.map((room) => (
          <Room key={room.ticket} room={room} run={run} />
        ))}
      </ul>
      <label class="labelled">
        <span>Another room's ticket</span>
        <input
          class="text"
          placeholder="weftroom…"
          spellcheck={false}
          value={ticket}
          onInput={({ currentTarget }) => setTicket(currentTarget.value)}
        />
      </label>
    </Dialog>
  );
}

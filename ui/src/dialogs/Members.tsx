import { useEffect, useState } from "preact/hooks";
import { call, messageOf } from "../api/client";
import type { Person } from "../api/generated";
import { humanize } from "../lib/words";
import { status } from "../state/project";
import { Avatar } from "../widgets/Avatar";

export function Members() {
  const [members, setMembers] = useState<Person[]>([]);
  const [error, setError] = useState<string | null>(null);
  const here = status.value?.peers.map((peer) => peer.person) ?? [];

  useEffect(() => {
    call("members", {}).then(
      (answer) => setMembers(answer.members),
      (failure) => setError(messageOf(failure)),
    );
  }, [JSON.stringify(here)]);

  function presence({ id }: Person): string {
    if (id === status.value?.me.id) return "You";
    return here.some((person) => person.id === id) ? "Connected" : "Not connected";
  }

  return (
    <div class="labelled">
      <span>Members</span>
      {error && <p class="hint">{error}</p>}
      <ul class="people" aria-label="Members">
        {members.map((person) => (
          <li key={person.id}>
            <Avatar person={person} />
            <span class="clip">{person.name}</span>
            <span class="hint">{presence(person)}</span>
            <span class="end">{humanize(person.role ?? "removed")}</span>
          </li>
        ))}
      </ul>
    </div>
  );
}

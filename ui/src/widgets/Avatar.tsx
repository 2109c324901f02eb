import { Bot } from "lucide-preact";
import type { Profile } from "../api/generated";
import { inkOn } from "../lib/color";
import { initials } from "../lib/words";

export function Avatar({ person }: { person: Profile & { agent?: string } }) {
  return (
    <span class="avatar" aria-hidden style={{ backgroundColor: person.color, color: inkOn(person.color) }}>
      {person.agent ? <Bot /> : initials(person.name)}
    </span>
  );
}

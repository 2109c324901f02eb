import type { Profile } from "../api/generated";
import { inkOn } from "../lib/color";
import { initials } from "../lib/words";

export function Avatar({ person }: { person: Profile }) {
  return (
    <span class="avatar" aria-hidden style={{ backgroundColor: person.color, color: inkOn(person.color) }}>
      {initials(person.name)}
    </span>
  );
}

import { editProfile } from "../actions/file";
import { status } from "../state/project";
import { home } from "../state/session";
import { Avatar } from "../widgets/Avatar";
import { performing } from "../widgets/Button";

const MOST_SHOWN = 5;

export function People() {
  const me = home.value?.profile;
  // Someone with two computers is still one person.
  const people = [...new Map(status.value?.peers.map(({ person }) => [person.id, person])).values()];
  const rest = people.slice(MOST_SHOWN).map((person) => person.name);
  return (
    <div class="avatars" role="group" aria-label="People here">
      {people.slice(0, MOST_SHOWN).map((person) => (
        <span key={person.id} role="img" aria-label={person.name} data-tip={person.name}>
          <Avatar person={person} />
        </span>
      ))}
      {rest.length > 0 && (
        <span role="img" aria-label={rest.join(", ")} data-tip={rest.join(", ")}>
          <span class="avatar">+{rest.length}</span>
        </span>
      )}
      {me && (
        <button
          type="button"
          aria-label="Your name and colour"
          data-tip={`${me.name} (you)`}
          {...performing(editProfile)}
        >
          <Avatar person={me} />
        </button>
      )}
    </div>
  );
}

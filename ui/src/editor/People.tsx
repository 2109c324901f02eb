import { editProfile } from "../actions/file";
import { follower } from "../actions/view";
import type { Person } from "../api/generated";
import { goToWorkspace } from "../state/place";
import { status } from "../state/project";
import { home } from "../state/session";
import { agents, following, teammates } from "../state/sight";
import { Avatar } from "../widgets/Avatar";
import { performing } from "../widgets/Button";

const MOST_SHOWN = 5;

function Teammate({ person }: { person: Person }) {
  const windows = teammates.value.filter((teammate) => teammate.person.id === person.id);
  const followed = windows.find(({ window }) => window === following.value);
  const teammate = followed ?? windows.find(({ elsewhere }) => elsewhere === null) ?? windows[0];
  if (!teammate) {
    return (
      <span role="img" aria-label={person.name} data-tip={`${person.name}\nConnected, with no editor open`}>
        <Avatar person={person} />
      </span>
    );
  }
  const [action, { elsewhere, playing }] = [follower(teammate), teammate];
  const doing = [playing && "Playing", elsewhere && `In ${elsewhere}`].filter(Boolean);
  return (
    <button
      type="button"
      class="teammate"
      aria-label={action.label}
      data-followed={followed !== undefined}
      data-away={elsewhere !== null}
      data-tip={[action.label, ...doing].join("\n")}
      style={{ "--person": person.color }}
      {...performing(action)}
    >
      <Avatar person={person} />
    </button>
  );
}

export function People() {
  const me = home.value?.profile;
  // Someone with two computers is still one person.
  const people = [...new Map(status.value?.peers.map(({ person }) => [person.id, person])).values()];
  const rest = people.slice(MOST_SHOWN).map((person) => person.name);
  return (
    <div class="avatars" role="group" aria-label="People here">
      {people.slice(0, MOST_SHOWN).map((person) => (
        <Teammate key={person.id} person={person} />
      ))}
      {agents.value.map(({ person, workspace, doing }, index) => (
        <button
          key={index}
          type="button"
          aria-label={`Watch ${person.name}`}
          data-tip={`${person.name}\n${doing}\nClick to watch it in ${workspace}`}
          onClick={() => goToWorkspace(workspace)}
        >
          <Avatar person={person} />
        </button>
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

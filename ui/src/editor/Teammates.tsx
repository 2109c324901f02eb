import { follower } from "../actions/view";
import { inkOn } from "../lib/color";
import { following, teammates } from "../state/sight";
import { performing } from "../widgets/Button";

/** A name on each teammate's camera, and a frame in the colour of whoever is followed. */
export function Teammates() {
  const followed = teammates.value.find(({ window }) => window === following.value);
  return (
    <div class="name-tags" style={followed && { outline: `3px solid ${followed.person.color}` }}>
      {teammates.value.map((teammate) => {
        const { window, person, at } = teammate;
        const action = follower(teammate);
        return (
          at && (
            <button
              key={window}
              type="button"
              class="clip"
              tabIndex={-1}
              data-tip={action.label}
              style={{ left: at[0], top: at[1], backgroundColor: person.color, color: inkOn(person.color) }}
              {...performing(action)}
            >
              {person.name}
            </button>
          )
        );
      })}
    </div>
  );
}

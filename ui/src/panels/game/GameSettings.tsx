import { Plus } from "lucide-preact";
import { addAction, addTunable, tunableActions } from "../../actions/gameSettings";
import type { JsonValue, TunableReport } from "../../api/generated";
import { gameSettings, setTunable } from "../../state/gameSettings";
import { canEdit } from "../../state/project";
import { notify } from "../../state/toasts";
import { IconButton, performing } from "../../widgets/Button";
import { MoreButton } from "../../widgets/MoreButton";
import { Pending } from "../../widgets/Pending";
import { Fold } from "../inspector/Fold";
import { bare, controlFor, wrapped } from "../inspector/kinds";
import { Property } from "../inspector/Property";
import { Binding } from "./Binding";

const ignore = () => undefined;

function Tunable({ tunable }: { tunable: TunableReport }) {
  const { name, kind, value } = tunable;

  function commit(value: JsonValue) {
    if (value === null) notify("info", "A tunable always has a value. Choose an asset, or delete the tunable.");
    else setTunable(name, wrapped(kind, value));
  }

  return (
    <Property
      component="Tunables"
      field={{ name, label: name, help: `world:tunable("${name}")`, kind: controlFor(kind) }}
      values={{ [name]: bare(kind, value) }}
      onPreview={ignore}
      onCommit={commit}
      onCancel={ignore}
    >
      {canEdit.value && <MoreButton label={`Actions for ${name}`} groups={[tunableActions(tunable)]} />}
    </Property>
  );
}

/** What every scene of the project shares. */
export function GameSettings() {
  if (!gameSettings.value) return <Pending />;
  const { tunables, bindings } = gameSettings.value;
  const ownFirst = [...bindings].sort((first, second) => Number(first.builtIn) - Number(second.builtIn));
  return (
    <div class="inspector game-settings">
      <Fold
        name="game.tunables"
        title="Tunables"
        help="Values that any script can read, and that you can change as the game runs."
        aside={<IconButton icon={Plus} label="New tunable" {...performing(addTunable)} />}
      >
        <div class="properties">
          {tunables.map((tunable) => (
            <Tunable key={tunable.name} tunable={tunable} />
          ))}
          {tunables.length === 0 && (
            <p class="hint">
              None yet. Add one for a number that several scripts need, and read it with <code>world:tunable</code>.
            </p>
          )}
        </div>
      </Fold>
      <Fold
        name="game.input"
        title="Input"
        help="The keys and buttons of each action. A key goes by its place on a US keyboard."
        aside={<IconButton icon={Plus} label="New input action" {...performing(addAction)} />}
      >
        <div class="properties">
          {ownFirst.map((binding) => (
            <Binding key={binding.action} binding={binding} />
          ))}
        </div>
      </Fold>
    </div>
  );
}

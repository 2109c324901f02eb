import { signal } from "@preact/signals";
import { Grid2x2, Search } from "lucide-preact";
import type { ComponentChildren, VNode } from "preact";
import { add } from "../../actions/add";
import { brushModes, brushShapes, HIGHEST_LEVEL, turn } from "../../actions/tool";
import type { AssetReport, LayerId } from "../../api/generated";
import { send } from "../../api/view";
import { counted, matches } from "../../lib/words";
import { sortedAssets } from "../../state/assets";
import { canEdit, inspected, openScene, prefabs } from "../../state/project";
import { setBrush, setTools, toolbox } from "../../state/tools";
import { ActionButton, Button, performing } from "../../widgets/Button";
import { NumberField, settingOf } from "../../widgets/NumberField";
import { PrefabThumbnail, Thumbnail } from "../../widgets/Thumbnail";

/** Each asks for a picture. The search finds the rest. */
const MOST_SHOWN = 120;

const query = signal("");

function takeBrush(prefab: LayerId | null) {
  setTools({ tool: "paint", brush: { ...toolbox.value.brush, mode: "paint", prefab } });
}

function takeModel({ id }: AssetReport) {
  takeBrush(null);
  send({ type: "paintWith", model: id });
}

function Swatch({
  name,
  tip,
  chosen,
  onClick,
  children,
}: {
  name: string;
  tip: string;
  chosen: boolean;
  onClick: () => void;
  children: ComponentChildren;
}) {
  return (
    <button
      type="button"
      class="asset"
      aria-pressed={chosen}
      data-tip={tip}
      disabled={!canEdit.value}
      onClick={onClick}
    >
      <span class="asset-picture">{children}</span>
      <span class="tile-name">{name}</span>
    </button>
  );
}

function Palette() {
  const taken = new Set(prefabs.value.map(({ name }) => name.toLowerCase()));
  const own = prefabs.value.filter(({ id, name }) => id !== openScene.value && matches(name, query.value));
  const models = sortedAssets.value.filter(
    ({ kind, name }) => kind === "model" && !taken.has(name.toLowerCase()) && matches(name, query.value),
  );
  const swatches = [
    ...own.map(({ id, name }) => (
      <Swatch key={id} name={name} tip={name} chosen={id === toolbox.value.brush.prefab} onClick={() => takeBrush(id)}>
        <PrefabThumbnail prefab={id} />
      </Swatch>
    )),
    ...models.map((model) => (
      <Swatch
        key={model.id}
        name={model.name}
        tip={`${model.name}\nChoosing this model makes a prefab of it.`}
        chosen={false}
        onClick={() => takeModel(model)}
      >
        <Thumbnail asset={model} />
      </Swatch>
    )),
  ];
  return (
    <div class="assets" role="group" aria-label="Palette">
      {swatches.sort((first, second) => nameOf(first).localeCompare(nameOf(second))).slice(0, MOST_SHOWN)}
      {swatches.length > MOST_SHOWN && (
        <p class="hint">And {swatches.length - MOST_SHOWN} more. Search to find them.</p>
      )}
      {swatches.length === 0 && (
        <p class="hint">{query.value ? "Nothing has that name." : "Import models, or make prefabs, to paint with."}</p>
      )}
    </div>
  );
}

/** A model keeps its place in the list when it becomes a prefab. */
const nameOf = (swatch: VNode<{ name: string }>) => swatch.props.name;

function BrushBar() {
  const { brush, turn: degrees } = toolbox.value;
  const { active, tiles } = inspected.value;
  return (
    <div class="brush-bar">
      {[brushModes, brushShapes].map((actions, index) => (
        <div key={index} class="kinds" role="group" aria-label={index === 0 ? "Brush" : "Shape"}>
          {Object.values(actions).map((action) => (
            <ActionButton key={action.label} action={action} />
          ))}
        </div>
      ))}
      <button
        type="button"
        class="ghost"
        aria-label={`Turned ${degrees}°`}
        data-tip={turn.longLabel}
        {...performing(turn)}
      >
        <turn.icon />
        {degrees}°
      </button>
      <span class="hint">Level</span>
      <NumberField
        range={{ min: -HIGHEST_LEVEL, max: HIGHEST_LEVEL, unit: "", whole: true }}
        {...settingOf("Level", brush.level, (level) => setBrush({ level }))}
      />
      <span class="clip hint">
        {active?.name} · {counted(tiles ?? 0, "tile")}
      </span>
      <div class="field search">
        <Search />
        <input
          aria-label="Find a tile"
          placeholder="Search"
          spellcheck={false}
          value={query.value}
          onInput={(event) => (query.value = event.currentTarget.value)}
        />
      </div>
    </div>
  );
}

export function Tiles() {
  if (inspected.value.tiles === null) {
    return (
      <div class="empty">
        <p>Select a tile layer to paint its cells with prefabs and models.</p>
        <Button icon={Grid2x2} {...performing(add.tileLayer)}>
          Add a tile layer
        </Button>
      </div>
    );
  }
  return (
    <div class="tile-panel">
      <BrushBar />
      <Palette />
    </div>
  );
}

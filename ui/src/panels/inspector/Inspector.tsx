import { MousePointerClick, Plus } from "lucide-preact";
import type { Action, Entry } from "../../actions/action";
import type { EntityReport } from "../../api/generated";
import { counted, humanize } from "../../lib/words";
import { inspectedAsset } from "../../state/assets";
import { adjust, rename } from "../../state/edits";
import { canEditEntity, inspected, isPart, layers, provenance, schema } from "../../state/project";
import { Button } from "../../widgets/Button";
import { DraftInput } from "../../widgets/DraftInput";
import { EmptyState } from "../../widgets/EmptyState";
import { Menu } from "../../widgets/Menu";
import { useOpener } from "../../widgets/useOpener";
import { ConflictCard } from "../conflicts/InInspector";
import { AssetInspector } from "./AssetInspector";
import { dataAdders, DataComponents } from "./DataComponents";
import { HiddenChildren } from "./HiddenChildren";
import { Instance } from "./Instance";
import { shownOf } from "./layout";
import { sourceTitle } from "./origins";
import { pasteComponent, Section } from "./Section";

const PHYSICS = ["RigidBody", "Collider", "Joint", "Character"];

/** Each is a submenu. */
const FAMILIES: Record<string, RegExp> = {
  Animation: /^(Animator|MorphWeight|UvTransform|Timeline|Track)$/,
  "Sound and particles": /^(Audio|Particle)/,
  "Game UI": /^Ui/,
  Navigation: /^(Nav|Perception)/,
  Players: /^(Interactable|Portal)$/,
};

function AddComponent({ entity }: { entity: EntityReport }) {
  const { anchor, close, button } = useOpener("menu");
  const absent = schema.value.filter(({ name }) => !(name in entity.components));
  if (absent.length === 0 || !canEditEntity.value) return null;
  const adder = (name: string): Action => ({
    label: humanize(name),
    run: () => adjust({ kind: "add", component: name }),
  });
  const familyOf = (name: string) => Object.keys(FAMILIES).find((family) => FAMILIES[family]?.test(name));
  const groupOf = (name: string) => familyOf(name) ?? (name === "Script" ? 0 : PHYSICS.includes(name) ? 1 : 2);
  const membersOf = (group: string | number) =>
    absent.flatMap(({ name }) => (groupOf(name) === group ? adder(name) : []));
  const families = Object.keys(FAMILIES).map((label) => ({ label, groups: [membersOf(label)] }));
  const groups: Entry[][] = [
    ...[0, 1, 2].map(membersOf),
    families.filter((family) => family.groups.flat().length > 0),
    dataAdders(entity),
  ];
  return (
    <footer>
      <Button icon={Plus} {...button}>
        Add component
      </Button>
      {anchor && (
        <Menu
          label="Add component"
          anchor={anchor}
          groups={[inspected.value.copied ? [pasteComponent()] : [], ...groups].filter((group) => group.length > 0)}
          onClose={close}
        />
      )}
    </footer>
  );
}

function Entity({ entity, count }: { entity: EntityReport; count: number }) {
  const hasRow = (field: string | null) => Boolean(field?.includes(".") && field.split(".")[0]! in entity.components);

  function commitName(text: string): boolean {
    const name = text.trim();
    if (name && name !== entity.name) rename(entity.id, name);
    return name !== "";
  }

  const sections = shownOf(schema.value, entity).map((component) => (
    <Section key={component.name} entity={entity} component={component} />
  ));

  if (count > 1) {
    return (
      <div class="inspector">
        <header>
          <h2 class="entity-name">{counted(count, "entity", "entities")}</h2>
          <p class="clip hint">Edits change them all. The components are {entity.name}'s.</p>
        </header>
        {sections}
        <AddComponent entity={entity} />
      </div>
    );
  }

  return (
    <div class="inspector">
      <header>
        <DraftInput
          class="entity-name"
          aria-label="Name"
          disabled={!canEditEntity.value || isPart.value}
          value={entity.name}
          onCommit={commitName}
        />
        <p class="clip hint">{entity.path}</p>
        {provenance.value && !isPart.value && layers.value.length > 1 && (
          <p class="clip hint">{sourceTitle(provenance.value.definedIn)} defines it</p>
        )}
        {inspected.value.spawned && <p class="hint">The game made this. To change it, edit its template.</p>}
      </header>
      {provenance.value && <Instance entity={entity} provenance={provenance.value} />}
      {inspected.value.conflicts
        .filter((conflict) => !hasRow(conflict.field))
        .map((conflict) => (
          <ConflictCard key={conflict.id} conflict={conflict} />
        ))}
      {sections}
      <DataComponents />
      <HiddenChildren hidden={provenance.value?.hidden ?? []} />
      <AddComponent entity={entity} />
    </div>
  );
}

export function Inspector() {
  const { active, count } = inspected.value;
  const asset = inspectedAsset.value;
  // The key drops half-typed text with what it was meant for.
  if (asset) return <AssetInspector key={asset.id} asset={asset} />;
  if (active) return <Entity key={active.id} entity={active} count={count} />;
  return (
    <EmptyState icon={MousePointerClick} title="Nothing selected">
      <p>Click something in the viewport, the outliner or the assets to see its properties.</p>
    </EmptyState>
  );
}

import { Minus } from "lucide-preact";
import type { Entry } from "../../actions/action";
import type { EntityReport, InspectedData, JsonValue } from "../../api/generated";
import { send } from "../../api/view";
import { humanize } from "../../lib/words";
import type { Fields } from "../../state/assetEdits";
import { apply } from "../../state/edits";
import { canEditEntity, inspected } from "../../state/project";
import { IconButton } from "../../widgets/Button";
import { Fold } from "./Fold";
import { bare, controlFor, wrapped } from "./kinds";
import { Property, ResetButton } from "./Property";

const ignore = () => undefined;

function Data({ data: { name, module, properties }, holder }: { data: InspectedData; holder: EntityReport }) {
  const values = (holder.components.Script?.properties ?? {}) as Fields;
  const write = (label: string, property: string, value: JsonValue) =>
    apply(label, { op: "set", entity: holder.id, component: "Script", data: { properties: { [property]: value } } });
  const remove = (
    <IconButton
      icon={Minus}
      label={`Remove ${name}`}
      disabled={!canEditEntity.value}
      onClick={() => apply(`Remove ${name}`, { op: "delete", entity: holder.id })}
    />
  );
  return (
    <Fold name={module} title={humanize(name)} help={`From ${module}`} aside={remove}>
      {properties.map(({ name: property, kind, default: fallback }) => {
        const field = { name: property, help: `${name}.${property}`, kind: controlFor(kind, fallback) };
        return (
          <Property
            key={property}
            component={module}
            field={field}
            values={{ [property]: bare(kind, values[property] ?? fallback) }}
            disabled={!canEditEntity.value}
            onPreview={ignore}
            onCancel={ignore}
            onCommit={(value) => write(`Set ${field.help}`, property, wrapped(kind, value))}
          >
            {property in values && <ResetButton field={field} reset={(label) => write(label, property, null)} />}
          </Property>
        );
      })}
    </Fold>
  );
}

/** Those of packages. */
export function DataComponents() {
  return inspected.value.data.map(
    (data) => data.holder && <Data key={data.holder.id} data={data} holder={data.holder} />,
  );
}

/** A submenu for each package. */
export function dataAdders(entity: EntityReport): Entry[] {
  const { data } = inspected.value;
  function adder({ name, module }: InspectedData) {
    const taken = (path: string) => data.some(({ holder }) => holder?.path === path);
    let path = `${entity.path}/${name}`;
    for (let number = 2; taken(path); number++) path = `${entity.path}/${name}_${number}`;
    function run() {
      apply(`Add ${name}`, { op: "add", path, components: { Script: { module } } });
      // Adding selects the child that holds it.
      send({ type: "select", entity: entity.id, mode: "replace" });
    }
    return { label: humanize(name), run };
  }
  return [...new Set(data.map((each) => each.package))].map((name) => ({
    label: humanize(name),
    groups: [data.filter((each) => each.package === name && !each.holder).map(adder)],
  }));
}

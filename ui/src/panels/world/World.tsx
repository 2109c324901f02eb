import { Minus, MousePointer2, Plus } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { add } from "../../actions/add";
import type { FieldSchema, JsonValue, Settable } from "../../api/generated";
import { send } from "../../api/view";
import type { Triple } from "../../lib/numbers";
import { fieldLabel } from "../../lib/words";
import type { Fields } from "../../state/assetEdits";
import { apply } from "../../state/edits";
import { showPanel } from "../../state/layout";
import { goTo } from "../../state/place";
import { canEdit, schema, world } from "../../state/project";
import { IconButton, performing } from "../../widgets/Button";
import { Pending } from "../../widgets/Pending";
import { Fold } from "../inspector/Fold";
import { Property, ResetButton } from "../inspector/Property";

/** What the scene has in place of each component, until it is added. */
const WITHOUT = {
  Sky: "The usual daylight sky. Add one to choose its colours or a panorama.",
  Fog: "The air is clear.",
  Finish: "The usual exposure, tone and quality. Add it to choose them, with bloom and occlusion.",
};
const OF_A_SUN = ["color", "intensity", "shadows"];
const ANGLES = [
  { name: "elevation", help: "Above the horizon.", axis: 0, sign: -1, most: 90 },
  { name: "heading", help: "Round the horizon, about Y.", axis: 1, sign: 1, most: 360 },
];

const fieldsOf = (component: string) => schema.value.find(({ name }) => name === component)?.fields ?? [];
const defaultOf = ({ kind }: FieldSchema) => ("default" in kind ? kind.default : null);

/** The props that make a row write `data` to one entity, whatever is selected. */
function writing(
  { entity: { id: entity } }: Settable,
  component: string,
  label: string,
  data: (value: JsonValue) => Fields,
) {
  return {
    component,
    onPreview: (value: JsonValue) => send({ type: "preview", entity, component, data: data(value) }),
    onCommit: (value: JsonValue) =>
      apply(`Set ${label.toLowerCase()}`, { op: "set", entity, component, data: data(value) }),
    onCancel: () => send({ type: "cancel" }),
  };
}

function Rows({
  of,
  component,
  fields = fieldsOf(component),
}: {
  of: Settable;
  component: string;
  fields?: FieldSchema[];
}) {
  const values = of.entity.components[component] ?? Object.fromEntries(fields.map((it) => [it.name, defaultOf(it)]));
  return fields.map((field) => {
    const reset = (label: string) =>
      apply(label, { op: "clear", entity: of.entity.id, component, fields: [field.name] });
    const editing = writing(of, component, `${component} ${fieldLabel(field.name)}`, (value) => ({
      [field.name]: value,
    }));
    return (
      <Property key={field.name} field={field} values={values} {...editing}>
        {of.explicit.includes(`${component}.${field.name}`) && <ResetButton field={field} reset={reset} />}
      </Property>
    );
  });
}

function Page({ title, aside, children }: { title: string; aside?: ComponentChildren; children: ComponentChildren }) {
  return (
    <Fold
      name={`world.${title}`}
      title={title}
      help={schema.value.find(({ name }) => name === title)?.help}
      aside={aside}
    >
      <div class="properties">{children}</div>
    </Fold>
  );
}

function Optional({ root, component }: { root: Settable; component: keyof typeof WITHOUT }) {
  const [entity, isPresent] = [root.entity.id, component in root.entity.components];
  const label = `${isPresent ? "Remove" : "Add"} ${component.toLowerCase()}`;
  const toggle = () =>
    apply(label, isPresent ? { op: "remove", entity, component } : { op: "set", entity, component, data: {} });
  return (
    <Page
      title={component}
      aside={<IconButton icon={isPresent ? Minus : Plus} label={label} disabled={!canEdit.value} onClick={toggle} />}
    >
      {isPresent ? <Rows of={root} component={component} /> : <p class="hint">{WITHOUT[component]}</p>}
    </Page>
  );
}

function Sun({ sun }: { sun: Settable | null }) {
  if (!sun) {
    return (
      <Page title="Sun" aside={<IconButton icon={Plus} label="Add a sun" {...performing(add.sun)} />}>
        <p class="hint">The scene has no directional light of its own.</p>
      </Page>
    );
  }
  const rotation = sun.entity.components.Transform?.rotation as Triple;
  const select = () => (goTo({ scene: null, entity: sun.entity.id }), showPanel("right", "inspector"));
  return (
    <Page title="Sun" aside={<IconButton icon={MousePointer2} label={`Select ${sun.entity.name}`} onClick={select} />}>
      {ANGLES.map(({ name, help, axis, sign, most }) => {
        const turned = (value: JsonValue) => ({
          rotation: rotation.map((old, at) => (at === axis ? sign * Number(value) : old)),
        });
        return (
          <Property
            key={name}
            field={{ name, help, kind: { type: "number", default: 0, min: -most, max: most, unit: "°" } }}
            values={{ [name]: sign * rotation[axis]! }}
            {...writing(sun, "Transform", `sun ${name}`, turned)}
          >
            {null}
          </Property>
        );
      })}
      <Rows of={sun} component="Light" fields={fieldsOf("Light").filter(({ name }) => OF_A_SUN.includes(name))} />
    </Page>
  );
}

/** What the open scene has one of. */
export function World() {
  if (!world.value?.root || schema.value.length === 0) return <Pending />;
  const { root, sun } = world.value;
  return (
    <div class="inspector">
      <Optional root={root} component="Sky" />
      <Sun sun={sun} />
      <Optional root={root} component="Fog" />
      <Optional root={root} component="Finish" />
      <Page title="Gravity">
        <Rows of={root} component="Gravity" />
      </Page>
    </div>
  );
}

import type { AssetKind, ComponentSchema, EntityReport, FieldSchema } from "../../api/generated";
import { humanize } from "../../lib/words";
import type { Fields } from "../../state/assetEdits";

export interface Group {
  title: string;
  fields: FieldSchema[];
}

/** A field that is not named here goes in the last group. */
const MATERIAL_GROUPS: Record<string, string[]> = {
  Surface: ["color", "colorMap", "metallic", "roughness", "finishMap"],
  Relief: ["normalMap", "normalScale", "occlusionMap"],
  Emission: ["emissive", "emissiveStrength", "emissiveMap"],
  Tiling: ["tilesAcross", "tilesDown", "grid"],
  Transparency: ["transparency", "opacity", "cutoff"],
  "Varnish and glass": ["clearcoat", "clearcoatRoughness", "transmission", "ior"],
  Options: [],
};
const OF_MODELS_ONLY = ["ImportSettings.scale", "ImportSettings.collider"];

/** A schema can only be appended to, so what matters most may come last in it. */
export function inOrder({ fields }: ComponentSchema): FieldSchema[] {
  const leads = ({ kind }: FieldSchema) => kind.type === "asset" && kind.kind === "material";
  return [...fields.filter(leads), ...fields.filter((field) => !leads(field))];
}

/** Game UI and steps have no use for a transform, and what an element shows matters before where it is. */
export function shownOf(schema: ComponentSchema[], { components }: EntityReport): ComponentSchema[] {
  const isUi = Object.keys(components).every((name) => /^(Ui|Transform$|Script$|Step$)/.test(name));
  const own = schema.filter(({ name }) => name in components);
  if (!isUi || !own.some(({ name }) => /^(Ui|Step$)/.test(name))) return own;
  const rank = ({ name }: ComponentSchema) => ["UiLayout", "UiVisual", "Script"].indexOf(name);
  return own.filter(({ name }) => name !== "Transform").sort((one, other) => rank(one) - rank(other));
}

export function groupsOf({ name, fields }: ComponentSchema, kind: AssetKind): Group[] {
  if (name !== "Material") {
    const applies = (field: FieldSchema) => kind === "model" || !OF_MODELS_ONLY.includes(`${name}.${field.name}`);
    return [{ title: humanize(name), fields: fields.filter(applies) }];
  }
  const titles = Object.keys(MATERIAL_GROUPS);
  const titleOf = (field: string) => titles.find((title) => MATERIAL_GROUPS[title]?.includes(field)) ?? titles.at(-1);
  return titles.map((title) => ({ title, fields: fields.filter((field) => titleOf(field.name) === title) }));
}

interface Rule {
  fields: string[];
  when: (values: Fields) => boolean;
  reason: string;
}

const IDLE: Record<string, Rule[]> = {
  MaterialBinding: [
    {
      fields: ["metallic", "roughness", "emissive"],
      when: ({ material }) => material !== null,
      reason: "The material decides this.",
    },
  ],
  Light: [
    { fields: ["angle"], when: ({ kind }) => kind !== "spot", reason: "Only a spot has a cone." },
    { fields: ["range"], when: ({ kind }) => kind === "directional", reason: "A sun reaches everywhere." },
  ],
  Camera: [
    { fields: ["fov"], when: ({ projection }) => projection !== "perspective", reason: "Applies to a perspective." },
    {
      fields: ["height"],
      when: ({ projection }) => projection === "perspective",
      reason: "Applies when orthographic.",
    },
  ],
  Sky: [
    { fields: ["image", "rotation"], when: ({ kind }) => kind !== "image", reason: "Applies when the kind is Image." },
    { fields: ["zenith", "ground"], when: ({ kind }) => kind === "color", reason: "Applies to a gradient." },
    {
      fields: ["zenith", "horizon", "ground"],
      when: ({ kind, image }) => kind === "image" && image !== null,
      reason: "The image decides this.",
    },
  ],
  RigidBody: [
    {
      fields: ["mass", "linearDamping", "angularDamping", "gravityScale", "lockRotation", "continuous"],
      when: ({ kind }) => kind !== "dynamic",
      reason: "Applies to a dynamic body.",
    },
    { fields: ["velocity", "angularVelocity"], when: ({ kind }) => kind === "static", reason: "A static body stays." },
  ],
  Collider: [
    {
      fields: ["size", "center"],
      when: ({ shape }) => ["auto", "hull", "mesh", "none"].includes(shape as string),
      reason: "Applies to a box, sphere, capsule or cylinder.",
    },
  ],
  Joint: [
    { fields: ["min", "max"], when: ({ limited }) => !limited, reason: "Applies when it is limited." },
    { fields: ["motorSpeed"], when: ({ motorForce }) => motorForce === 0, reason: "The motor has no force." },
  ],
  AudioSource: [
    { fields: ["near", "range", "falloff"], when: ({ spatial }) => !spatial, reason: "Applies when it is spatial." },
  ],
  ParticleEmitter: [
    { fields: ["extent"], when: ({ shape }) => shape === "point", reason: "A point has no extent." },
    { fields: ["burstInterval"], when: ({ burst }) => burst === 0, reason: "It has no burst." },
  ],
  UiLayout: [
    { fields: ["grow"], when: ({ anchor }) => anchor !== "flow", reason: "Applies to an element that flows." },
    { fields: ["width"], when: ({ widthUnit }) => widthUnit === "auto", reason: "It fits what it holds." },
    { fields: ["height"], when: ({ heightUnit }) => heightUnit === "auto", reason: "It fits what it holds." },
    {
      fields: ["width", "widthUnit"],
      when: ({ anchor }) => /^(fill|topEdge|bottomEdge)$/.test(anchor as string),
      reason: "Its anchor stretches it.",
    },
    {
      fields: ["height", "heightUnit"],
      when: ({ anchor }) => /^(fill|leftEdge|rightEdge)$/.test(anchor as string),
      reason: "Its anchor stretches it.",
    },
  ],
  UiVisual: [{ fields: ["borderColor"], when: ({ border }) => border === 0, reason: "It has no border." }],
  UiText: [{ fields: ["bold"], when: ({ font }) => font !== null, reason: "The font decides this." }],
  Material: [
    { fields: ["normalScale"], when: ({ normalMap }) => normalMap === null, reason: "Applies to a normal map." },
    {
      fields: ["opacity"],
      when: ({ transparency }) => transparency === "opaque",
      reason: "Applies to a mask or a blend.",
    },
    { fields: ["cutoff"], when: ({ transparency }) => transparency !== "mask", reason: "Applies to a mask." },
    { fields: ["clearcoatRoughness"], when: ({ clearcoat }) => clearcoat === 0, reason: "Applies to a clearcoat." },
  ],
};

/** Why a field has no effect, given its component's `values`. */
export function whyIdle(component: string, field: string, values: Fields): string | undefined {
  return IDLE[component]?.find((rule) => rule.fields.includes(field) && rule.when(values))?.reason;
}

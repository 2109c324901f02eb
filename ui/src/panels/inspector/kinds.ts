import type { AssetKind, FieldKind, JsonValue, PropertyKind } from "../../api/generated";
import type { Fields } from "../../state/assetEdits";
import type { Source } from "./Suggestions";

/** What a row edits: a kind of the schema, or one that only the inspector tells apart. */
export type ControlKind =
  | Exclude<FieldKind, { type: "asset" | "entity" | "text" }>
  | { type: "text"; suggestions?: Source; placeholder?: string }
  | { type: "anchor" }
  | { type: "asset"; kind?: AssetKind; none?: string }
  | { type: "entity"; none?: string }
  | { type: "layer" }
  | { type: "mask" };

export interface FieldRow {
  /** A script's property goes by `properties.NAME`. */
  name: string;
  /** Else the name, in words. */
  label?: string;
  help: string;
  kind: ControlKind;
}

const UNBOUNDED = { min: -Number.MAX_VALUE, max: Number.MAX_VALUE, unit: "" };

/** For a script's property or a tunable. The default of an entity or an asset is a path. */
export function controlFor(kind: PropertyKind, fallback: JsonValue = null): ControlKind {
  const none = typeof fallback === "string" && fallback ? fallback.split("/").at(-1) : undefined;
  const controls: Record<PropertyKind, ControlKind> = {
    number: { type: "number", default: 0, ...UNBOUNDED },
    bool: { type: "bool", default: false },
    string: { type: "text" },
    vector: { type: "vector", default: [0, 0, 0], ...UNBOUNDED },
    color: { type: "color", default: [1, 1, 1] },
    entity: { type: "entity", none },
    asset: { type: "asset", none },
  };
  return controls[kind];
}

/** A colour is stored as a vector. */
export function kindOfValue(value: JsonValue): PropertyKind {
  if (Array.isArray(value)) return "vector";
  if (value !== null && typeof value === "object") return "entity" in value ? "entity" : "asset";
  return typeof value === "boolean" ? "bool" : typeof value === "number" ? "number" : "string";
}

export const isReference = (kind: PropertyKind) => kind === "entity" || kind === "asset";

/** A property holds an id as `{entity: id}` or `{asset: id}`, and a control takes it bare. */
export function bare(kind: PropertyKind, stored: JsonValue): JsonValue {
  if (!isReference(kind)) return stored;
  return stored !== null && typeof stored === "object" ? ((stored as Fields)[kind] ?? null) : null;
}

export function wrapped(kind: PropertyKind, value: JsonValue): JsonValue {
  return isReference(kind) && value !== null ? { [kind]: value } : value;
}

import type { EntityId, FieldKind, JsonValue } from "../api/generated";
import { linearToHex } from "../lib/color";
import { formatNumber, type Triple } from "../lib/numbers";
import { humanize } from "../lib/words";
import { bare } from "../panels/inspector/kinds";
import { layersIn } from "../panels/inspector/LayerGrid";
import { assetById, assetSchema } from "../state/assets";
import { useEntityName } from "../state/entityNames";
import { schema } from "../state/project";

function kindOf(field: string | null): FieldKind | undefined {
  const [component, name] = field?.split(".") ?? [];
  const components = [...schema.value, ...assetSchema.value];
  return components.find((it) => it.name === component)?.fields.find((it) => it.name === name)?.kind;
}

function words(value: JsonValue): string {
  if (value === null) return "None";
  if (typeof value === "boolean") return value ? "Yes" : "No";
  if (typeof value === "number") return formatNumber(value);
  return typeof value === "string" ? value : Object.values(value).map(words).join(", ");
}

function EntityName({ id }: { id: EntityId }) {
  return <span class="value">{useEntityName(id) ?? "An entity"}</span>;
}

function layerWords(mask: number): string {
  const layers = layersIn(mask);
  return layers.length === 16 ? "Every layer" : layers.join(", ") || "No layer";
}

/** A value of `Component.field`, as the inspector would put it. */
export function FieldValue({ field, value }: { field: string | null; value: JsonValue }) {
  const kind = kindOf(field);
  if (kind?.type === "color" && Array.isArray(value)) {
    const hex = linearToHex(value as Triple);
    return (
      <span class="value">
        <span class="chip" style={{ backgroundColor: hex }} />
        {hex.toUpperCase()}
      </span>
    );
  }
  const entity = kind?.type === "entity" ? value : bare("entity", value);
  if (typeof entity === "string") return <EntityName id={entity} />;
  const asset = kind?.type === "asset" ? value : bare("asset", value);
  if (typeof asset === "string")
    return <span class="value">{assetById.value.get(asset)?.name ?? "Missing asset"}</span>;
  if (field === "Collider.mask" && typeof value === "number") return <span class="value">{layerWords(value)}</span>;
  const unit = kind && "unit" in kind && kind.unit && value !== null ? ` ${kind.unit}` : "";
  return <span class="value">{kind?.type === "choice" ? humanize(words(value)) : words(value) + unit}</span>;
}

import type { FieldKind, JsonValue } from "../api/generated";
import { linearToHex } from "../lib/color";
import { formatNumber, type Triple } from "../lib/numbers";
import { humanize } from "../lib/words";
import { assetById, assetSchema } from "../state/assets";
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

/** "RenderShape.color" becomes "Color". */
export function fieldLabel(field: string): string {
  return humanize(field.slice(field.indexOf(".") + 1));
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
  if (kind?.type === "asset" && typeof value === "string") {
    return <span class="value">{assetById.value.get(value)?.name ?? "Missing asset"}</span>;
  }
  const unit = kind && "unit" in kind && kind.unit && value !== null ? ` ${kind.unit}` : "";
  return <span class="value">{kind?.type === "choice" ? humanize(words(value)) : words(value) + unit}</span>;
}

import { ChevronRight } from "lucide-preact";
import type { ComponentChildren } from "preact";
import type { JsonValue, Variable } from "../../api/generated";

type Named = Pick<Variable, "name" | "type" | "value"> & { fields: Named[] };

const rounded = (value: JsonValue) => (typeof value === "number" ? Math.round(value * 1e4) / 1e4 : value);

/** JSON, as Lua's values are shown. */
export function named(values: object | null | undefined): Named[] {
  return Object.entries(values ?? {}).map(([name, value]: [string, JsonValue]) => {
    if (Array.isArray(value) && value.every((item) => typeof item !== "object")) {
      return {
        name,
        type: typeof value[0],
        value: value.map((item) => JSON.stringify(rounded(item)).replaceAll('"', "")).join(", ") || "none",
        fields: [],
      };
    }
    if (value !== null && typeof value === "object") return { name, type: "table", value: "", fields: named(value) };
    return { name, type: typeof value, value: value === null ? "none" : JSON.stringify(rounded(value)), fields: [] };
  });
}

export function Value({ of: { name, type, value, fields }, children }: { of: Named; children?: ComponentChildren }) {
  const line = (
    <>
      <span class="name">{name}</span> <span data-type={type}>{value}</span>
    </>
  );
  return (
    <li>
      {fields.length === 0 ? (
        <div class="variable">{line}</div>
      ) : (
        <details>
          <summary class="variable">
            <ChevronRight />
            {line}
          </summary>
          <Values of={fields} />
        </details>
      )}
      {children}
    </li>
  );
}

export function Values({ of }: { of: Named[] }) {
  return (
    <ul class="variables">
      {of.map((value, index) => (
        <Value key={`${index} ${value.name}`} of={value} />
      ))}
    </ul>
  );
}

/** One of a view's columns, which scroll apart. */
export function Column({ title, children }: { title: string; children: ComponentChildren }) {
  return (
    <section class="debug-column" aria-label={title} tabIndex={0}>
      <h3>{title}</h3>
      {children}
    </section>
  );
}

export function Listing({ title, of, none }: { title: string; of: Named[]; none: string }) {
  return <Column title={title}>{of.length > 0 ? <Values of={of} /> : <p class="hint">{none}</p>}</Column>;
}

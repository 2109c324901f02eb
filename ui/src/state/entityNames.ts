import type { EntityId } from "../api/generated";
import { callHere } from "./place";
import { outline } from "./project";
import { useQuery } from "./query";

/** Undefined until Rust has answered, and null if the open scene has no such entity. */
export function useEntityName(id: EntityId | null): string | null | undefined {
  const { data } = useQuery(`name ${id}`, async () => (id ? callHere("findEntities", { query: "", ids: [id] }) : null));
  // Only the outliner knows of what was added during play.
  const row = outline.value.rows.find((row) => row.id === id);
  return row?.name ?? (data ? (data.entities[0]?.name ?? null) : undefined);
}

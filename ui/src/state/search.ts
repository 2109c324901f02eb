import { signal } from "@preact/signals";
import { send } from "../api/view";

/** What the outliner is searched for. */
export const search = signal("");
/** Set until the search field has taken the focus. */
export const wantsSearch = signal(false);

export function setSearch(text: string) {
  search.value = text;
  send({ type: "search", text });
}

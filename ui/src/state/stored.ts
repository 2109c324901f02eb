import { signal, type Signal } from "@preact/signals";

function read(key: string): unknown {
  try {
    return JSON.parse(localStorage.getItem(key) ?? "null");
  } catch {
    return null;
  }
}

/** A preference that outlives the page. */
export function stored<Value extends string | number | boolean>(name: string, fallback: Value): Signal<Value> {
  const key = `weft.${name}`;
  const saved = read(key);
  const preference = signal(typeof saved === typeof fallback ? (saved as Value) : fallback);
  preference.subscribe((value) => {
    try {
      if (value === fallback) localStorage.removeItem(key);
      else localStorage.setItem(key, JSON.stringify(value));
    } catch {
      // Storage may be full or turned off; the preference then lasts as long as the page.
    }
  });
  return preference;
}
